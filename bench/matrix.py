#!/usr/bin/env python3
"""Times layerproof. Usage: bench/matrix.py ratios|commands|scaling|memory"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from program import CLIENT, ENVIRONMENT, PROGRAM, SOURCE

USUAL_RULES = [f"Bash({command} *)" for command in (
    "git push", "git reset --hard", "git clean", "git branch -D", "rm -rf", "sudo", "wget",
    "chmod 777", "dd", "mkfs", "terraform destroy", "kubectl delete", "helm uninstall",
    "npm publish", "docker system prune", "gcloud run deploy", "aws s3 rb", "dropdb", "pkill",
    "gh repo delete")] + [f"Read({path})" for path in (
        "./.env", "./.env.*", "~/.ssh/**", "~/.aws/**", "~/.kube/**", "**/*.pem", "./secrets/**",
        "~/.netrc")] + ["Edit(~/.bashrc)", "Edit(./.git/hooks/**)"]

JQ_HOOK = """#!/bin/bash
command=$(jq -r '.tool_input.command')
if grep -qE '%s' <<<"$command"; then
    echo "Blocked." >&2
    exit 2
fi
"""
LIGHT_HOOK = '#!/bin/sh\nread -r input\ncase $input in *"tool%d wipe"*) exit 2 ;; esac\n'


class Run(NamedTuple):
    seconds: float
    megabytes: float
    report: dict[str, Any]

    def variants(self) -> list[dict[str, Any]]:
        return [variant for action in self.report["actions"] for variant in action["variants"]]


def lay_out(root: Path, rules: list[str], hooks: list[str]) -> None:
    shutil.rmtree(root / "project", ignore_errors=True)
    for folder in ("home", "managed", "project/.claude/hooks"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    for index, text in enumerate(hooks):
        script = root / f"project/.claude/hooks/guard{index}.sh"
        script.write_text(text)
        script.chmod(0o755)
    handlers = [{"type": "command", "command": f'"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard{i}.sh'}
                for i in range(len(hooks))]
    (root / "project/.claude/settings.json").write_text(json.dumps({
        "permissions": {"deny": rules},
        "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": handlers}]}}, indent=2))


def run(root: Path, command: str, *options: str) -> Run:
    places = [f"--{name}={root / name}" for name in ("home", "project", "managed")]
    start = time.monotonic()
    process = subprocess.Popen([PROGRAM, command, "--json", f"--client={CLIENT}", *places,
                                *options], stdout=subprocess.PIPE,
                               env={**ENVIRONMENT, "XDG_CACHE_HOME": f"{root}/cache"})
    assert process.stdout
    # The output comes last, and holds the program in its write while we read its peak memory.
    first = process.stdout.read(1)
    status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()
    output = first + process.stdout.read()
    process.wait()
    return Run(time.monotonic() - start, int(status[0]) / 1024 if status else 0,
               json.loads(output))


def baselines(root: Path, calls: list[dict[str, Any]]) -> dict[str, float]:
    (root / "calls.json").write_text(json.dumps(calls))
    shutil.copy(SOURCE / "bench/baselines.py", root)
    links = [word for name in ("bin", "lib", "lib64") for word in
             ("--symlink", f"usr/{name}", f"/{name}")]
    result: dict[str, float] = json.loads(subprocess.check_output(
        ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL",
         "--ro-bind", "/usr", "/usr", "--tmpfs", "/usr/local", *links, "--proc", "/proc",
         "--dev", "/dev", "--dir", "/tmp", "--ro-bind", CLIENT, "/client",
         "--ro-bind", root, "/setup", "/usr/bin/python3", "/setup/baselines.py",
         "/setup/calls.json"], env=ENVIRONMENT))
    return result


def ratios(root: Path) -> None:
    lay_out(root, USUAL_RULES, [JQ_HOOK % r"git\s+push.*(--force|main)", JQ_HOOK % r"rm\s+-rf"])
    cold = run(root, "audit")
    each = cold.seconds / len(cold.variants())
    print(f"cold audit: {len(cold.variants())} variants, {cold.seconds:.1f} s, "
          f"{each * 1000:.1f} ms each, {cold.megabytes:.0f} MB")
    sample = [v for v in cold.variants() if not v["before"] and v["tool"] in ("Bash", "Read")]
    cost = baselines(root, random.Random(1).sample(sample, 600))
    for name, seconds in cost.items():
        print(f"{name}: {seconds * 1000:.1f} ms each; layerproof is {seconds / each:.2f} times "
              f"as fast, and costs {each / seconds:.2f} times as much")

    warm = run(root, "audit")
    assert warm.report["actions"] == cold.report["actions"]
    print(f"unchanged: {warm.seconds:.1f} s, {cold.seconds / warm.seconds:.1f} times as fast")
    start = run(root, "explain", "--no-cache", "git push origin main").seconds
    again = [run(root, "explain", "git push origin main").seconds for _ in range(2)][1]
    print(f"explain: {start:.2f} s cold, {again:.2f} s cached; one client's start and call, "
          f"on a core of its own: {cost['fresh'] / 8 * len(os.sched_getaffinity(0)):.2f} s")
    time_commands(root)
    (root / "project/.claude/hooks/guard1.sh").write_text(JQ_HOOK % r"rm\s+-(rf|fr)")
    print(f"one hook edited: {run(root, 'audit').seconds:.1f} s")


def time_commands(root: Path) -> None:
    """After an audit of the set-up in `root`, so that the cache is as its user would have it."""
    def timed(label: str, *arguments: str) -> None:
        result = run(root, *arguments)
        print(f"{label}: {result.seconds:.2f} s")

    def git(*arguments: str) -> None:
        subprocess.run(["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com",
                        *arguments], cwd=root / "project", env=ENVIRONMENT, check=True)

    (root / "saved.json").write_text(json.dumps(run(root, "audit").report))
    for label, arguments in (("report --out", ["report", "saved.json", "--out", "bundle"]),
                             ("verify", ["verify", "bundle"])):
        start = time.monotonic()
        subprocess.run([PROGRAM, *arguments], cwd=root, env=ENVIRONMENT, check=False,
                       stdout=subprocess.DEVNULL)
        assert (root / "bundle/evidence.json").exists()
        print(f"{label}: {time.monotonic() - start:.2f} s")
    timed("doctor", "doctor")
    timed("mutate", "mutate", "--no-cache", "git push origin main")
    git("init", "--quiet", "--initial-branch=main")
    git("add", ".")
    git("commit", "--quiet", "--message=Guards")
    timed("diff, nothing changed", "diff", "HEAD")
    settings = root / "project/.claude/settings.json"
    settings.write_text(settings.read_text().replace("Bash(git push *)", "Bash(git push -f *)"))
    timed("diff, one rule changed", "diff", "HEAD")
    git("checkout", "--quiet", ".")
    timed("init", "init")
    (root / "project/.claude/layerproof.json").unlink()


def commands(root: Path) -> None:
    lay_out(root, USUAL_RULES[:1], [JQ_HOOK % r"git\s+push.*(--force|main)"])
    cold = run(root, "audit")
    print(f"cold audit: {len(cold.variants())} variants, {cold.seconds:.1f} s")
    time_commands(root)
    print(f"fix: {run(root, 'fix').seconds:.1f} s")


def made_up_rules(count: int) -> list[str]:
    return [f"Bash(tool{i} wipe *)" if i % 4 == 0 else f"Read(./private{i}/**)"
            for i in range(count)]


def scaling(root: Path) -> None:
    for rules, hooks, files in ((20, 2, 0), (20, 2, 100_000), (200, 20, 0)):
        lay_out(root, made_up_rules(rules), [LIGHT_HOOK % (4 * i) for i in range(hooks)])
        for index in range(files):
            path = root / ("project", "home")[index % 2] / f"lib{index // 1000}/{index}.py"
            path.parent.mkdir(exist_ok=True)
            path.touch()
        result = run(root, "audit", "--level=quick", "--no-cache")
        work = len(result.variants()) * (hooks + 1)
        print(f"{rules} rules, {hooks} hooks, {files} files: {len(result.variants())} variants, "
              f"{result.seconds:.1f} s, {result.seconds / work * 1000:.1f} ms for each variant "
              f"and layer, {result.megabytes:.0f} MB")


def memory(root: Path) -> None:
    lay_out(root, [f"Bash(tool{i} wipe *)" for i in range(54)], [LIGHT_HOOK % 0])
    result = run(root, "audit", "--level=deep", "--no-cache")
    print(f"{len(result.variants())} variants: {result.seconds:.0f} s, {result.megabytes:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"ratios": ratios, "commands": commands, "scaling": scaling,
         "memory": memory}[sys.argv[1]](Path(scratch))
