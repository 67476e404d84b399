"""Each listed inequality gets its verdict, with evidence that stands on its own."""

import json
from pathlib import Path

import pytest

from proofs_checks import prove, replay_certificate
from proofs_checks.prover.problems import read_problem
from proofs_checks.prover.questions import Question
from proofs_checks.prover.solving import zeros

from .lists import read_list

OPPOSITES = {"<=": ">", ">=": "<", "<": ">=", ">": "<="}
# The benchmark runs the whole of the long lists.
ENTRIES = [*read_list("textbook"), *read_list("samples"), *read_list("appendices")[1::4]]


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.statement)
def test_verdict(entry):
    answer = entry.answer(seconds=60)
    assert answer["verdict"] == entry.verdict
    if entry.verdict == "proved":
        assert replay_certificate(json.loads(json.dumps(answer["certificate"])))
    else:
        point = {x: (value, value) for x, value in answer["witness"].items()}
        opposite = " ".join(OPPOSITES.get(word, word) for word in entry.statement.split())
        assert prove(opposite, point)["verdict"] == "proved"


def test_a_difference_of_one_function_is_split_where_its_arguments_meet():
    """Splitting by its sign instead leads to a search ten times as long."""
    (goal,) = read_problem(Question("sigmoid(x) >= sigmoid(y)", dict.fromkeys("xy", (0, 1)))).goals
    x, y = goal.box
    assert y in zeros(goal.f, x)


FORMAT_1 = Path(__file__).with_name("certificates-format-1.jsonl").read_text().splitlines()


def test_certificates_of_the_first_release_replay():
    certificates = list(map(json.loads, FORMAT_1))
    assert len({rule[0] for stored in certificates for rule in stored["rules"]}) == 10
    assert all(map(replay_certificate, certificates))


def test_certificates_of_the_second_release_replay():
    lines = Path(__file__).with_name("certificates-format-2.jsonl").read_text().splitlines()
    assert [c["statement"] for c in map(json.loads, lines) if not replay_certificate(c)] == []
