#!/bin/bash
# package_test.sh SOURCE HIPJIT: builds a copy of the sources through FetchContent, unoptimised, with
# neither hiredis nor the resident engine. Installs and packs that build, deletes both trees, and
# uses what is left.
source=$1 hipjit=$2
# shellcheck source=tests/deploy/common.sh
. "$(dirname "$0")/common.sh"
require git ninja pkg-config dpkg-deb dpkg-shlibdeps
"$hipjit" doctor > /dev/null || skip "there is no HIP toolchain"

mkdir repository
cp -r "$source"/{CMakeLists.txt,LICENSE,cmake,docs,include,kernels,lib,tools} repository
quietly git -C repository init -b main
quietly git -C repository add .
quietly git -C repository -c user.name=test -c user.email=test@example.invalid commit -m Sources

quietly cmake -S "$tests/consumer" -B build -G Ninja -DHIPJIT_URL="file://$work/repository" \
  -DHIPJIT_RESIDENT_LLVM=OFF -DHIPJIT_WITH_REDIS=OFF -DHIPJIT_INSTALL=ON -DHIPJIT_PRECOMPILE=ON \
  -DHIPJIT_PRECOMPILE_ARCHITECTURES=cpu -DHIPJIT_PRECOMPILE_TYPES=float32 \
  -DHIPJIT_PRECOMPILE_CPU_LEVELS=2
quietly cmake --build build --parallel "$(nproc)"
check_programs build without_compiler
expect "7 _Z5scaleIiEvPT_" without_compiler build/embedding

quietly cmake --install build/_deps/hipjit-build --prefix "$work/prefix"
quietly cpack --config build/_deps/hipjit-build/CPackConfig.cmake -B "$work/packed"
mv packed/hipjit_*.deb hipjit.deb
rm -rf repository build packed

quietly cmake -S "$tests/consumer" -B user -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix"
quietly cmake --build user --target sorting reducing rtc_application
check_programs user without_compiler
expect 20 user/sorting --and-compile
rm -rf prefix user

[[ $(dpkg-deb --field hipjit.deb Depends) == *libc6* ]] || fail "the .deb lists no dependencies"
dpkg-deb --extract hipjit.deb root
[[ -s root/usr/share/doc/hipjit/copyright ]] || fail "the .deb has no licence"
check_pkg_config "$work/root" without_compiler
HIPJIT_CACHE_DIR=$work/empty HIPJIT_REMOTE=redis+unix://$work/none HIPJIT_REMOTE_KEY=key \
  root/usr/bin/hipjit compile one.hip --arch gfx90a 2> error && fail "HIPJIT_REMOTE was ignored"
grep -q 'built without hiredis' error || fail "$(cat error)"
