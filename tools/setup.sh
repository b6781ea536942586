#!/usr/bin/env bash
# Installs what hipjit needs on Debian 12 and configures build/. It does nothing twice.
#
#   tools/setup.sh         HIP 5.2 with Clang 15, and the libraries that hipjit is built on
#   tools/setup.sh --all   also HIP 6.3 with Clang 19, Clang 22, the linters and the benchmarks' peers
#
# Further arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."

hip6_prefix=${XDG_DATA_HOME:-$HOME/.local/share}/hipjit/hip-6.3
packages=(
  g++ cmake ninja-build make git pkg-config file dpkg-dev
  libspdlog-dev libfmt-dev libcxxopts-dev nlohmann-json3-dev libssl-dev libboost-dev libhiredis-dev
  libgtest-dev libgmock-dev redis-server libdlpack-dev librocprim-dev librocrand-dev libeigen3-dev
  hipcc lld-15 llvm-15-dev libclang-15-dev libclang-cpp15-dev liblld-15-dev zlib1g-dev libzstd-dev
)
all=false
if [[ ${1:-} == --all ]]; then
  all=true
  shift
  packages+=(
    clang-19 lld-19 llvm-19-dev libclang-19-dev libclang-cpp19-dev liblld-19-dev libclang-rt-19-dev
    clang-22 lld-22 clang-format-22 clang-tidy-22 libtbb-dev strace flake8 mypy
  )
fi

install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian; install the equivalents of: ${packages[*]}" >&2
    return
  fi
  local missing=() as_root=()
  for package in "${packages[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

install_hip6() {
  [[ ! -e $hip6_prefix/lib/libhiprtc.so || ! -e $hip6_prefix/lib/amdgcn ]] || return 0
  local installer
  installer=$(command -v micromamba || command -v mamba || command -v conda) || {
    echo "HIP 6.3 comes from conda-forge; install micromamba, mamba or conda first" >&2
    return 1
  }
  "$installer" create -y -q -p "$hip6_prefix" -c conda-forge hip-runtime-amd=6.3.3 rocm-device-libs
}

install_packages
options=()
if $all; then
  install_hip6
  options=(-DHIPJIT_TEST_HIP6_PATH="$hip6_prefix" -DHIPJIT_RESIDENT_LLVM=/usr/lib/llvm-19)
fi
cmake --preset default "${options[@]}" "$@"
