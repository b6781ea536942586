#!/usr/bin/env bash
# Usage: commands_test.sh HIPJIT ALGORITHMS_TEST. Checks `hipjit precompile`, `hipjit tune`, and how
# later runs treat the tuning file.
set -euo pipefail
[[ -n ${HIP_PATH:-} ]] || { echo "skipped: no HIP toolchain is installed"; exit 77; }
hipjit=$1 tests=$2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
export HIPJIT_CACHE_DIR=$folder/cache XDG_CONFIG_HOME=$folder/config HIPJIT_DEVICE=cpu:wave32
file=$XDG_CONFIG_HOME/hipjit/tuning.json

expect() { grep -qF -- "$1" <<<"$2" || { echo "expected '$1' in: $2"; exit 1; }; }
entries() { "$hipjit" cache stats --json | grep '"entries"'; }
scan() { "$tests" --gtest_filter=Policies.UseTheCallersDirtyScratch 2>&1; }

# A program's first call finds what was precompiled.
expect "1 kernels" "$("$hipjit" precompile --arch cpu:wave32 --type uint32 --algorithm scan)"
before=$(entries)
scan >/dev/null
expect "$before" "$(entries)"
expect "float24" "$("$hipjit" precompile --arch gfx90a --type float24 2>&1)"
expect "a.x" "$("$hipjit" precompile --arch cpu --type int32 --algorithm reduce --op a.x 2>&1)"

# Every candidate is timed and right, and a tuning that is saved is one that loads.
mkdir -p "$(dirname "$file")"
report=$("$hipjit" tune --algorithm copy --type uint32 --size 64K --json)
expect '"settings": "map.runs=4 map.threads=512"' "$report"
if grep '"problem": "[^"]' <<<"$report"; then exit 1; fi
if [[ -f $file ]]; then HIPJIT_TUNING=$file scan >/dev/null; fi

# The stored sample is used: the config starts with its threads.
# A damaged file is ignored, unless the user named it.
sample=$(dirname "$0")/samples/tuning-v1.json
for harmless in '' '1s/^/\xef\xbb\xbf/; s/$/\r/'; do
  sed "$harmless" "$sample" >"$file"
  expect "hipjit_config{128," "$(HIPJIT_LOG=debug scan)"
done
nest=$(printf '%60000s' '' | tr ' ' '[')
for damage in 's/128/100/' 's/128/-128/' 's/128/4294967424/' 's/128/1e999/' 's/128/"128"/' \
  's/"version": 1/"version": 2/' '5,$d' 'd' '7,10c "values": null' 's/cpu:wave32/cpu/' \
  "s/128/$nest${nest//[/]}/"; do
  sed "$damage" "$sample" >"$file"
  expect "hipjit_config{256," "$(HIPJIT_LOG=debug scan)"
  expect "which is no tuning file" "$(HIPJIT_TUNING=$file scan)"
done
for path in /dev/zero "$folder" "$folder/missing"; do
  expect "which is no tuning file" "$(HIPJIT_TUNING=$path scan)"
done

# With any one bit flipped, the file gives a right result or is refused.
text=$(<"$sample")
for ((bit = 0; bit < 8 * ${#text}; bit += ${HIPJIT_TEST_FLIP_STEP:-37})); do
  at=$((bit / 8))
  printf -v code '\\x%02x' $(($(printf %d "'${text:at:1}") ^ 1 << bit % 8))
  printf '%s%b%s' "${text:0:at}" "$code" "${text:at+1}" >"$file"
  output=$(HIPJIT_TUNING=$file scan) || expect "which is no tuning file" "$output"
done
