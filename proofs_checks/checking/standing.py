"""How reports are worded and counted, in the terminal, on the site and in the README."""

from collections.abc import Iterable, Mapping
from typing import Any

Report = Mapping[str, Any]

BASES = {
    "kernel": "our kernel and its libraries",
    "citation": "the kernel, and textbook theorems as restated in our table",
    "words": "a premise or an assumption that only a person can check",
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
    return "our remark" if report["remark"] else "slip" if report["slip"] else ""


def grounds(report: Report) -> list[str]:
    """Why to believe a verdict, the strongest ground first."""
    if report["basis"] is None:
        return []
    in_coq = {
        "in full": "Checked in Coq, from definitions: you trust only Coq and its statement.",
        "in part": "Checked in Coq in part: its statement there says less than the claim.",
        None: "It has a proof in Coq, which was not rechecked here.",
    }[report["checked_in_coq"]]
    instances = report["second_opinion"]["instances"]
    return [
        *([in_coq] if report["coq"] else []),
        f"Basis {report['basis']}: {'without Coq, ' * bool(report['coq'])}you trust "
        f"{BASES[report['basis']]}.",
        f"The second opinion agrees on {instances} instance{'s' * (instances > 1)}."
        if instances
        else "It has no second opinion.",
    ]


def marks(report: Report) -> list[str]:
    """The same, in a word or two each."""
    in_coq = {"in full": "Coq", "in part": "Coq in part"}.get(report["checked_in_coq"])
    return list(filter(None, [in_coq, report["basis"]]))


def group_of(report: Report) -> str:
    if not report["own"]:
        return f"other {report['verdict']}"
    if report["basis"] is None:
        return "open"
    return "slip" if report["slip"] else str(report["verdict"])


def totals(reports: Iterable[Report]) -> dict[str, dict[str, int]]:
    """For each group that has claims: their `total`, and how many stand on each basis.

    Of the total, `restated` repeat another statement, and `citation_only` apply one cited result;
    `no_second_opinion` are settled without one, and `coq` were checked in Coq in full.
    """
    members: dict[str, list[Report]] = {group: [] for group in GROUPS}
    for report in reports:
        members[group_of(report)].append(report)
    return {
        group: {
            "total": len(found),
            **{basis: sum(report["basis"] == basis for report in found) for basis in BASES},
            "restated": sum(report["restates"] is not None for report in found),
            "citation_only": sum(report["citation_only"] for report in found),
            "no_second_opinion": sum(
                bool(report["basis"]) and not report["second_opinion"]["instances"]
                for report in found
            ),
            "coq": sum(report["checked_in_coq"] == "in full" for report in found),
        }
        for group, found in members.items()
        if found
    }
