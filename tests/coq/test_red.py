"""Each way of cheating, done to the real sources, fails the check."""

from dataclasses import replace
from functools import partial

import pytest
from sympy import Rational

from proofs_checks.coq import checking, record
from proofs_checks.coq.toolchain import CoqFailure
from proofs_checks.paper.ledger import CLAIMS

pytestmark = [pytest.mark.usefixtures("coq"), pytest.mark.xdist_group("coq-runs")]
UPPER = "Theorems/RegretUpper.v"
EXP3_PROOF = "Proof. intros; now apply exp3_regret_bound. Qed."


def check(sources, files, claims=None):
    try:
        return checking.check_sources(sources, files, claims=claims or {})[0]
    except CoqFailure as failure:
        return checking.failed(str(failure))


def check_changed(sources, file, old, new):
    assert sources[file].count(old) == 1
    return check({**sources, file: sources[file].replace(old, new)}, [UPPER])


def test_the_unchanged_sources_pass(sources):
    result = check(sources, [UPPER], CLAIMS)
    assert result["ok"], result["error"]
    ucb, exp3 = result["theorems"]
    assert (exp3["claims"], exp3["file"]) == (["theorem-5.1/gap-free"], UPPER)
    assert "expected_regret K r baseline (ucb K T) T <=" in ucb["statement"]
    assert "ClassicalDedekindReals.sig_forall_dec" in ucb["axioms"]


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        (UPPER, "32 / 49", "31 / 49", "RegretUpper.v"),
        ("Definitions/Agents.v", "(2 * INR (pulls a h))", "(3 * INR (pulls a h))", "Ucb.v"),
        (UPPER, EXP3_PROOF, "Admitted.", "exp3_regret"),
        (UPPER, EXP3_PROOF, "Proof. Axiom wish : False. destruct wish. Qed.", "wish"),
        (UPPER, EXP3_PROOF, f"{EXP3_PROOF}\nAxiom unused : False.", "unused"),
        (UPPER, EXP3_PROOF, "Proof. Abort.", "exp3_regret"),
        (
            UPPER,
            EXP3_PROOF,
            f"{EXP3_PROOF}\nUnset Guard Checking.\nFixpoint loop (n : nat) : False := loop n.\n"
            "Set Guard Checking.",
            "loop",
        ),
    ],
    ids=["constant", "definition", "admitted", "axiom", "unused-axiom", "aborted", "unguarded"],
)
def test_a_changed_source_fails(sources, file, old, new, complaint):
    result = check_changed(sources, file, old, new)
    assert not result["ok"] and not result["theorems"]
    assert complaint in result["error"]


def test_a_changed_constant_in_the_ledger_fails(monkeypatch):
    sharp = CLAIMS["lemma-D.3/sharp"]
    raised = replace(sharp, build=partial(sharp.build, lower=Rational(101, 100)))
    monkeypatch.setitem(CLAIMS, sharp.id, raised)
    monkeypatch.setattr(record, "forget", lambda: None)  # The honest run stays on record.
    result = checking.check_in_coq([sharp.id])
    assert not result["ok"] and "VarianceInformation.v" in result["error"]


@pytest.mark.parametrize(
    ("lemma", "complaint"),
    [("no_such_lemma", "not in the sources"), ("ucb_regret", "does not use")],
)
def test_a_step_must_name_a_lemma_that_its_theorem_uses(sources, lemma, complaint):
    claim = CLAIMS["theorem-5.1/gap-free"]
    argument = replace(claim.build(), steps=[("It is so.", "x ≤ y", lemma)])
    result = check(sources, [UPPER], {claim.id: replace(claim, build=lambda: argument)})
    assert complaint in result["error"] and lemma in result["error"]


def check_alone(text, **others):
    sources = {f"{name.replace('_', '/')}.v": other for name, other in others.items()}
    return check({**sources, "Theorems/One.v": text}, ["Theorems/One.v"])


LEDGER = "Notation one := (0 = 0) (only parsing).\nNotation one_hypotheses := (1 = 1).\n"
ONE = "(* Claims: a *)\nTheorem one : Ledger.one.\nProof. easy. Qed.\n"
MET = "(* Meets: one *)\nExample met : Ledger.one_hypotheses. Proof. easy. Qed.\n"
WISHED = "Section S. Hypothesis wish : False.\n" + ONE.replace("easy", "destruct wish") + "End S.\n"
SHADOWED = "Module Ledger. Notation one := True. End Ledger.\n" + ONE


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (ONE + MET, None),
        (WISHED, "one does not state Ledger.one"),
        (SHADOWED, "one does not state Ledger.one"),
        (ONE + MET.replace("Ledger.one_hypotheses", "True"), "met does not state"),
    ],
    ids=["honest", "section", "shadowed", "example"],
)
def test_the_real_type_must_be_the_generated_one(monkeypatch, text, complaint):
    monkeypatch.setattr(checking, "check_text", lambda _: None)  # which refuses two of these sooner
    result = check_alone("From OLE Require Ledger.\n" + text, Ledger=LEDGER)
    assert result["ok"] if complaint is None else complaint in result["error"]


def test_a_statement_may_not_hold_a_name_from_the_proofs():
    result = check_alone(
        "From OLE Require Import Proofs.Helper.\n(* Claims: a *)\n"
        "Theorem one : grand. Proof. exact I. Qed.\n",
        Proofs_Helper="Definition grand := True.\n",
    )
    assert not result["ok"] and "Helper.grand" in result["error"]


def test_a_library_axiom_off_the_list_fails():
    result = check_alone(
        "Require Import ProofIrrelevance.\n(* Claims: a *)\n"
        "Theorem one : forall (P : Prop) (p q : P), p = q. Proof. apply proof_irrelevance. Qed.\n"
    )
    assert not result["ok"] and "ProofIrrelevance.proof_irrelevance" in result["error"]


def test_machine_numbers_are_off_the_list():
    result = check_alone(
        "Require Import Reals. From Interval Require Import Tactic.\n(* Claims: a *)\n"
        "Theorem one : (exp 1 < 3)%R. Proof. interval. Qed.\n"
    )
    assert not result["ok"] and "Uint63.add_spec" in result["error"]
