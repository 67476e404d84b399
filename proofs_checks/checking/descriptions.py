"""A claim as plain data, for the terminal and for the site alike."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import sympy as sp

from proofs_checks.checking.runs import Run
from proofs_checks.kernel import steps
from proofs_checks.kernel.claims import Claim, CoqProof, CoqRefutation, CoqStep, Lemma
from proofs_checks.kernel.statements import Instance, Premise, Relation, Statement, Theorem
from proofs_checks.kernel.terms import Abbreviation, Variable
from proofs_checks.kernel.verdicts import Finding, kind_of
from proofs_checks.paper import catalogue

RULE_NAMES = {
    steps.Termwise: "taken term by term",
    steps.OneTerm: "a term is at most its sum",
    steps.Telescope: "telescoping",
    steps.Taylor: "a sign from a derivative",
}
FROM_THE_REPORT = (
    *("id", "title", "verdict", "basis", "own", "slip", "remark", "restates"),
    *("coq", "checked_in_coq", "second_opinion", "repairs", "cites", "citation_only"),
    *("left_to_reader", "missing", "problems"),
)


def links_of(finding: Finding) -> list[steps.Step]:
    """The checked steps in order; a chain stands as its links."""
    return [step for step in finding.steps if type(step.reason) is not steps.Links]


def coq_steps(finding: Finding) -> Sequence[CoqStep]:
    in_coq = isinstance(finding.argument, CoqProof | CoqRefutation) and finding.failure is None
    return finding.argument.steps if in_coq else ()


def sources_of(step: steps.Step) -> Iterator[Any]:
    """The steps, rules and results that a step names, at any depth."""
    pending = list(getattr(step.reason, "sources", ()))
    while pending:
        source = pending.pop(0)
        yield source.result if type(source) is Instance else source
        if type(source) is steps.Termwise:
            pending.append(source.source)
        elif type(source) is steps.Taylor:
            pending += source.sources


def kind_shown(step: steps.Step) -> str:
    """The kernel's kind, but `cited` for a step that applies a theorem taken on trust."""
    cites = any(isinstance(source, Theorem) for source in sources_of(step))
    return "cited" if cites else kind_of(step)


def abbreviations(expressions: Iterable[sp.Expr]) -> list[Abbreviation]:
    """Each before those that use it."""
    nodes = (node for expression in expressions for node in sp.postorder_traversal(expression))
    return list(dict.fromkeys(node for node in nodes if isinstance(node, Abbreviation)))


def implicit_hypotheses(statement: Statement) -> tuple[list[Variable], list[Variable]]:
    """The variables declared as counts, and those declared as positive."""
    symbols = set().union(*(part.free_symbols for part in statement.expressions()))
    signed = sorted((x for x in symbols if type(x) is Variable and x.sort != "real"), key=str)
    return [x for x in signed if x.sort == "count"], [x for x in signed if x.sort != "count"]


def source_name(source: Any) -> str | None:
    if isinstance(source, Theorem):
        return source.name
    if isinstance(source, Lemma):
        return source.id if isinstance(source, Claim) else source.title
    return RULE_NAMES.get(type(source))


def show_claim(id: str, *, claims_file: str | Path | None = None) -> dict[str, Any]:
    """Describe a claim. Its proof is checked; its searches and simulations are not run.

    Args:
        id: An id, a number of the paper, or its name for the result.
        claims_file: A Python file of your own claims, which is run.

    Returns:
        Its `statement`, `steps`, `verdict`, `basis`, `witness`, `repairs`, and the other keys of
        `ole-check show --json`.

    Example:
        >>> show_claim("Theorem 5.1")["verdict"]
        'refuted'
    """
    own = catalogue.load_claims(claims_file) if claims_file is not None else {}
    (claim,), run = catalogue.select([id], own), Run(own=own)
    report, finding = run.report(claim, trials=False), run.checker.check(claim)
    statement, shown = getattr(finding.argument, "statement", None), links_of(finding)
    witness = getattr(finding.argument, "witness", None)
    parts = [
        *(statement.expressions() if statement else ()),
        *(p for s in shown for p in s.relation.parts),
    ]
    return {
        **{key: value for key, value in report.as_data().items() if key in FROM_THE_REPORT},
        "theorems": [asdict(theorem) for theorem in report.theorems],
        "set_aside": claim.slip,
        "assumes": [theorem.name for theorem in finding.cites if theorem.assumed],
        "place": claim.place,
        "statement": claim.says or claim.title,
        "formal": statement and _formal(statement),
        "definitions": [f"{name} = {name.body}" for name in abbreviations(parts)],
        "reading": claim.reading,
        "idea": claim.idea,
        "fix": claim.fix,
        "steps": [
            {
                "kind": kind_shown(step),
                "relation": str(step.relation),
                "why": step.why,
                "by": list(dict.fromkeys(filter(None, map(source_name, sources_of(step))))),
            }
            for step in shown
        ]
        + [
            {"kind": "coq", "relation": formula, "why": why, "by": [lemma]}
            for why, formula, lemma in coq_steps(finding)
        ],
        "uses": list(claim.uses),
        "used_by": catalogue.used_by(claim),
        "downstream": catalogue.downstream(claim),
        "witness": None
        if witness is None
        else {
            "values": {str(key): str(value) for key, value in witness.items()},
            "grows": finding.argument.grows and str(finding.argument.grows),
            "reason": finding.argument.reason,
        },
    }


def _formal(statement: Statement) -> dict[str, list[str]]:
    counts, positives = implicit_hypotheses(statement)
    declared = [
        *(f"{x} is a whole number, at least 1" for x in counts),
        *(f"{x} > 0" for x in positives),
    ]
    lines: Iterable[Relation | Premise] = statement.hypotheses
    return {
        "constants": [str(constant) for constant in statement.constants],
        "hypotheses": [*declared, *map(str, lines)],
        "conclusions": [str(conclusion) for conclusion in statement.conclusions],
    }
