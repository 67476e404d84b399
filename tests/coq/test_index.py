"""What the sources say of themselves. None of this needs Coq."""

import re
from pathlib import Path

from proofs_checks.coq.index import examples_in, shipped_theorems, theorems_in, theorems_of
from proofs_checks.coq.labelling import check_labels
from proofs_checks.coq.rules import check_text
from proofs_checks.coq.sources import definition_files, shipped_sources
from proofs_checks.kernel.claims import CoqRefutation, Refutation
from proofs_checks.paper.ledger import CLAIMS

HEADLINES = """
    lemma-D.3 lemma-D.3/sharp theorem-5.1/lower-bound theorem-5.1 remark-5.2 cor-5.3
    prop-I.2/finite-time prop-I.2 prop-I.2/known-baseline theorem-3.2/closed-form
    section-C.2/equality theorem-5.1/gap-dependent theorem-5.1/gap-free eq-F.4 eq-F.5
    theorem-5.1/ole theorem-5.1/ole-gap-free theorem-5.1/ole-gaussian theorem-5.1/linear
    theorem-5.1/penalised
"""
FORMALISED = {id for theorem in shipped_theorems() for id in theorem.claims}


def test_the_headlines_are_stated_in_full():
    assert len(FORMALISED) >= 40 and FORMALISED.issubset(CLAIMS)
    for id in HEADLINES.split():
        assert any(not theorem.partial for theorem in theorems_of(id)), id


def test_the_shipped_labels_are_understood_and_fit_the_ledger():
    check_text(shipped_sources())
    check_labels(shipped_sources(), CLAIMS)
    names = [theorem.name for theorem in shipped_theorems()]
    assert len(set(names)) == len(names)


def test_every_theorem_but_a_counterexample_has_an_instance():
    met = {name for example in examples_in(shipped_sources()) for name in example.meets}
    assert met <= {theorem.name for theorem in shipped_theorems()}
    for theorem in shipped_theorems():
        refutes = all(
            isinstance(CLAIMS[id].build(), Refutation | CoqRefutation) for id in theorem.claims
        )
        assert theorem.name in met or refutes, theorem.name


def test_a_partial_theorem_says_what_it_lacks():
    text = "(* Claims: a, b/c\n   Lacks: One\n   dimension. *)\nTheorem one : Ledger.other.\n"
    (theorem,) = theorems_in({"File.v": text})
    assert (theorem.claims, theorem.lacks) == (("a", "b/c"), "One dimension.")
    assert theorem.partial and not theorem.generated


def test_definitions_stand_apart_from_proofs():
    assert definition_files()[0].name == "Functions.v"
    for file in definition_files():
        text = file.read_text("utf-8")
        assert not re.search(r"\b(Proofs|Theorems)\.\w", text), file.name


def test_the_manual_counts_the_claims():
    page = " ".join((Path(__file__).parents[2] / "docs/manual/coq.md").read_text("utf-8").split())
    in_part = sum(all(theorem.partial for theorem in theorems_of(id)) for id in FORMALISED)
    assert f"{len(shipped_theorems())} theorems for {len(FORMALISED)} claims" in page
    assert f"{in_part} of them only in part" in page
