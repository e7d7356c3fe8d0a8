#!/usr/bin/env bash
# Step 2 of 3. Takes the arguments of "babizoo convert".
# Without arguments: data -o my-corpus
set -euo pipefail
(($#)) || set -- data -o my-corpus
exec "$(dirname "$0")/babizoo.sh" convert "$@"
