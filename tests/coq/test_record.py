"""The shipped record is that of a real run, and covers nothing that has changed since."""

from dataclasses import asdict, replace
from functools import partial

import pytest

from proofs_checks import check_claims, check_headlines, show_claim
from proofs_checks.authoring import Proof, Statement, Step, by, claim
from proofs_checks.checking.runs import Run
from proofs_checks.coq import cache, checking, record
from proofs_checks.coq.sources import shipped_sources
from proofs_checks.kernel.claims import CoqProof
from proofs_checks.paper.ledger import CLAIMS, toolbox


@pytest.fixture
def without_coq(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv(cache.FOLDER_VARIABLE, str(tmp_path))


def verdict(each):
    report = Run().report(each, trials=False)
    return report.verdict, report.basis


def unprinted(run):
    """Coq's versions lay a statement out in different ways."""
    theorems = [{**theorem, "statement": None} for theorem in run.theorems]
    return replace(run, coq_version="", theorems=theorems)


@pytest.mark.xdist_group("coq-runs")
def test_the_shipped_record_is_that_of_a_fresh_run(coq):
    result = checking.check_in_coq()
    assert result["ok"], result["error"]
    shipped, fresh = record.shipped(), record.local()
    if shipped.coq_version != fresh.coq_version:
        shipped, fresh = unprinted(shipped), unprinted(fresh)
    assert asdict(shipped) == asdict(fresh), "run `ole-check coq --record`"
    assert check_claims(["eq-D.4"])["coq_rechecked"]


def test_without_coq_no_headline_rests_on_words(without_coq, ole_check):
    result = check_headlines()
    assert result["ok"] and not result["coq_rechecked"]
    assert "words" not in {each["basis"] for each in result["claims"]}
    status, out, _ = ole_check("headlines")
    said = " ".join(out.split())
    assert status == 0 and said.count("recorded run") == said.count("ole-check coq") == 1


def test_a_claim_shows_the_statement_and_axioms_that_coq_printed(without_coq):
    shown = show_claim("theorem-5.1")
    assert (shown["basis"], shown["left_to_reader"]) == ("coq", [])
    assert all(step["kind"] == "coq" and step["by"] for step in shown["steps"])
    (theorem,) = (each for each in shown["theorems"] if each["name"] == "main_theorem_fails")
    assert "Classical_Prop.classic" in theorem["axioms"] and "achievable" in theorem["statement"]


def test_editing_a_source_voids_the_claims_above_it_alone(without_coq, monkeypatch):
    edited = shipped_sources()
    edited["Proofs/Bandits/Ucb.v"] += "(* a remark *)\n"
    monkeypatch.setattr(record, "shipped_sources", lambda: edited)
    assert verdict(CLAIMS["theorem-5.1/gap-dependent"]) == ("open", None)
    assert verdict(CLAIMS["eq-F.4"])[0] == "proved"


@pytest.mark.parametrize("part", ["words", "symbols", "steps", "kind"])
def test_editing_a_claim_voids_its_record(without_coq, monkeypatch, part):
    honest = CLAIMS["theorem-5.1" if part == "kind" else "lemma-D.3/sharp"]
    assert verdict(honest)[1] == "coq"
    argument = honest.build()
    changes = {
        "words": {"says": "More than before."},
        "symbols": {"build": partial(honest.build, lower=2)},
        "steps": {"build": lambda: replace(argument, steps=[("So.", "1 = 1", "absent")])},
        "kind": {"build": lambda: CoqProof(argument.steps, argument.statement)},
    }
    monkeypatch.setitem(CLAIMS, honest.id, replace(honest, **changes[part]))
    assert verdict(CLAIMS[honest.id]) == ("open", None)


def test_a_copy_of_a_claim_cannot_borrow_its_record(without_coq):
    assert verdict(replace(CLAIMS["theorem-5.1"])) == ("open", None)


def test_a_kernel_proof_may_use_a_claim_that_rests_on_coq(without_coq):
    used = CLAIMS["lemma-D.3/sharp"]
    argument = used.build()
    assert type(argument) is CoqProof
    last = argument.statement.conclusions[-1]

    @claim("my/claim", "One application")
    def mine():
        statement = Statement(argument.statement.hypotheses, [last])
        is_defined = toolbox.rate_in_range(toolbox.Z(toolbox.theta), toolbox.b)
        return Proof(statement, [*is_defined, Step(last, by(used.at()))], argument.example)

    assert verdict(mine) == ("proved", "kernel")


@pytest.mark.parametrize("id", ["lemma-D.3", "theorem-3.2/closed-form", "prop-I.2"])
def test_the_symbolic_core_must_hold_beside_coq(without_coq, monkeypatch, ole_check, id):
    proof = CLAIMS[id].build()
    assert type(proof) is Proof
    broken = replace(CLAIMS[id], build=lambda: replace(proof, steps=proof.steps[:1]))
    monkeypatch.setitem(CLAIMS, id, broken)
    assert ole_check("headlines")[0] == 1
