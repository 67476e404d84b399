import pytest

from proofs_checks.authoring import Proof, Statement, Step, lemma
from proofs_checks.kernel.cited import CITED
from proofs_checks.kernel.verdicts import Checker
from proofs_checks.prover.strategy import find_certificate


@pytest.fixture
def checker():
    return Checker(CITED, find_certificate, seed=0)


@pytest.fixture
def judge(checker):
    """The kernel's finding on an argument."""
    return lambda argument: checker.check(lemma("test")(lambda: argument))


@pytest.fixture
def one_step(checker):
    """The finding on a proof of one step. No example is tried, so only the step can object."""

    def check(relation, reason, given=()):
        proof = Proof(Statement(given, [relation]), [Step(relation, reason)], {})
        return checker._judge(lemma("test")(lambda: proof), with_example=False)

    return check
