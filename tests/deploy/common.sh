# shellcheck shell=bash
# What the packaging tests share. They work in a temporary folder, outside the checkout.
set -euo pipefail
[[ -n ${HIP_PATH:-} ]] || { echo "skipped: no HIP toolchain is installed"; exit 77; }

tests=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export HIPJIT_DEVICE=cpu

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

skip() {
  echo "skipped: $*"
  exit 77
}

require() {
  for program in "$@"; do command -v "$program" > /dev/null || skip "$program is not installed"; done
}

# Shows a command's output only if it fails.
quietly() {
  "$@" > "$work/log" 2>&1 || { cat "$work/log"; fail "$*"; }
}

# expect OUTPUT COMMAND...
expect() {
  local actual
  actual=$("${@:2}") || fail "${*:2}"
  [[ $actual == "$1" ]] || fail "${*:2} printed '$actual', not '$1'"
}

without_compiler() {
  env HIP_PATH="$work/missing" HIPJIT_CACHE=off "$@"
}

# check_programs FOLDER [COMMAND...] runs the consumer's three plain programs.
check_programs() {
  expect 10 "${@:2}" "$1/sorting"
  expect 6 "${@:2}" "$1/reducing"
  echo 'extern "C" __global__ void one(int* p) { *p = 1; }' > one.hip
  "$1/rtc_application" one.hip --offload-arch=gfx90a > one.hsaco
  grep -q amdgcn-amd-amdhsa--gfx90a one.hsaco || fail "rtc_application gave no code object"
}

# check_pkg_config PREFIX [COMMAND...]
check_pkg_config() {
  local flags
  PKG_CONFIG_PATH=$(dirname "$(find "$1" -name hipjit.pc)")
  export PKG_CONFIG_PATH
  mkdir -p plain
  read -ra flags <<< "$(pkg-config --cflags --libs hipjit) -Wl,-rpath,$(pkg-config --variable=libdir hipjit)"
  quietly c++ -std=c++17 "$tests/consumer/sorting.cpp" "${flags[@]}" -o plain/sorting
  quietly cc "$tests/consumer/reducing.c" "${flags[@]}" -o plain/reducing
  read -ra flags <<< "$(pkg-config --cflags --libs hipjit-hiprtc)"
  quietly cc "$tests/consumer/rtc_application.c" "${flags[@]}" -o plain/rtc_application
  check_programs plain "${@:2}"
}
