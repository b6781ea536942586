#!/usr/bin/env bash
# Unpacks Debian's HIP 7.2, and Clang 23 and 24, into a folder from which they run on Debian 12.
#
#   tools/setup/hip7.sh PREFIX
#
# The packages come from the unstable and experimental suites of this machine's Debian mirror. apt
# checks their signatures, but keeps its lists apart and installs nothing. HIP then compiles with
# Debian 12's own Clang 22. What the mirror no longer has is left out, and its tests skip.
set -euo pipefail
prefix=$1
backport_source=$(dirname "$0")/backport.cpp
libraries=lib/x86_64-linux-gnu
hip_packages=(
  hipcc libamdhip64-7 libamdhip64-dev libhiprtc7 libhiprtc-builtins7 libamd-comgr3
  libhsa-runtime64-1 rocm-device-libs-22 librocprim-dev
)

[[ ! -e $prefix ]] || exit 0
mkdir -p "$(dirname "$prefix")"
work=$(mktemp -d "$prefix.XXXXXX")
trap 'rm -rf "$work"' EXIT
unpacked=$work/root/usr

give_up() {
  echo "HIP 7.2 is left out, and its tests will skip: $1" >&2
  exit 0
}

private_apt() {
  apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o Dir::Etc::Preferences="$work/preferences" -o Dir::State::Lists="$work/lists" \
    -o Dir::State::Status=/dev/null -o Dir::Cache="$work/cache" -o APT::Sandbox::User="$(id -un)" "$@"
}

# All of the packages, or none.
unpack() {
  local downloads
  downloads=$(mktemp -d -p "$work")
  (cd "$downloads" && private_apt download "$@") || return 1
  for package in "$downloads"/*.deb; do dpkg-deb --extract "$package" "$work/root" || return 1; done
}

# Points each binary at one library that stands for the newer glibc and libstdc++. It declares every
# symbol version that is asked for, defines the symbols that Debian 12 lacks, and loads the real ones.
backport() {
  local binaries
  mapfile -t binaries < <(find "$unpacked" -type f \( -name '*.so.*' -o -path '*/bin/*' \) \
    -exec file -F '' {} + | awk '$2 == "ELF" { print $1 }')
  readelf --version-info "${binaries[@]}" | grep -oE 'Name: (GLIBC|GLIBCXX|CXXABI)_[A-Z0-9._]+' |
    sort -u | sed -E 's/Name: (.*)/\1 {};/' >"$work/versions.map"
  g++ -shared -fPIC -O1 -fno-builtin "$backport_source" -o "$unpacked/$libraries/libbackport.so" \
    -Wl,--no-as-needed,--version-script="$work/versions.map",-soname,libbackport.so
  for binary in "${binaries[@]}"; do
    patchelf --replace-needed libc.so.6 libbackport.so --replace-needed libm.so.6 libbackport.so \
      --replace-needed libstdc++.so.6 libbackport.so "$binary"
    patchelf --set-rpath "\$ORIGIN/$(realpath --relative-to="${binary%/*}" "$unpacked/$libraries")" "$binary"
  done
}

resolves() { ! ldd -r "$@" 2>&1 | grep -E 'not found|undefined symbol' >&2; }

# shellcheck source=/dev/null
. /etc/os-release
[[ $ID == debian ]] || give_up "this is not Debian"
# shellcheck disable=SC2016 # apt expands it.
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' \
  "Release: ${VERSION_CODENAME:-}" 'Component: main' | sed -n 1p)
[[ $mirror ]] || give_up "apt has no Debian mirror among its sources"
for suite in unstable experimental; do
  echo "deb [arch=amd64 target=Packages signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
done >"$work/sources.list"
printf 'Package: %s\nPin: version 7.2*\nPin-Priority: 900\n' "${hip_packages[*]}" >"$work/preferences"
mkdir -p "$work/lists/partial" "$work/cache" "$work/root"
private_apt update || give_up "the lists of $mirror cannot be read"

unpack "${hip_packages[@]}" && compgen -G "$unpacked/$libraries/libhiprtc.so.7.2*" >/dev/null ||
  give_up "$mirror no longer has its packages"
mv "$unpacked"/lib/llvm-22/lib/clang/22/amdgcn "$unpacked"
rm -r "$unpacked/lib/llvm-22"
ln -s /usr/lib/llvm-22 "$unpacked/lib"
for major in 23 24; do
  unpack {clang-,lld-,libllvm,libclang-cpp}$major "libclang-common-$major-dev" libxml2-16 ||
    echo "Clang $major is left out, and its tests will skip: $mirror no longer has it" >&2
done

backport
resolves "$unpacked/bin/hipcc" "$unpacked/$libraries"/lib{hiprtc.so.7,amd_comgr.so.3} ||
  give_up "its packages need more than $backport_source supplies"
for llvm in "$unpacked"/lib/llvm-{23,24}; do
  [[ -d $llvm ]] && ! resolves "$llvm"/bin/{clang,ld.lld} || continue
  echo "${llvm##*/} is left out, and its tests will skip: it needs more than $backport_source supplies" >&2
  rm -r "$llvm"
done
mv "$unpacked" "$prefix"
