"""The export, as a task for the prover's worker."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from proofs_checks.coq.export.files import counterexample_theorem, file_of, statement_theorem
from proofs_checks.coq.toolchain import Untranslatable
from proofs_checks.evidence.answers import evidence_in
from proofs_checks.prover.problems import read_problem


def findings(answer: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """For a best constant, the counterexample at the next value stands before the statement."""
    with evidence_in(answer) as (problem, argument, witness):
        try:
            last = (
                statement_theorem(argument)
                if argument
                else counterexample_theorem(problem, witness or {})
            )
        except Untranslatable as obstacle:
            yield {"obstacle": str(obstacle)}
            return
        yield {"text": file_of(last)}
        if answer.get("fails_at") and witness is not None:
            with suppress(Untranslatable):
                point = {**witness, answer["constant"]: answer["fails_at"]}
                asked = read_problem(
                    problem.question()._replace(domain=answer["understood"]["domain"])
                )
                yield {"text": file_of(counterexample_theorem(asked, point), last)}
