#!/bin/bash
# install_test.sh BUILD SOURCE: installs that build, moves the result, and uses it from CMake.
build=$1 source=$2
# shellcheck source=tests/deploy/common.sh
. "$(dirname "$0")/common.sh"
require ninja make nm

quietly cmake --install "$build" --prefix "$work/first place"
mv "first place" prefix
if grep -rlF -e "$build" -e "$source" -e "first place" --include='*.cmake' --include='*.pc' prefix; then
  fail "installed files name the source or build tree"
fi

# check_exports LIBRARY PATTERN
check_exports() {
  local symbols
  symbols=$(nm -DC --defined-only "$(find prefix -name "$1")" | cut -d' ' -f3-)
  [[ -n $symbols ]] || fail "$1 exports nothing"
  if grep -vE "$2" <<< "$symbols"; then fail "$1 exports private symbols"; fi
  if grep -E 'Redis|Store|Bundle|spdlog|fmt::' <<< "$symbols"; then fail "$1 exports internals"; fi
}
check_exports libhipjit.so '^(hipjit_|((typeinfo|typeinfo name|vtable) for )?hipjit::)'
check_exports libhiprtc.so '^(hiprtc|hipjit_drop_in$)'

prefix/bin/hipjit doctor > /dev/null || skip "there is no HIP toolchain"

for generator in Ninja "Unix Makefiles"; do
  project="$work/with $generator"
  out="$project/build"
  cp -r "$tests/consumer" "$project"
  quietly cmake -S "$project" -B "$out" -G "$generator" -DCMAKE_PREFIX_PATH="$work/prefix"
  # rebuild RESULT: builds, and runs what was built with no compiler at hand.
  rebuild() {
    quietly cmake --build "$out" --target embedding code_objects
    expect "$1 _Z5scaleIiEvPT_" without_compiler "$out/embedding"
  }
  expect_no_work() {
    quietly cmake --build "$out" --target embedding code_objects
    if grep -E 'Compiling|Building' "$work/log"; then fail "$generator rebuilds for no reason"; fi
  }
  rebuild 7
  grep -q 'gfx90a:xnack-' "$out/objects/scale.gfx90a_xnack-.co" || fail "no code object"
  expect_no_work
  echo '#define FACTOR 5' > "$project/include/factor.h"
  rebuild 11
  quietly cmake "$out" -DOFFSET=2
  rebuild 12
  rm "$project/include/factor.h"
  sed -i 's/#include <factor.h>/#define FACTOR 7/' "$project/scale.hip"
  rebuild 16
  expect_no_work
done

quietly cmake --build "$work/with Ninja/build"
check_programs "$work/with Ninja/build"
prefix/bin/hipjit run -- "$work/with Ninja/build/rtc_application" one.hip --offload-arch=gfx90a \
  2>&1 > /dev/null | grep -q '1 hits' || fail "the installed hipjit run does not find the drop-in"
