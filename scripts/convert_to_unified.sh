#!/usr/bin/env bash
# Step 2 of 3. Takes the arguments of "babizoo convert".
# Without arguments: data -o my-corpus
set -euo pipefail
if [[ $# -eq 0 ]]; then
  set -- data -o my-corpus
fi
exec "$(dirname "$0")/babizoo.sh" convert "$@"
