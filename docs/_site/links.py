"""Page names, links and verdict badges. All generated pages lie in one folder."""

import re
from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from _site import coq
from proofs_checks.checking import standing
from proofs_checks.checking.reports import Report
from proofs_checks.exposition.blocks import CoqName, Link
from proofs_checks.exposition.html import HtmlWriter
from proofs_checks.kernel.claims import Claim
from proofs_checks.kernel.statements import Theorem
from proofs_checks.paper.catalogue import CLAIM_IDS

SIGNS = {"proved": "✓", "refuted": "✗", "supported": "≈", "open": "?", "slip": "✎", "remark": "※"}


def slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")


def address(target: Any) -> str:
    """Of a claim (or its id), a lemma, a cited theorem or a name in Coq."""
    if isinstance(target, str | Claim):
        return f"{slug(target if isinstance(target, str) else target.id)}.html"
    if isinstance(target, CoqName):
        return coq.address(target.name)
    if isinstance(target, Theorem):
        return f"trust.html#{slug(target.name)}"
    return f"shared-{slug(target.title)}.html"


def link(claim: str | Claim, folder: str = "") -> Markup:
    text = claim if isinstance(claim, str) else claim.id
    return Markup('<a href="{}{}">{}</a>').format(folder, address(claim), text)


def look(report: Report) -> str:
    """The colour and sign of a claim. Slips and remarks have their own."""
    return "remark" if report.remark else "slip" if report.slip else report.verdict


def badge(subject: str | Report) -> Markup:
    """For a report, or for one of the looks."""
    if isinstance(subject, str):
        kind = words = subject
    else:
        kind, qualifier = look(subject), standing.qualifier(subject)
        words = f"{qualifier}: {subject.verdict}" if qualifier else subject.verdict
    return Markup('<span class="verdict {}">{}&nbsp;{}</span>').format(kind, SIGNS[kind], words)


class SiteWriter(HtmlWriter):
    """Formulas are left to MathJax, and links lead somewhere. A claim's link shows its verdict."""

    def __init__(self, reports: Mapping[str, Report]) -> None:
        self.reports = reports

    def math(self, source: str) -> Markup:
        return Markup('<span class="math">\\({}\\)</span>').format(source)

    def link(self, link: Link) -> Markup:
        anchor = Markup('<a href="{}">{}</a>').format(address(link.target), super().link(link))
        if not isinstance(link.target, str):
            return anchor
        kind = look(self.reports[link.target])
        sign = Markup('<span class="sign {0}" title="{0}">{1}</span>&nbsp;')
        return sign.format(kind, SIGNS[kind]) + anchor

    def kind(self, kind: str) -> Markup:
        return Markup('<a class="kind {0}" href="trust.html#kinds-of-step">{0}</a>').format(kind)

    def coq(self, text: str) -> Markup:
        return coq.linked(text)

    def prose(self, text: str) -> Markup:
        return Markup(CLAIM_IDS.sub(lambda found: str(link(found[0])), str(super().prose(text))))
