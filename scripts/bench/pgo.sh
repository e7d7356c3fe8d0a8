#!/usr/bin/env bash
# Writes the CPU profile that "make dist" and "make bench" give to the compiler: pgo.sh CORPUS PROFILE.
# CORPUS is a folder from make_corpus.py, and PROFILE is relative to the checkout. "make pgo" runs this.
set -euo pipefail
corpus=$(cd "${1:?name the benchmark corpus}" && pwd)
profile=${2:?name the profile to write}
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

go test -c -vet=off -o "$scratch/jobs" ./pipeline
BABIZOO_BENCH=$corpus "$scratch/jobs" -test.run '^$' -test.bench Jobs -test.benchtime 2x \
  -test.cpuprofile "$scratch/profile"
cp "$scratch/profile" "$profile"
