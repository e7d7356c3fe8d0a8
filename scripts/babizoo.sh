#!/usr/bin/env bash
# Runs $BABIZOO if that is set, or else this checkout's binary, which it first brings up to date.
set -euo pipefail
if [[ -z ${BABIZOO:-} ]]; then
  root=$(cd "$(dirname "$0")/.." && pwd)
  make --silent -C "$root" build >&2
  BABIZOO=$root/bin/babizoo
fi
exec "$BABIZOO" "$@"
