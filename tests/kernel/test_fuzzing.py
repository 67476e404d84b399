"""The fuzzer finds no wrong verdict in the kernel, and finds the faults that are planted in it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest


def fuzz(*arguments):
    command = [sys.executable, Path(__file__).with_name("fuzzing"), "--workers", "1", *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def test_no_verdict_is_wrong_and_every_kind_of_step_is_reached():
    found = fuzz()
    assert found["wrong"] == found["crashed"] == []
    for kind, outcomes in found["outcomes"].items():
        assert outcomes["confirmed"] >= 3 and outcomes["refused"] >= 3, kind


@pytest.mark.parametrize(
    ("plant", "kind", "likely"),
    [
        ("signs", "far_out", 0),
        ("domains", "from_a_hypothesis", 530),
        ("limits", "family_of_witnesses", 0),
    ],
)
def test_the_fuzzer_has_teeth(plant, kind, likely):
    """Within 1,200 cases. Ten `likely` ones come first, which saves time."""
    parts = [(likely, 10), *((first, 120) for first in range(0, 1200, 120))]
    flags = (("--first", str(first), "--cases", str(count)) for first, count in parts)
    assert any(fuzz("--plant", plant, "--kinds", kind, *part)["wrong"] for part in flags)
