#!/usr/bin/env python3
"""The plain way to count calls and denials: parse each line, and join results to calls by id.

Usage: history_baseline.py HOME
"""

import json
import sys
from collections import Counter
from pathlib import Path


def main() -> None:
    tools: dict[str, str] = {}
    denied: Counter[str] = Counter()

    for path in Path(sys.argv[1], ".claude/projects").rglob("*.jsonl"):
        with open(path, encoding="utf-8") as file:
            for text in file:
                line = json.loads(text)
                for block in line["message"]["content"]:
                    if block["type"] == "tool_use":
                        tools[block["id"]] = block["name"]
                    elif block["type"] == "tool_result":
                        if line["permissionDecision"]["decision"] == "reject":
                            denied[tools[block["tool_use_id"]]] += 1
    print(json.dumps({"calls": len(tools), "denied": denied.total(), "by_tool": denied}))


if __name__ == "__main__":
    main()
