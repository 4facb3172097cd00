#!/usr/bin/env bash
# Stops `terraform destroy` with no help from the deny rules. The settings run it with `|| exit 2`,
# so a failure of any kind, such as a missing jq, blocks the call too.
set -euo pipefail

command=$(jq -r '.tool_input.command // ""')

# Quotes, backslashes and continued lines change how a word looks, not what it is.
words=${command//$'\\\n'/}
words=${words//\$[\"\']/}
words=${words//[\"\'\\]/}

# Any path may lead to the program, and any options may come before the subcommand.
destroy='(^|[^[:alnum:]_-])terraform[[:space:]]([^;&|]*[[:space:]])?-{0,2}destroy($|[^[:alnum:]_])'
if [[ $words =~ $destroy ]]; then
    echo "Blocked: a person has to run terraform destroy" >&2
    exit 2
fi
