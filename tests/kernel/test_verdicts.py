"""What a verdict may rest on, what counts against a mutant, and when a run turns red."""

import contextlib
import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from proofs_checks.authoring import (
    Mutant,
    Proof,
    Refutation,
    Statement,
    Step,
    Unsettled,
    by,
    ge,
    gt,
    le,
    lemma,
    lt,
    real,
    termwise,
)  # fmt: skip
from proofs_checks.cli import application
from proofs_checks.kernel.cited import CITED
from proofs_checks.kernel.derivations import Derivation
from proofs_checks.kernel.domains import domain
from proofs_checks.kernel.failures import Malformed, Rejected
from proofs_checks.kernel.statements import Theorem
from proofs_checks.kernel.terms import Aggregate

x = real("x")
FALSE = Statement([], [le(x, 0)])


def resting_on(source):
    return Proof(FALSE, [Step(le(x, 0), by(source.at()))], {x: 0})


def test_no_claim_rests_on_itself(checker):
    alone = lemma("alone")(lambda: resting_on(alone))
    first = lemma("first")(lambda: resting_on(second))
    second = lemma("second")(lambda: resting_on(first))
    for result in (alone, first, second):
        assert "is not proved" in str(checker.check(result).failure)


@pytest.mark.parametrize("argument", [Unsettled(FALSE, "all"), Refutation(FALSE, {x: 1})])
def test_no_claim_rests_on_an_unproved_one(argument, judge):
    assert "is not proved" in str(judge(resting_on(lemma("other")(lambda: argument))).failure)


def test_only_the_table_can_be_cited(judge):
    forged = Theorem(CITED[0].name, CITED[0].source, FALSE)
    assert "not in the table" in str(judge(resting_on(forged)).failure)


def test_a_proof_must_reach_its_conclusion(judge):
    assert isinstance(judge(Proof(FALSE, [Step(le(x, x), by())], {x: 0})).failure, Malformed)


@pytest.mark.parametrize("theorem", CITED, ids=lambda theorem: theorem.name)
def test_a_cited_conclusion_is_defined_under_its_hypotheses(theorem):
    derivation = Derivation(lookup=None, find=None, rng=None)
    derivation.assume(theorem.statement.hypotheses)
    for conclusion in theorem.statement.conclusions:
        # The mean of positive terms, or of terms below 1, stays so.
        means = set().union(*(guard.lhs.atoms(Aggregate) for guard in domain(conclusion.parts)))
        for node in means:
            for bound in (gt(node.body, 0), lt(node.body, 1)):
                with contextlib.suppress(Rejected):
                    derivation.known += derivation._termwise(termwise(bound, node.axis))
        derivation.require_defined(conclusion.parts)
        derivation.assume([conclusion])
    with pytest.raises(Rejected):
        derivation.require(le(real("unrelated"), 0), derivation.known)


@lemma("A square is nonnegative")
def square(stated=0, derived=0, error=None):
    if error is not None:
        raise error
    return Proof(Statement([], [ge(x**2, stated)]), [Step(ge(x**2, derived), by())], {x: 5})


@pytest.mark.parametrize(
    ("settings", "counterexample", "counts"),
    [
        ({"stated": 1, "derived": 1}, {x: 0}, True),
        ({"stated": 1}, {x: 0}, False),
        ({"derived": 1}, {x: 0}, False),
        ({"stated": 1, "derived": 1}, {x: 2}, False),
        ({"stated": 1, "derived": 1}, {x: "zero"}, False),
        ({"stated": -1, "derived": -1}, {x: 0}, False),
        ({"error": KeyError()}, {x: 0}, False),
        ({"error": Rejected()}, {x: 0}, False),
        ({"misspelt": 1}, {x: 0}, False),
    ],
)
def test_only_mathematics_rejects_a_mutant(settings, counterexample, counts, checker):
    escape = checker.mutant_escapes(square, Mutant("changed", settings, counterexample))
    assert (escape is None) == counts


CLAIMS = """
from proofs_checks.authoring import *
x = real("x")
stored = [["split", "x0", "1/2"], ["series", 3], ["series", 3]]

@claim("my/bound", "A bound")
def bound():
    steps = chain(
        x * (1 - x),
        ("=", x - x**2, identity, ""),
        ("<=", Rational(1, 3), OnBox({x: (0, 1)}, stored), ""),
    )
    return Proof(Statement(between(0, x, 1), [le(x * (1 - x), Rational(1, 3))]), [steps], {x: 0})
"""


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("", "", 0),
        ("x - x**2", "x - x**3", 1),
        ("Rational(1, 3)", "Rational(1, 5)", 1),
        ("Rational(1, 3))])", "Rational(1, 5))])", 1),
        ("between(0, x, 1)", "between(0, x, 2)", 1),
        ('"1/2"', '"3/2"', 1),
        (', ["series", 3]]', "]", 1),
        ('["series", 3]', '["exact"]', 1),
    ],
)
def test_corruption_turns_the_run_red(old, new, status, tmp_path):
    (tmp_path / "claims.py").write_text(CLAIMS.replace(old, new))
    arguments = ["run", "--claims", str(tmp_path / "claims.py"), "--json"]
    result = CliRunner().invoke(application(), arguments)
    report = json.loads(result.stdout)
    assert (result.exit_code, report["ok"]) == (status, status == 0)
    assert report["claims"][0]["verdict"] == ("open" if status else "proved")


def test_the_kernel_imports_neither_jax_nor_the_search():
    script = "import sys, proofs_checks.kernel.verdicts; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "proofs_checks.kernel.certificates" in loaded
    assert not {"jax", "ole", "proofs_checks.prover", "proofs_checks.paper.ledger"} & set(loaded)
