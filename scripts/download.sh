#!/usr/bin/env bash
# Step 1 of 3. Takes the arguments of "babizoo download".
# Without arguments: all -o data
set -euo pipefail
if [[ $# -eq 0 ]]; then
  set -- all -o data
fi
exec "$(dirname "$0")/babizoo.sh" download "$@"
