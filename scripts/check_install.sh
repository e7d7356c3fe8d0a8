#!/usr/bin/env bash
# Uses babizoo from outside the checkout: from the archive in dist/, through "go install" of the last
# commit, and as the library of another module.
# Run it through "make test-install", whose Go flags let these builds reuse the packages that it has compiled.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
module=github.com/babizoo/babizoo
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

echo "The archive's binary runs the demo."
tar -xzf "$root"/dist/babizoo-*-"$(go env GOOS)-$(go env GOARCH)".tar.gz --strip-components=1
./babizoo demo --quiet -o from-archive

echo "The installed binary runs it too, and writes the same bytes."
# go install gets the module from a local copy of the repository, in place of the one at its URL.
commit=$(git -C "$root" rev-parse HEAD)
git init --quiet --bare origin.git
git -C origin.git fetch --quiet --update-shallow "$root" HEAD:refs/heads/main
git -C origin.git symbolic-ref HEAD refs/heads/main
GIT_CONFIG_COUNT=1 \
  GIT_CONFIG_KEY_0="url.file://$scratch/origin.git.insteadOf" \
  GIT_CONFIG_VALUE_0="https://$module" \
  GIT_ALLOW_PROTOCOL=file \
  GOPRIVATE=$module \
  GOBIN=$scratch/bin \
  go install "$module/cmd/babizoo@$commit"
bin/babizoo demo --quiet -o installed
if git -C "$root" diff --quiet HEAD; then # otherwise the archive has changes that the commit lacks
  diff -r from-archive installed
fi

echo "Another module adds a dataset, and the stock binary linearizes its corpus."
cp -R "$root/examples/riddles" riddles
cd riddles
sed "s|^module .*|module example.com/riddles|" "$root/go.mod" >go.mod
cp "$root/go.sum" .
go mod edit -require "$module@v0.0.0" -replace "$module=$root"
go test -vet=off .
go run . build testdata -o corpus
"$root/bin/babizoo" linearize corpus -o sequences | grep ' 2 examples'
"$root/bin/babizoo" show corpus | grep -F '=> a heron'
