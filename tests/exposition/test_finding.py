"""From the paper's number to a claim, and from a claim to its relatives and symbols."""

import pytest

from proofs_checks.paper import catalogue, inventory, numbering
from proofs_checks.paper.ledger import CLAIMS


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("theorem-5.1", ["Theorem 5.1", "thm. 5.1", "THM5.1", "5.1", "eq. (5.1)", "(5.1)"]),
        ("lemma-D.3", ["Lemma D.3", "lem D3", "lemma-d.3", "Theorem D.3", "Lemma\u00a0D.3"]),
        ("eq-E.9", ["eq. E.9", "Equation (E.9)", "(E.9)", "E.9"]),
        ("prop-I.2", ["Proposition I.2", "prop. I.2", "Lai–Robbins", "lai-robbins"]),
        ("lemma-D.3/sharp", ["Lemma D.3 sharp"]),
    ],
)
def test_any_usual_spelling_finds_the_claim(name, spellings):
    assert {catalogue.select([spelling], {})[0].id for spelling in spellings} == {name}


def test_every_item_of_the_paper_is_first_under_its_own_label():
    for item in inventory.ITEMS:
        assert numbering.items_spelled(numbering.label(item))[0] == item


def test_no_claim_of_ours_goes_by_a_bare_number_of_the_paper():
    ours = set(CLAIMS) - set(inventory.OWN_STATEMENTS) - set(inventory.ITEMS)
    assert ours and all(numbering.label(name) != numbering.number_of(name) for name in ours)


def test_relatives_link_back():
    for claim in CLAIMS.values():
        assert set(claim.repairs) <= set(catalogue.relatives(claim))
        for other in catalogue.relatives(claim):
            assert claim.id in catalogue.relatives(CLAIMS[other])


def test_a_word_of_some_titles_suggests_their_claims(ole_check):
    status, _, error = ole_check("show", "LoRA")
    assert status == 2
    assert "did you mean prop-D.4" in error
