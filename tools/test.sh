#!/usr/bin/env bash
# Installs, builds and runs the tests. Arguments go to CTest.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/setup.sh
cmake --build --preset default -j "$(nproc)"
ctest --preset default -j "$(nproc)" --label-exclude slow "$@"
