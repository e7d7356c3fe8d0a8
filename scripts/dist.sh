#!/usr/bin/env bash
# Packs a static binary with the manual for each OS/ARCH given, into dist/.
set -euo pipefail
cd "$(dirname "$0")/.."
version=$(sed -n 's/^const Number = "\(.*\)"$/\1/p' internal/base/version/version.go)
rm -rf dist
for platform in "$@"; do
  name=babizoo-$version-${platform/\//-}
  mkdir -p "dist/$name"
  CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/} go build -trimpath -ldflags=-s -o "dist/$name/" ./cmd/babizoo
  cp -R LICENSE README.md docs examples "dist/$name"
  mkdir "dist/$name/scripts"
  cp -R scripts/spark "dist/$name/scripts"
  tar -czf "dist/$name.tar.gz" -C dist "$name"
  rm -r "dist/$name"
  echo "dist/$name.tar.gz"
done
