#!/usr/bin/env bash
# Installs a build, moves it, and uses its command and library from outside the checkout.
# Usage: install_test.sh CMAKE BUILD_FOLDER [OPTIONS_FOR_THE_CONSUMER...]
set -euo pipefail
cmake=$1 build=$2
shift 2

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$(dirname "$0")/consumer" "$scratch"
"$cmake" --install "$build" --prefix "$scratch/first" >/dev/null
cd "$scratch"
mv first "moved prefix"

if grep -rE '/(usr|opt|home)/' "moved prefix"/lib*/cmake; then
  echo "the package names a path of this machine" >&2
  exit 1
fi
test ! -e "moved prefix/include/arcsolve/heuristics/wa30"

"moved prefix/bin/arcsolve" solve m0r0-1 | grep 'optimal, 15 actions'
# Every installed header must find all that it includes.
find "moved prefix/include/arcsolve" -name '*.h' -printf '#include "%P"\n' >consumer/headers.cc
"$cmake" -S consumer -B build -DCMAKE_PREFIX_PATH="$scratch/moved prefix" "$@"
"$cmake" --build build
diff <(build/consumer) - <<<'left left right, valid, GIF, 1'
