#!/bin/bash
# Prints the processor time that calls.cpp takes to compile with hipjit and with Thrust.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
object=$(mktemp)
trap 'rm -f "$object"' EXIT

seconds() {
  local TIMEFORMAT='%U %S'
  { time "$@" -std=c++17 -O2 -c "$here/calls.cpp" -o "$object" 2>&3; } 3>&2 2>&1 | awk '{print $1 + $2}'
}

own=$(seconds "${CXX:-g++}" -I "$here/../../../../include")
peer=$(seconds "${CUDA_PATH:-/usr/local/cuda}/bin/nvcc" -x cu -arch=sm_90)
awk -v own="$own" -v peer="$peer" \
  'BEGIN {printf "hipjit, g++: %.2f s\nThrust, nvcc: %.2f s\n%.1fx\n", own, peer, peer / own}'
