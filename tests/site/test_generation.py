import importlib
from dataclasses import replace
from pathlib import Path

import pytest
from sphinx.errors import SphinxError

from proofs_checks.authoring import le, real
from proofs_checks.checking.runs import Run
from proofs_checks.exposition.blocks import Formula
from proofs_checks.paper.ledger import CLAIMS


@pytest.fixture(scope="module")
def refuted():
    return Run().report(CLAIMS["eq-3.4"], trials=False)


@pytest.fixture
def site(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "docs")
    return importlib.import_module("_site")


def test_a_failing_claim_fails_the_build(site, monkeypatch):
    claim = CLAIMS["eq-C.2"]
    broken = replace(claim, build=lambda **_: claim.build(factor=2))
    monkeypatch.setattr(site, "CLAIMS", {claim.id: broken})
    monkeypatch.setattr(site, "story_curves", max)  # A stand-in that is quick and can be pickled.
    with pytest.raises(SphinxError, match=r"eq-C\.2 fails"):
        site.generate(None)


def test_no_two_claims_share_a_page(site):
    assert len({site.pages.links.slug(name) for name in CLAIMS}) == len(CLAIMS)


@pytest.mark.parametrize(("label", "words"), [("remark", "our remark"), ("slip", "slip")])
def test_a_qualified_verdict_does_not_look_like_a_plain_one(site, refuted, label, words):
    assert 'class="verdict refuted"' in site.pages.links.badge(refuted)
    badge = site.pages.links.badge(replace(refuted, **{label: True}))
    assert f'class="verdict {label}"' in badge and f"{words}: refuted" in badge


def test_text_is_escaped_and_ids_become_links(site, refuted):
    writer = site.pages.links.SiteWriter({"eq-E.9": refuted})
    assert "<b>" not in writer.prose("<b> eq-E.9")
    assert 'href="eq-e-9.html"' in writer.prose("<b> eq-E.9")
    assert "&lt;b" in writer.line([Formula(le(real("x", "<b>"), 1))])
