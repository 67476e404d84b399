"""A label that could mislead fails the check before Coq is called."""

from dataclasses import replace
from functools import partial

import pytest

from proofs_checks.authoring import Refutation, Statement, Unsettled, define, le, real
from proofs_checks.coq import cache, checking
from proofs_checks.coq.pins import pin_of
from proofs_checks.coq.sources import shipped_sources
from proofs_checks.coq.toolchain import CoqFailure
from proofs_checks.kernel.claims import Claim
from proofs_checks.paper.ledger import CLAIMS

THEOREM = "Theorem one : True. Proof. easy. Qed.\n"
LABELLED = "(* Claims: a *)\n" + THEOREM


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        *(
            (f"{word} S.\n{LABELLED}", f"uses {word}")
            for word in ("Section", "Module", "Variable", "Hypothesis", "Hypotheses", "Context")
        ),
        (THEOREM, "above one is missing"),
        ("(* Claims: a *)\n\n" + THEOREM, "above one is missing"),
        ("(* Claims: a lacks: Much. *)\n" + THEOREM, "not understood"),
        ("(* Lacks: Much. *)\n" + LABELLED, "`Lacks:`"),
        ("(* Claims: a\n   Lacks:Much. *)\n" + THEOREM, "not understood"),
        (LABELLED + "(* Meets: two *)\nExample met : True.", "meets two"),
    ],
)
def test_a_text_that_hides_something_fails(text, complaint):
    with pytest.raises(CoqFailure, match=complaint):
        checking.check_sources({"Theorems/One.v": text}, ["Theorems/One.v"])


def with_build(monkeypatch, id, build):
    monkeypatch.setitem(CLAIMS, id, replace(CLAIMS[id], build=build))


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv(cache.FOLDER_VARIABLE, str(tmp_path))


def test_a_changed_claim_loses_its_written_theorem(monkeypatch):
    changed = replace(CLAIMS["eq-F.5"], says="Every policy is optimal.")
    monkeypatch.setitem(CLAIMS, changed.id, changed)
    error = checking.check_in_coq()["error"]
    assert "Compare the two again" in error and f"Pin: {pin_of([changed])}" in error


def test_a_pin_follows_the_statement_and_the_kind_of_argument_alone():
    x, y = real("x"), real("y")

    def pin_for(argument):
        return pin_of([Claim("A title", lambda: argument)])

    def pin(left, *hypotheses):
        return pin_for(Refutation(Statement(hypotheses, [le(left, 1)]), {}))

    assert pin(x + 2 * y) == pin(define("z", real("y", "Y") * 2 + x)) == "93700be0"
    assert (
        len({pin(x + 2 * y), pin(2 * x + y), pin(x + 2 * y, le(x, 0)), pin(x**y), pin(y**x)}) == 5
    )
    proof = CLAIMS["lemma-D.3"].build()
    assert pin_for(proof) == pin_for(replace(proof, steps=[], example={}))
    assert pin_for(proof) != pin_for(Refutation(proof.statement, {}))


@pytest.mark.parametrize("id", ["eq-F.5", "eq-E.3"], ids=["written", "generated"])
def test_an_unsettled_claim_has_no_theorem(monkeypatch, id):
    with_build(monkeypatch, id, partial(Unsettled, CLAIMS[id].build().statement, "A proof."))
    assert "neither proved nor refuted" in checking.check_in_coq()["error"]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("eq_E_3 : Ledger.eq_E_3.", "eq_E_3 : True.", "has a statement in symbols"),
        ("Claims: eq-E.3 ", "Claims: eq-E.333 ", "not in the ledger"),
    ],
)
def test_a_label_that_does_not_fit_the_ledger_fails(monkeypatch, old, new, complaint):
    changed = {file: text.replace(old, new) for file, text in shipped_sources().items()}
    monkeypatch.setattr(checking, "shipped_sources", lambda: changed)
    assert complaint in checking.check_in_coq()["error"]
