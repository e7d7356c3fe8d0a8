#!/usr/bin/env bash
# Writes the profile that the compiler optimises the command by: pgo.sh FOLDER, from make_corpus.py.
set -euo pipefail
corpus=$(cd "${1:?name the benchmark corpus}" && pwd)
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go test -c -trimpath -o "$scratch/jobs" ./pipeline
BABIZOO_BENCH=$corpus "$scratch/jobs" -test.run '^$' -test.bench Jobs -test.benchtime 2x -test.cpuprofile "$scratch/profile"
cp "$scratch/profile" cmd/babizoo/default.pgo
