#!/usr/bin/env bash
# built.sh BUILD_FOLDER NINJA: the target weft, which is all that scripts/build and scripts/demo
# build, makes every file that `cmake --install` takes from the build folder.
set -euo pipefail
cd "$1"

made=$("$2" -t graph weft | sed -n 's/.*\[label="\([^"]*\)"\]$/\1/p')
# The package's CMake files are written by configuring.
wanted=$(grep 'file(INSTALL' cmake_install.cmake | grep -o '"[^"]*"' | tr -d '"' |
  awk -v folder="$1/" 'index($0, folder) == 1 && !/\.cmake$/ { print substr($0, length(folder) + 1) }')
grep -qx weft <<<"$wanted"

status=0
for file in $wanted; do
  grep -qx "$file\(/.*\)\?" <<<"$made" && continue
  echo "$file is installed, but building weft does not make it" >&2
  status=1
done
exit $status
