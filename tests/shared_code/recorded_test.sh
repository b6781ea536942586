#!/usr/bin/env bash
# recorded_test.sh HIPJIT PROGRAM: a recording holds the shared code that its calls need.
set -euo pipefail
hipjit=$1 program=$2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
export HIPJIT_DEVICE=cpu

"$hipjit" run --record "$folder/calls.hjr" -- "$program"
"$hipjit" bundle "$folder/calls.hjr" --arch cpu -o "$folder/calls.hjb"

without_compiler=(env HIP_PATH="$folder/none" HIP_CLANG_PATH="$folder/none" HIPJIT_CACHE_DIR="$folder/empty")
if "${without_compiler[@]}" "$program" 2>/dev/null; then
  echo "the program ran with neither a compiler nor the bundle" >&2
  exit 1
fi
"${without_compiler[@]}" HIPJIT_BUNDLES="$folder/calls.hjb" "$program"
