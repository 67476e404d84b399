"""The fuzzer finds no wrong verdict in this kernel, and finds them in the first released one."""

import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FIRST_RELEASE = "6468bb7"


def fuzz(*arguments, kernel=ROOT):
    command = [sys.executable, ROOT / "tests/kernel/fuzzing", "--workers", "1", *arguments]
    environment = {**os.environ, "PYTHONPATH": str(kernel)}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, cwd=kernel)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def test_no_verdict_is_wrong_and_every_kind_of_step_is_reached():
    found = fuzz()
    assert found["wrong"] == found["crashed"] == []
    for kind, outcomes in found["outcomes"].items():
        assert outcomes["confirmed"] >= 3 and outcomes["refused"] >= 3, kind


def test_the_fuzzer_has_teeth(tmp_path):
    command = ["git", "archive", "--format=zip", FIRST_RELEASE]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("needs the project's git history")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(tmp_path)
    evaluator = "proofs_checks/second_opinion"
    shutil.copytree(ROOT / evaluator, tmp_path / evaluator)
    # Its faults of floats, limits and domains. Each shows in about one case of 120, so chance
    # hides one in all 1,200 about once in 7,000 seeds.
    unseen = {"evaluation", "family_of_witnesses", "from_a_hypothesis"}
    for first in range(0, 1200, 120):
        part = "--first", str(first), "--cases", str(120 * len(unseen)), "--kinds", *unseen
        unseen -= {case["kind"] for case in fuzz(*part, kernel=tmp_path)["wrong"]}
        if not unseen:
            break
    assert not unseen
