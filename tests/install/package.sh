#!/usr/bin/env bash
# package.sh BUILD_FOLDER: unpacks the .deb in a scratch folder, and uses each thing in it there.
set -euo pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cpack --config "$1/CPackConfig.cmake" -B . >/dev/null
dpkg-deb --field weft_*.deb Depends | grep -q libyaml-cpp
dpkg-deb --extract weft_*.deb .
PATH=$PWD/usr/bin:$PATH
[[ $(weft --version) == "weft $(dpkg-deb --field weft_*.deb Version)" ]]
[[ $(find usr/include -type f) == usr/include/weft/weft.hpp ]]

groff -man -Tascii -P-cbou -ww usr/share/man/man1/weft.1 >page 2>warnings
diff /dev/null warnings
grep -q 'weft bench \[OPTIONS\] NAME' page
grep -q -- '--per-node N' page

source usr/share/bash-completion/completions/weft
offered() {
  COMP_WORDS=(weft "$@")
  COMP_CWORD=$#
  _weft
  echo "${COMPREPLY[*]}"
}
[[ $(offered cal) == calibrate ]]
[[ $(offered bench osu_lat) == osu_latency ]]
[[ $(offered bench osu_bw --per) == --per-node ]]
[[ $(offered run --format '') == 'table csv json' ]]
[[ $(offered run --platform ddr-8) == ddr-8x8 ]]
[[ $(offered run --set network.gran) == network.granularity= ]]
[[ -z $(offered calibrate -o '') ]]

# The installed program finds its recorder.
if [[ -f $1/libweft-record-mpich.so ]]; then
  mpicc.mpich -x c - -o app <<<'#include <mpi.h>
    int main(void) { return MPI_Init(0, 0) || MPI_Finalize(); }'
  UCX_TLS=self,posix weft record -o app.trace -- mpirun.mpich -hosts 127.0.0.1 -n 1 ./app
  grep -qx end app.trace/rank-0.calls
fi

# The library gives the figures that the program does.
cmake -S usr/share/doc/weft/api/example -B example -DCMAKE_PREFIX_PATH="$PWD/usr" >/dev/null
cmake --build example >/dev/null
weft bench osu_latency --platform ddr-8x8 --set network.link=sdr-4x --sizes 8,4KiB,1MiB --format csv |
  awk -F, 'NR > 1 { printf "%d %.3f us\n", $1, $2 }' >expected
[[ $(wc -l <expected) == 3 ]]
example/latency ddr-8x8 sdr-4x | diff expected -
example/latency ddr-8x9 2>refusal || [[ $? == 2 ]]
grep -q "did you mean 'ddr-8x8'" refusal
