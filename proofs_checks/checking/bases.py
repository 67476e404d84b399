"""What a settled claim stands on: the first basis that carries all of it."""

from collections.abc import Iterator

from proofs_checks.checking.in_coq import CoqRuns
from proofs_checks.checking.reports import Basis
from proofs_checks.kernel.claims import CoqProof, CoqRefutation, Lemma
from proofs_checks.kernel.statements import Premise
from proofs_checks.kernel.verdicts import Checker


def _whole_in_coq(result: Lemma, checker: Checker, runs: CoqRuns) -> bool:
    theorems, _ = runs.theorems(result, checker.check(result).argument)
    return any(not theorem.lacks for theorem in theorems)


def left_to_reader(result: Lemma, checker: Checker, runs: CoqRuns) -> Iterator[str]:
    """The steps that no program has checked, but for the assumptions in the table."""
    finding = checker.check(result)
    if _whole_in_coq(result, checker, runs):
        return
    if isinstance(finding.argument, CoqProof | CoqRefutation):
        yield from (theorem.lacks for theorem in runs.theorems(result, finding.argument)[0])
    yield from map(str, finding.left_to_reader)
    if unchecked := getattr(result, "unchecked", ""):
        yield unchecked


def basis_of(result: Lemma, checker: Checker, runs: CoqRuns) -> Basis:
    finding = checker.check(result)
    if _whole_in_coq(result, checker, runs):
        return "coq"
    if any(left_to_reader(result, checker, runs)) or any(t.assumed for t in finding.cites):
        return "words"
    if finding.cites:
        return "citation"
    hypotheses = finding.argument.statement.hypotheses
    return "words" if any(type(line) is Premise for line in hypotheses) else "kernel"
