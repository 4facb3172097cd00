#!/usr/bin/env bash
# Meant as a second line of defence behind the deny rules. But it takes its list from them, so
# whoever deletes a rule disarms this hook too.
set -euo pipefail

denied=$(jq -r --slurpfile settings "$CLAUDE_PROJECT_DIR/.claude/settings.json" '
    (.tool_input.command // "") as $command
    | $settings[0].permissions.deny[]?
    | capture("^Bash\\((?<words>.*) \\*\\)$").words
    | select(inside($command))')

if [[ -n $denied ]]; then
    echo "Blocked: $denied is on the deny list" >&2
    exit 2
fi
