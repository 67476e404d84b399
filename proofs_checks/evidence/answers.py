"""The prover's answers, each held against the second opinion before anyone sees it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from proofs_checks.evidence.confirmation import objection_to_proof, objection_to_witness
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.no_floats import no_floats
from proofs_checks.prover import answers, best, worker
from proofs_checks.prover.certificates import Argument, checked, problem_of
from proofs_checks.prover.problems import READING_SECONDS, Inequality, read_problem
from proofs_checks.prover.questions import EXPORT_SECONDS, REPLAY_SECONDS, Question
from theory.errors import InputError, require


def _heed(objection: str | None) -> None:
    if objection is not None:
        raise RuntimeError(f"the second opinion contradicts the kernel: {objection}")


def _confirmed(findings: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    answer: dict[str, Any] = {}
    for found in findings:
        answer |= found
        if found.get("certificate"):
            _heed(objection_to_proof(problem_of(found["certificate"])))
        if found.get("witness") is not None:
            failing = {answer["constant"]: found["fails_at"]} if "fails_at" in found else {}
            problem = read_problem(Question(**answer["understood"]))
            _heed(objection_to_witness(problem, found["witness"] | failing))
        if found.get("closed_form"):
            asked = answer["understood"]
            exact = {**asked["domain"], answer["constant"]: [found["closed_form"]] * 2}
            _heed(objection_to_proof(read_problem(Question(**asked | {"domain": exact}))))
        yield found


def proving(question: Question, cells: int, seconds: float) -> Iterator[dict[str, Any]]:
    return _confirmed(answers.findings(question, cells, seconds))


def enclosing(question: Question, constant: str, seconds: float) -> Iterator[dict[str, Any]]:
    return _confirmed(best.findings(question, constant, seconds))


class Evidence(NamedTuple):
    problem: Inequality
    argument: Argument | None
    witness: Mapping[str, str] | None


@contextmanager
def evidence_in(answer: Mapping[str, Any]) -> Iterator[Evidence]:
    """Of an answer or a certificate, checked again, and with the time that an export may take."""
    worker.allow(EXPORT_SECONDS)
    certificate, witness = (
        answer if "rules" in answer else answer["certificate"],
        answer.get("witness"),
    )
    with no_floats():
        if certificate is None:
            problem = read_problem(Question(**answer["understood"]))
            require(
                not objection_to_witness(problem, witness or {}), "the witness is no counterexample"
            )
            yield Evidence(problem, None, witness)
            return
        problem = problem_of(certificate)
        try:
            argument = checked(problem, certificate)
        except Rejected:
            raise InputError("the certificate does not prove its statement") from None
        _heed(objection_to_proof(problem))
        yield Evidence(problem, argument, witness)


def replaying(certificate: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    worker.allow(READING_SECONDS)
    try:
        with no_floats():
            problem = problem_of(certificate)
            yield {"understood": problem.as_data()}
            worker.allow(REPLAY_SECONDS)
            checked(problem, certificate)
            _heed(objection_to_proof(problem))
    except Rejected:
        yield {"ok": False}
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError, ZeroDivisionError):
        raise InputError("this is not a certificate that `prove` wrote") from None
    else:
        yield {"ok": True}
