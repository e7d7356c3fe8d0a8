#!/usr/bin/env bash
# Step 3 of 3. Takes the arguments of "babizoo linearize".
# Without arguments: my-corpus -o sequences
set -euo pipefail
if [[ $# -eq 0 ]]; then
  set -- my-corpus -o sequences
fi
exec "$(dirname "$0")/babizoo.sh" linearize "$@"
