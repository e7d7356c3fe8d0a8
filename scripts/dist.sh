#!/usr/bin/env bash
# Packs a binary with the manual into dist/, for each platform: dist.sh PROFILE OS/ARCH...
# Run it through "make dist", which sets the flags that make the binary static and small.
set -euo pipefail
cd "$(dirname "$0")/.."
profile=${1:?name the profile for the compiler}
shift
version=$(sed -n 's/^const Number = "\(.*\)"$/\1/p' internal/base/version/version.go)

rm -rf dist
for platform in "$@"; do
  os=${platform%/*}
  arch=${platform#*/}
  name=babizoo-$version-$os-$arch

  mkdir -p "dist/$name/scripts"
  GOOS=$os GOARCH=$arch go build -pgo="$profile" -o "dist/$name/" ./cmd/babizoo
  cp -R LICENSE README.md docs examples "dist/$name"
  cp -R scripts/spark "dist/$name/scripts"

  tar -czf "dist/$name.tar.gz" -C dist "$name"
  rm -r "dist/$name"
  echo "dist/$name.tar.gz"
done
