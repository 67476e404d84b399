"""How reports are worded and counted, in the terminal, on the site and in the README."""

from collections.abc import Iterable, Sequence

from proofs_checks.checking.reports import Report
from proofs_checks.coq.toolchain import how_to_recheck

# What the reader must trust. A claim has the first of these that carries all of it.
BASES = {
    "coq": "Coq, and that its statement says what the claim does",
    "kernel": "our kernel and its libraries",
    "citation": "the kernel, and also textbook theorems as restated in our table",
    "words": "the programs, and also a step that only a person can check",
}
QUALIFIERS = {
    "slip": "The paper is right here, once a trivial case or a misprint is set aside.",
    "our remark": "The paper does not claim this, and the verdict is not one on the paper.",
}
# Every claim falls in exactly one of these.
GROUPS = {
    "proved": "The paper's: proved as printed",
    "slip": "The paper's: right but for a slip",
    "refuted": "The paper's: refuted",
    "open": "The paper's: open",
    "other proved": "Other claims: proved",
    "other refuted": "Other claims: refuted",
    "other supported": "Other claims: supported",
    "other open": "Other claims: open",
}


def qualifier(report: Report) -> str:
    """What must be said beside a verdict, lest it be taken for one on the paper as printed."""
    return "our remark" if report.remark else "slip" if report.slip else ""


def grounds(report: Report) -> list[str]:
    """Why to believe a verdict."""
    if report.basis is None:
        return []
    instances = report.second_opinion.instances
    agrees = f"The second opinion agrees on {instances} instance{'s' * (instances > 1)}."
    return [
        f"Basis {report.basis}: you trust {BASES[report.basis]}.",
        *["Coq checks the rest."] * (report.checked_in_coq == "in part"),
        *[agrees if instances else "It has no second opinion."]
        * bool(instances or not report.theorems),
    ]


def coq_note(reports: Sequence[Report]) -> str | None:
    """To be said once, of all these."""
    if not any(report.theorems for report in reports):
        return None
    if all(report.rechecked for report in reports if report.theorems):
        return "Coq has checked these very sources on this machine."
    return f"For Coq, this is the recorded run on these very sources. {how_to_recheck()}"


def group_of(report: Report) -> str:
    if not report.own:
        return f"other {report.verdict}"
    if report.basis is None:
        return "open"
    return "slip" if report.slip else str(report.verdict)


def totals(reports: Iterable[Report]) -> dict[str, dict[str, int]]:
    """For each group that has claims: their `total`, and how many stand on each basis.

    Of the total, `restated` repeat another statement, and `citation_only` apply one cited result;
    `no_second_opinion` are settled with neither one nor a theorem in Coq.
    """
    members: dict[str, list[Report]] = {group: [] for group in GROUPS}
    for report in reports:
        members[group_of(report)].append(report)
    return {
        group: {
            "total": len(found),
            **{basis: sum(report.basis == basis for report in found) for basis in BASES},
            "restated": sum(report.restates is not None for report in found),
            "citation_only": sum(report.citation_only for report in found),
            "no_second_opinion": sum(
                bool(report.basis) and not (report.second_opinion.instances or report.theorems)
                for report in found
            ),
        }
        for group, found in members.items()
        if found
    }
