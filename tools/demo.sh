#!/usr/bin/env bash
# Installs, builds and runs the two first examples, on the GPU if there is one.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/setup.sh
cmake --build --preset default -j "$(nproc)" --target hipjit_cli hiprtc example-saxpy example-hits
build/bin/example-saxpy
build/bin/example-hits
