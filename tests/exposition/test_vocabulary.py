import re

import pytest

from proofs_checks.paper.vocabulary import WORDS, words_in


def test_a_meaning_uses_only_words_above_it():
    for place, word in enumerate(WORDS):
        later = [
            other.name for other in WORDS[place + 1 :] if re.search(other.spelled, word.meaning)
        ]
        assert later == [], word.name


def test_the_words_of_a_meaning_come_before_it():
    names = [word.name for word in words_in("Pinsker's inequality")]
    assert names == ["KL divergence", "Pinsker's inequality"]


@pytest.mark.parametrize(
    ("claim", "word"), [("lemma-D.3", "BTL: "), ("prop-I.2", "Uniformly good: ")]
)
def test_a_page_explains_its_words(ole_check, claim, word):
    assert word in ole_check("show", claim)[1]
