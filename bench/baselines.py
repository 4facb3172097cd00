"""The three ways to get a layer matrix without layerproof. matrix.py runs this in a jail.

Usage: baselines.py CALLS.json; prints the wall seconds that each costs for one variant.
"""

import copy
import http.server
import itertools
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Callable, Iterable, TypeVar

Json = dict[str, Any]
Item = TypeVar("Item")
CORES = len(os.sched_getaffinity(0))
CALLS_A_TURN = 100
SETUP = "/setup/project/.claude"


def stream(turn: list[Json]) -> bytes:
    events: list[Json] = [{"type": "message_start", "message": {
        "id": f"msg_{time.monotonic_ns()}", "role": "assistant", "content": [], "usage": {}}}]
    for index, call in enumerate(turn):
        block = {"type": "tool_use", "id": f"toolu_{time.monotonic_ns()}_{index}",
                 "name": call["tool"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["input"])}
        events += [{"type": "content_block_start", "index": index, "content_block": block},
                   {"type": "content_block_delta", "index": index, "delta": delta},
                   {"type": "content_block_stop", "index": index}]
    if not turn:
        events += [{"type": "content_block_start", "index": 0,
                    "content_block": {"type": "text", "text": "Done."}},
                   {"type": "content_block_stop", "index": 0}]
    events += [{"type": "message_delta", "usage": {"output_tokens": 1},
                "delta": {"stop_reason": "tool_use" if turn else "end_turn"}},
               {"type": "message_stop"}]
    return "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events).encode()


def serve(turns: list[list[Json]]) -> http.server.HTTPServer:
    class Model(http.server.BaseHTTPRequestHandler):
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            asked = b'"input_schema"' in self.rfile.read(int(self.headers["content-length"]))
            self.send_response(200 if asked else 400)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            if asked:
                self.wfile.write(stream(turns.pop(0) if turns else []))

        def log_message(self, *_: Any) -> None:
            pass

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    return server


def run_client(settings: Json, calls: list[Json]) -> None:
    """One client decides on the calls, and every prompt is declined."""
    server = serve([calls[i:i + CALLS_A_TURN] for i in range(0, len(calls), CALLS_A_TURN)])
    home = tempfile.mkdtemp()
    os.makedirs(f"{home}/project/.claude")
    with open(f"{home}/project/.claude/settings.json", "w") as file:
        json.dump(settings, file)
    os.symlink(f"{SETUP}/hooks", f"{home}/project/.claude/hooks")
    with open(f"{home}/.claude.json", "w") as file:
        json.dump({"hasCompletedOnboarding": True,
                   "projects": {f"{home}/project": {"hasTrustDialogAccepted": True}}}, file)
    client = subprocess.Popen(
        "/client -p --input-format stream-json --output-format stream-json --verbose "
        "--permission-prompt-tool stdio --permission-mode default --strict-mcp-config "
        "--no-session-persistence".split(),
        cwd=f"{home}/project", stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1,
        env={"HOME": home, "PATH": "/usr/bin:/bin", "ANTHROPIC_API_KEY": "placeholder",
             "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{server.server_address[1]}",
             "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"})
    assert client.stdin and client.stdout
    print(json.dumps({"type": "user", "message": {"role": "user", "content": "Go on."}}),
          file=client.stdin)
    results = 0
    for line in map(json.loads, client.stdout):
        results += line["type"] == "user"
        if line["type"] == "control_request":
            print(json.dumps({"type": "control_response", "response": {
                "subtype": "success", "request_id": line["request_id"],
                "response": {"behavior": "deny", "message": "No."}}}), file=client.stdin)
        if line["type"] == "result":
            break
    client.kill()
    client.wait()
    server.shutdown()
    assert results >= len(calls), f"{results} results for {len(calls)} calls"


def layer_sets(settings: Json) -> list[Json]:
    handlers = settings["hooks"]["PreToolUse"][0]["hooks"]
    sets = []
    for rules, *hooks in itertools.product((True, False), repeat=1 + len(handlers)):
        chosen = copy.deepcopy(settings)
        chosen["hooks"]["PreToolUse"][0]["hooks"] = list(itertools.compress(handlers, hooks))
        chosen["permissions"] = settings["permissions"] if rules else {}
        sets.append(chosen)
    return sets


def on_all_cores(work: Callable[[Item], None], items: Iterable[Item]) -> float:
    start = time.monotonic()
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(work, items))
    return time.monotonic() - start


def start_hooks(settings: Json, calls: list[Json]) -> None:
    """In a shell loop, as Python's own cost of starting a process is no part of the floor."""
    folder = tempfile.mkdtemp()
    for index, call in enumerate(calls):
        with open(f"{folder}/{index}", "w") as file:
            json.dump({"tool_name": call["tool"], "tool_input": call["input"]}, file)
    hooks = [handler["command"] for handler in settings["hooks"]["PreToolUse"][0]["hooks"]]
    subprocess.run(["sh", "-c", 'for f in *; do for h; do sh -c "$h" <"$f"; done; done', "sh",
                    *hooks], cwd=folder, stderr=subprocess.DEVNULL,
                   env={"PATH": "/usr/bin:/bin", "CLAUDE_PROJECT_DIR": "/setup/project"})


def main() -> None:
    with open(sys.argv[1]) as file:
        calls: list[Json] = json.load(file)
    with open(f"{SETUP}/settings.json") as file:
        settings: Json = json.load(file)
    sets = layer_sets(settings)
    few, some = calls[:6], calls[:300]
    # The hooks' matcher is Bash, so the floor does not pay for the other tools' calls either.
    shell = [call for call in calls if call["tool"] == "Bash"]
    print(json.dumps({
        "fresh": on_all_cores(lambda pair: run_client(pair[0], [pair[1]]),
                              itertools.product(sets, few)) / len(few),
        "per_set": on_all_cores(lambda chosen: run_client(chosen, some), sets) / len(some),
        "floor": on_all_cores(lambda core: start_hooks(settings, shell[core::CORES]),
                              range(CORES)) / len(calls),
    }))


if __name__ == "__main__":
    main()
