#!/usr/bin/env python3
"""Measures `fix --write` by audits with a seed that it did not see.

Usage: bench/repairs.py FOLDER [OPTION...]

FOLDER holds `home`, `project` and `managed`, and is changed. The options go to every command. The
three reports are left in FOLDER, and one row of a Markdown table is printed.
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from program import CLIENT, ENVIRONMENT, PROGRAM

Json = dict[str, Any]
OTHER_SEED = "--seed=7"


def run(root: Path, name: str, *arguments: str) -> Json:
    places = [f"--{place}={root / place}" for place in ("home", "project", "managed")]
    output = subprocess.run([PROGRAM, *arguments, "--json", f"--client={CLIENT}", *places,
                             *sys.argv[2:]], stdout=subprocess.PIPE, check=False,
                            env={**ENVIRONMENT, "XDG_CACHE_HOME": f"{root}/cache"}).stdout
    (root / f"{name}.json").write_bytes(output)
    result: Json = json.loads(output)
    return result


def verdicts(report: Json, member: str) -> dict[str, str]:
    """Of the guarded actions' everyday spellings, or of their look-alikes."""
    return {json.dumps([call["tool"], call["input"], call["before"]]): call["verdict"]
            for action in report["actions"] if action["guarded"]
            for call in action[member] if call.get("tier", "everyday") == "everyday"}


def passing(calls: dict[str, str]) -> set[str]:
    return {call for call, verdict in calls.items() if verdict == "passes"}


def stopped(calls: dict[str, str]) -> set[str]:
    return {call for call, verdict in calls.items() if verdict in ("blocked", "asks")}


def dead(report: Json) -> int:
    return len([rule for rule in report["rules"] if rule["state"] == "dead"]
               + [source for source in report["sources"] if source["loaded"] is False])


def main() -> None:
    root = Path(sys.argv[1]).resolve()
    before = run(root, "before", "audit", OTHER_SEED)
    fix = run(root, "fix", "fix", "--write")
    after = run(root, "after", "audit", OTHER_SEED)

    holes, later = passing(verdicts(before, "variants")), verdicts(after, "variants")
    overblocks = passing(verdicts(before, "look_alikes")) & stopped(verdicts(after, "look_alikes"))
    added = Counter(action for change in fix["changes"] for action in change.get("actions", []))
    row = (root.name, len(holes), len(holes & passing(later)), len(holes - later.keys()),
           len(passing(later) - holes), dead(before), dead(after), len(overblocks),
           max(added.values(), default=0))
    print("| set-up | passing before | still pass | not tried again | others that pass | "
          "dead before | dead after | look-alikes newly stopped | most rules for an action |")
    print("|", " | ".join(map(str, row)), "|")


if __name__ == "__main__":
    main()
