"""Runs the Python examples of the README and the manual."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")))
         if "```python" in page.read_text()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page: Path) -> None:
    for example in re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S):
        exec(compile(example, page.name, "exec"), {})
