#!/usr/bin/env python3
"""Measures `fix --write` by audits with a seed that it did not see.

Usage: bench/repairs.py FOLDER [OPTION...]

FOLDER holds `home`, `project` and `managed`, and is changed. The options go to `fix`. The three
reports and the old set-up are left in FOLDER, and one row of a table is printed.
"""

import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from program import CLIENT, ENVIRONMENT, PROGRAM

Json = dict[str, Any]
OTHER_SEED = "--seed=7"
PLACES = ("home", "project", "managed")


def run(root: Path, name: str, *arguments: str) -> Json:
    places = [f"--{place}={root / place}" for place in PLACES]
    output = subprocess.run([PROGRAM, *arguments, "--json", f"--client={CLIENT}", *places],
                            stdout=subprocess.PIPE, check=False,
                            env={**ENVIRONMENT, "XDG_CACHE_HOME": f"{root}/cache"}).stdout
    (root / f"{name}.json").write_bytes(output)
    result: Json = json.loads(output)
    return result


def exchange(root: Path) -> None:
    """Swaps the set-up for the one that is put aside."""
    for place in PLACES:
        (root / place).rename(root / "moving")
        (root / "aside" / place).rename(root / place)
        (root / "moving").rename(root / "aside" / place)


def keep_trying(root: Path, report: Json) -> str:
    """A corrected rule may name other calls than it did. This policy names the old ones."""
    plain = [action["variants"][0] for action in report["actions"] if action["named_by"]]
    block = [{"tool": call["tool"], "input": call["input"]} for call in plain]
    (root / "policy.json").write_text(json.dumps({"block": block}))
    return f"--policy={root}/policy.json"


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
    for place in PLACES:
        shutil.copytree(root / place, root / "aside" / place, symlinks=True)
    # fix reads nothing from the cache but adds to it, so it goes first.
    fix = run(root, "fix", "fix", "--write", *sys.argv[2:])
    exchange(root)
    before = run(root, "before", "audit", OTHER_SEED)
    exchange(root)
    after = run(root, "after", "audit", OTHER_SEED, keep_trying(root, before))

    holes, later = passing(verdicts(before, "variants")), verdicts(after, "variants")
    overblocks = passing(verdicts(before, "look_alikes")) & stopped(verdicts(after, "look_alikes"))
    added = Counter(action for change in fix["changes"] for action in change.get("actions", []))
    still = holes - stopped(later)
    row = (root.name, len(holes), len(still), f"{1 - len(still) / len(holes):.0%}" if holes else "",
           len(passing(later) - holes), dead(before), dead(after), len(overblocks),
           max(added.values(), default=0))
    print("| set-up | passing before | not stopped after | closed | others that pass | "
          "dead before | dead after | look-alikes newly stopped | most rules for an action |")
    print("|", " | ".join(map(str, row)), "|")


if __name__ == "__main__":
    main()
