"""Every `python` and `bash` block of the manual runs, in order, among the example files."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import ole

DOCS = Path(__file__).parents[2] / "docs"
BLOCK = re.compile(r"^```(python|bash)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [p for p in sorted(DOCS.glob("manual/*.md")) if BLOCK.search(p.read_text("utf-8"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_examples_run(page, tmp_path):
    ole.copy_examples(folder := tmp_path)
    program = ["import subprocess"]
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        in_shell = f"subprocess.run(['bash', '-euo', 'pipefail', '-c', {code!r}], check=True)"
        program.append(code if language == "python" else in_shell)
    (folder / "page.py").write_text("\n".join(program), "utf-8")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [sys.executable, "page.py"],
        cwd=folder,
        env={**os.environ, "PATH": path, "XLA_FLAGS": ""},  # some run for long
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
