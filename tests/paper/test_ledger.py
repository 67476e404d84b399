"""The ledger as a whole. Its simulations run in the site build, which fails with any of them."""

from pathlib import Path

import pytest

from proofs_checks.checking import standing
from proofs_checks.kernel.cited import CITED
from proofs_checks.paper import catalogue, inventory
from proofs_checks.paper.ledger import CLAIMS

pytestmark = pytest.mark.xdist_group("ledger")

REFUTED = """
theorem-5.1 remark-5.2 cor-5.3 remark-5.4 theorem-6.2 eq-3.4 prop-D.4 cor-D.6 eq-D.9 lemma-E.3
prop-E.4 eq-E.5 eq-E.9 eq-E.10 eq-E.11 eq-E.12 eq-E.15 eq-E.16 eq-E.19 eq-F.1 eq-F.2
section-C.2/equality section-C.3/target section-D.2/slope section-D.3/scales section-E.2/root-bound
section-F.3/advantages section-G.3/steps section-G.3/ensemble
prop-I.2/btl-only eq-D.1/one-example theorem-D.1/at-the-start lemma-D.7/any-radius
lemma-D.10/logarithmic theorem-5.1/fixed-ensemble prop-E.4/exact-posterior
eq-E.20 eq-D.8/middle definition-D.2/monotone section-I/uniformly-good lemma-E.3/averaged
theorem-3.2 theorem-C.4 section-F.2/same-dimension section-F.2/per-step theorem-D.1/without-mixing
"""
SLIPS = """
eq-D.1 lemma-D.7 lemma-D.8 eq-D.8 eq-E.9 eq-E.10 eq-E.11 eq-E.23 section-C.2/equality
section-C.3/target
section-D.2/slope section-D.3/scales section-I/uniformly-good
"""


@pytest.fixture(scope="module")
def reports(ledger_run):
    return {c.id: ledger_run.report(c, mutants=True, trials=False) for c in CLAIMS.values()}


@pytest.mark.parametrize("name", CLAIMS)
def test_verdict_with_its_mutants_or_its_repair(reports, name):
    report = reports[name]
    expected = "refuted" if name in REFUTED.split() else "proved"
    assert (report.verdict, report.problems) == (expected, [])
    if expected == "proved":
        stated = CLAIMS[name].build().statement is not None
        assert report.mutants.rejected == report.mutants.tried >= stated
    else:
        assert {reports[repair].verdict for repair in report.repairs} == {"proved"}


@pytest.mark.parametrize("name", [name for name, claim in CLAIMS.items() if claim.trials])
def test_the_trials_agree_with_the_verdict(ledger_run, name):
    """The simulations among them. Together they raise a false alarm with probability below 10⁻³."""
    report = ledger_run.report(CLAIMS[name])
    assert report.problems == []
    assert {trial.kind for trial in CLAIMS[name].trials} <= {e.kind for e in report.evidence}


def test_few_verdicts_rest_on_words_and_few_refutations_on_less_than_coq(reports):
    bases = [report.basis for report in reports.values()]
    assert bases.count("coq") >= 100 and bases.count("words") <= 5
    accused = [r for r in reports.values() if r.own and r.verdict == "refuted"]
    assert {r.id for r in accused if r.basis != "coq"} == {"theorem-3.2", "theorem-C.4"}


def test_every_claim_of_basis_kernel_has_a_second_opinion(reports):
    for name, report in reports.items():
        assert report.basis != "kernel" or report.second_opinion.instances, name
        assert not report.left_to_reader or report.basis == "words", name


def test_every_cited_theorem_is_used(reports):
    used = {name for report in reports.values() for name in report.cites}
    assert used == {theorem.name for theorem in CITED}


def test_each_item_is_judged_or_excused_but_not_both():
    for name in inventory.ITEMS:
        assert (name in inventory.JUDGED_BY) != (name in inventory.NOT_JUDGED), name
    assert sum(name.startswith("eq-") for name in inventory.ITEMS) == 57


def test_the_papers_dependencies_exist_and_have_no_cycle():
    for each in CLAIMS.values():
        assert set(each.uses) <= set(CLAIMS)
        assert each.id not in catalogue.downstream(each)
    assert {"theorem-5.1", "cor-5.3"} <= set(catalogue.downstream(CLAIMS["eq-E.9"]))


@pytest.mark.parametrize(
    ("name", "basis"),
    [
        ("lemma-D.3", "coq"),  # though the kernel proves it too
        ("eq-3.4/repaired", "kernel"),
        ("lemma-D.10", "citation"),
        ("theorem-5.1/ole", "coq"),
        ("eq-E.22", "words"),  # through an assumption
        ("theorem-3.2", "words"),  # through a premise of its witness
        ("theorem-3.2/sharp", "words"),  # the kernel has only its last step
    ],
)
def test_basis_is_the_first_that_carries_all(reports, name, basis):
    assert reports[name].basis == basis


def test_slips_are_counted_apart_whatever_their_verdict(reports):
    slips = {name for name, report in reports.items() if standing.group_of(report) == "slip"}
    assert slips == set(SLIPS.split())
    assert {reports[name].verdict for name in slips} == {"proved", "refuted"}
    assert all(CLAIMS[name].fix for name in slips)


def test_remarks_are_never_counted_as_the_papers(reports):
    for name in inventory.REMARKS:
        assert not reports[name].own and CLAIMS[name].place.startswith("Our remark")
        assert standing.qualifier(reports[name]) == "our remark"


def test_a_restatement_has_the_verdict_of_its_original(reports):
    for name, original in inventory.RESTATES.items():
        assert reports[name].own and reports[name].verdict == reports[original].verdict


def test_the_readme_has_the_totals_by_basis(reports):
    readme = " ".join((Path(__file__).parents[2] / "README.md").read_text("utf-8").split())
    totals = standing.totals(reports.values())
    assert sum(counts["total"] for counts in totals.values()) == len(CLAIMS)
    for group, counts in totals.items():
        if not group.startswith("other"):
            name = standing.GROUPS[group].partition(": ")[2].capitalize()
            cells = [name, *(str(counts[key] or "–") for key in ("total", *standing.BASES))]
            assert f"| {' | '.join(cells)} |" in readme
    assert f"paper's {len(inventory.OWN_STATEMENTS)} statements" in readme
    assert f"{len(inventory.RESTATES)} restate another" in readme
    assert f"{totals['proved']['citation_only']} only apply one cited" in readme
