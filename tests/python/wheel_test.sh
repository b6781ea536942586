#!/usr/bin/env bash
# `pip install .` gives a package that works with the sources and the build tree gone.
set -euo pipefail
python=$1 sources=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir "$work/sources"
git -C "$sources" ls-files -z | tar -C "$sources" --null -T - -c | tar -C "$work/sources" -x
# Without optimisation or a resident engine, the build takes a third of the time.
PATH=$(dirname "$python"):$PATH "$python" -m pip install --quiet --no-index --no-build-isolation \
  --target "$work/site" -Ccmake.define.HIPJIT_RESIDENT_LLVM=OFF \
  -Ccmake.define.CMAKE_CXX_FLAGS_RELEASE=-O0 "$work/sources"
rm -rf "$work/sources"

cd "$work"
PYTHONPATH=$work/site "$python" - <<'PYTHON'
import pathlib
import numpy
import hipjit

package = pathlib.Path(hipjit.__file__).parent
assert package.parent.name == "site" and (package / "_core.pyi").exists()
assert hipjit.sort(numpy.array([[3, 1], [2, 4]]), axis=0).tolist() == [[2, 1], [3, 4]]
PYTHON
