#!/usr/bin/env bash
# Step 3 of 3. Takes the arguments of "babizoo linearize".
# Without arguments: my-corpus -o sequences
set -euo pipefail
(($#)) || set -- my-corpus -o sequences
exec "$(dirname "$0")/babizoo.sh" linearize "$@"
