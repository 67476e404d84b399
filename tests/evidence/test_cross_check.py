"""One slip in the kernel produces no verdict, and a failed step is explained."""

import pytest

from proofs_checks import check_claims, show_claim
from proofs_checks.kernel import arithmetic, verdicts

CLAIMS = """
from proofs_checks.authoring import *
x, T, C = real("x"), count("T"), positive("C")

def one_step(given, goal, reason, example):
    return Proof(Statement(given, [goal]), [Step(goal, reason)], example)

@claim("true", "True")
def true():
    return one_step([gt(x, 1)], gt(x**2, x), by(), {x: 2})

@claim("false", "False")
def false():
    return one_step([gt(x, 0)], gt(x**2, x), by(), {x: 2})

@claim("resting", "True, from a false lemma")
def resting():
    return one_step([gt(x, 1)], gt(x**2, x), by(false.at()), {x: 2})

@claim("hard", "True, but too hard for one step")
def hard():
    return one_step([], ge(exp(x), 1 + x), by(), {x: 0})

@claim("sliver", "False only on a sliver")
def sliver():
    goal = ge((x - Rational(1234567, 10**7)) ** 2, Rational(1, 10**40))
    return one_step(between(0, x, 1), goal, OnBox({x: (0, 1)}), {x: 0})

@claim("bounded", "A true bound, refuted", repairs=["true"])
def bounded():
    return Refutation(Statement([], [le(2 - 1 / T, C)], [C]), {}, grows=T)

@claim("repaired", "Repaired by something false", repairs=["false"])
def repaired():
    return Refutation(Statement([], [le(x, 0)]), {x: 1})

@claim("words", "Under a premise in words")
def words():
    return one_step([notion("<0> is lucky")(x)], ge(x**2, 0), by(), {x: 0})

@claim("exit", "Leaves the interpreter")
def leaves():
    raise SystemExit(0)
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "claims.py").write_text(CLAIMS, encoding="utf-8")
    return tmp_path / "claims.py"


def report_on(name, file):
    result = check_claims(name, claims_file=file)
    assert result["ok"] == (not result["claims"][0]["problems"])
    return result["claims"][0]


def test_each_claim_reports_its_instances(file):
    true, words = report_on("true", file), report_on("words", file)
    assert true["verdict"] == words["verdict"] == "proved"
    assert true["second_opinion"]["instances"] > 50
    assert words["second_opinion"] == {"instances": 0, "objection": None}
    assert (true["basis"], words["basis"]) == ("kernel", "words")


def test_a_kernel_that_accepts_everything_proves_nothing_false(file, monkeypatch):
    monkeypatch.setattr(arithmetic, "follows", lambda *_: True)
    monkeypatch.setattr(verdicts, "growth_rates", lambda *_: [])
    assert report_on("hard", file)["verdict"] == "proved"
    for name in ("false", "resting", "bounded"):
        report = report_on(name, file)
        assert (report["verdict"], report["basis"]) == ("open", None)
        assert "the second opinion objects" in report["problems"][0]
    assert report_on("repaired", file)["problems"] == ["its repair false is not proved"]
    assert show_claim("false", claims_file=file)["verdict"] == "open"


@pytest.mark.parametrize(
    ("name", "said", "not_said"),
    [
        ("false", "is false at x = ", "too hard"),
        ("hard", "only too hard", "false"),
        ("sliver", "is false on its box, at x = 1234567/10000000", "too hard"),
    ],
)
def test_a_failed_step_is_called_false_or_too_hard(name, said, not_said, file):
    (problem,) = report_on(name, file)["problems"]
    assert said in problem and not_said not in problem


def test_a_claim_cannot_end_the_run_with_a_status_of_its_own(file):
    assert "SystemExit" in report_on("exit", file)["problems"][0]
