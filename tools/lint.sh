#!/usr/bin/env bash
# Runs clang-format and clang-tidy on the given files; with none, on all, and flake8 and mypy too.
# It needs a configured build/.
set -euo pipefail
cd "$(dirname "$0")/.."

if (($# == 0)); then
  mapfile -t files < <(git ls-files '*.c' '*.cpp' '*.cu' '*.h' '*.hpp')
else
  files=("$@")
fi
clang-format-22 --dry-run --Werror "${files[@]}"

# Headers are checked through the sources that include them.
for file in "${files[@]}"; do
  if [[ $file == *.c || $file == *.cpp ]] && grep -qF "$PWD/$file\"" build/compile_commands.json; then
    printf '%s\0' "$file"
  fi
done | xargs -0 -r -n 1 -P "$(nproc)" clang-tidy-22 -p build --quiet \
  --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-error

# Device code is in no build, so it is checked as the CPU's wave devices compile it.
if (($# == 0)) || [[ " ${files[*]}" == *" kernels/"* ]]; then
  mkdir -p build/lint
  git ls-files 'kernels/*.hpp' ':!kernels/platform/*/*' |
    sed 's|.*|#include <hipjit/&>|' >build/lint/kernels.cpp
  mapfile -t device_flags <kernels/compile_flags.txt
  (cd kernels && clang-tidy-22 --quiet --config-file=../.clang-tidy ../build/lint/kernels.cpp -- \
    "${device_flags[@]}" -w)
fi

if (($# == 0)); then
  git ls-files -z '*.py' '*.pyi' | xargs -0 flake8
  git ls-files -z '*.py' '*.pyi' ':!tests' |
    xargs -0 mypy --strict --ignore-missing-imports --cache-dir build/lint/mypy
fi
