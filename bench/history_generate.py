#!/usr/bin/env python3
"""Writes made-up transcripts, in the form that the client writes, under a new home folder.

Usage: history_generate.py HOME MEGABYTES
"""

import json
import random
import sys
import uuid
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any, Iterator

Json = dict[str, Any]

DENIAL_RATE = 0.003
DENIAL = (
    "Permission for this action was denied by the Claude Code auto mode classifier. "
    "Reason: [Production Deploy]."
)
COMMANDS = [
    "git status",
    "git diff HEAD~{n} -- src",
    "npm test -- --shard {n} 2>&1 | tail -20",
    'grep -rn "handler{n}" src',
    "cd src && ls -la module{n}",
    "gcloud run deploy shop{n} --region europe-west1",
    "rm -rf build/part{n}",
]
SOURCE = "".join(
    f'{n}\tconst result{n} = await fetchOrder("order-{n}", {{ retries: 3 }}); // a comment\n'
    for n in range(4000)
)
USAGE = {
    "input_tokens": 3,
    "cache_creation_input_tokens": 1520,
    "cache_read_input_tokens": 84210,
    "output_tokens": 142,
    "service_tier": "standard",
    "cache_creation": {"ephemeral_1h_input_tokens": 0, "ephemeral_5m_input_tokens": 1520},
}


def new_id(rng: random.Random) -> str:
    return str(uuid.UUID(int=rng.getrandbits(128)))


def some_text(rng: random.Random, mu: float) -> str:
    """Mostly short, and now and then very long: the median has e**mu characters."""
    start = rng.randrange(1000)
    return SOURCE[start:start + int(rng.lognormvariate(mu, 1.4))]


def tool_use(rng: random.Random) -> Json:
    path = f"/home/me/shop/src/file{rng.randrange(300)}.js"
    command = rng.choice(COMMANDS).format(n=rng.randrange(1000))
    bash = ("Bash", {"command": command, "description": "Run a command"})
    read = ("Read", {"file_path": path})
    edit = ("Edit", {"file_path": path, "old_string": "a", "new_string": some_text(rng, 5)})
    name, arguments = rng.choice([bash, bash, read, edit])
    call_id = f"toolu_{rng.getrandbits(96):024x}"
    return {"type": "tool_use", "id": call_id, "name": name, "input": arguments}


def assistant(rng: random.Random, block: Json) -> Json:
    message = {"id": new_id(rng), "role": "assistant", "content": [block], "usage": USAGE}
    return {"message": message, "type": "assistant"}


def result(rng: random.Random, call_id: str) -> Json:
    denied = rng.random() < DENIAL_RATE
    text = DENIAL if denied else some_text(rng, 6)
    block = {"tool_use_id": call_id, "type": "tool_result", "content": text, "is_error": denied}
    return {
        "type": "user",
        "message": {"role": "user", "content": [block]},
        "toolUseResult": "Error: " + text if denied else {"stdout": text, "stderr": ""},
        "permissionDecision": {"decision": "reject" if denied else "accept", "source": "config"},
    }


def conversation(rng: random.Random, session: str) -> Iterator[Json]:
    time = datetime(2027, 3, 1, tzinfo=timezone.utc) + timedelta(days=rng.uniform(0, 30))
    for _ in range(rng.randrange(20, 800)):
        use = tool_use(rng)
        remark = {"type": "text", "text": some_text(rng, 5)}
        for line in assistant(rng, remark), assistant(rng, use), result(rng, use["id"]):
            time += timedelta(seconds=2)
            stamp = time.isoformat(timespec="milliseconds").replace("+00:00", "Z")
            yield {"parentUuid": new_id(rng), "isSidechain": False} | line | {
                "uuid": new_id(rng),
                "timestamp": stamp,
                "userType": "external",
                "cwd": "/home/me/shop",
                "sessionId": session,
                "version": "2.1.358",
                "gitBranch": "main",
            }


def main() -> None:
    folder = Path(sys.argv[1], ".claude/projects/-home-me-shop")
    remaining = int(sys.argv[2]) * 1_000_000
    rng = random.Random(1)

    # This fails for a home that has transcripts, so real ones are never mixed with these.
    folder.parent.mkdir(parents=True)
    folder.mkdir()
    while remaining > 0:
        session = new_id(rng)
        with open(folder / f"{session}.jsonl", "w", encoding="utf-8") as file:
            for line in conversation(rng, session):
                remaining -= file.write(json.dumps(line, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
