#!/bin/bash
# debugging.sh gdb|sanitizer LAUNCHER SANITIZED_LAUNCHER: what docs/debugging.md promises.
set -u
kernels=$(dirname "$0")/kernels.hip
launcher=$2
sanitized=$3
status=0

# expect OUTPUT PATTERN...
expect() {
  local output=$1 pattern
  for pattern in "${@:2}"; do
    grep -qE -- "$pattern" <<<"$output" && continue
    printf 'nothing matches /%s/ in:\n%s\n' "$pattern" "$output"
    status=1
  done
}

debug() { timeout -s KILL 200 gdb -nx -batch -ex 'set breakpoint pending on' "$@" 2>&1; }

if [[ $1 == gdb ]]; then
  if ! debug -ex run /bin/true | grep -q 'exited normally'; then
    echo 'skipped: gdb is not installed, or may not trace a process here'
    exit 77
  fi
  export ASAN_OPTIONS=detect_leaks=0
  expect "$(debug -ex run --args "$launcher" "$kernels" in_shared 1)" finished 'exited normally'
  expect "$(debug -ex "break kernels.hip:3 if 'hipjit::cpu::state'.thread.x == 3" -ex run -ex backtrace \
    -ex up -ex 'print tile[2]' -ex 'print index' -ex continue \
    --args "$launcher" "$kernels" in_shared 5 -G -fno-sanitize=address)" \
    '^3\s+if \(threadIdx.x == 3\)' '#0 +store .*kernels.hip:3' '#1 .*in_shared .*kernels.hip:13' \
    '^\$1 = 42' '^\$2 = 5' finished
  exit $status
fi

for kernel in in_global in_shared in_dynamic in_local; do
  expect "$("$sanitized" "$kernels" $kernel 7 2>&1)" '^finished'
  for index in 8 -1; do
    expect "$("$sanitized" "$kernels" $kernel $index 2>&1)" 'ERROR: AddressSanitizer' \
      'WRITE of size 4' 'kernels.hip:3'
  done
done
expect "$("$sanitized" "$kernels" in_variable 8 2>&1)" global-buffer-overflow
if ! ldd "$launcher" | grep -q libasan; then
  expect "$("$launcher" "$kernels" in_global 0 -fsanitize=address)" 'for linking the program too'
fi
exit $status
