#!/usr/bin/env bash
# Step 1 of 3. Takes the arguments of "babizoo download".
# Without arguments: all -o data
set -euo pipefail
(($#)) || set -- all -o data
exec "$(dirname "$0")/babizoo.sh" download "$@"
