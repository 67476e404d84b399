"""A certificate as it is stored, and as a tree of goals that the kernel has accepted."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from proofs_checks.kernel.certificates import Application, replay
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.no_floats import no_floats
from proofs_checks.prover import worker
from proofs_checks.prover.api import EXPORT_SECONDS, REPLAY_SECONDS, Question
from proofs_checks.prover.confirmation import heed, objection_to_proof, objection_to_witness
from proofs_checks.prover.definedness import guard_goal
from proofs_checks.prover.problems import READING_SECONDS, Problem, read_problem
from theory.errors import InputError, require

FORMATS = (1, 2)  # The second adds `integer`, `assume`, `order`, intervals and rules.


class Argument(NamedTuple):
    """A proof of each guard of the problem, and of each of its goals."""

    problem: Problem
    guards: Sequence[Application]
    goals: Sequence[Application]


def certificate_of(problem: Problem, proof: Mapping[str, Any]) -> dict[str, Any]:
    order = {} if problem.order == tuple(sorted(problem.order)) else {"order": list(problem.order)}
    return {"format_version": FORMATS[-1], **problem.as_data(), **order, **proof}


def problem_of(certificate: Mapping[str, Any]) -> Problem:
    version = certificate["format_version"]
    require(version in FORMATS, f"certificate format {version} is not supported")
    conditions = (certificate.get(key, ()) for key in ("integer", "assume"))
    question = Question(certificate["statement"], certificate["domain"], *conditions)
    return read_problem(question, certificate.get("order"), stored=True)


def checked(problem: Problem, certificate: Mapping[str, Any]) -> Argument:
    """Raises Rejected unless the certificate proves the problem."""
    if len(certificate["defined"]) != len(problem.guards):
        raise Rejected("the certificate does not cover the domain of definition")
    guards = [
        replay(guard_goal(guard, sign, region), rules)[0]
        for (guard, region), (sign, rules) in zip(
            problem.guards, certificate["defined"], strict=True
        )
    ]
    goals = replay(problem.goals[0], certificate["rules"], *problem.goals[1:])
    heed(objection_to_proof(problem))
    return Argument(problem, guards, goals)


class Evidence(NamedTuple):
    problem: Problem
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
        yield Evidence(problem, argument, witness)


def findings(certificate: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    worker.allow(READING_SECONDS)
    try:
        with no_floats():
            problem = problem_of(certificate)
            yield {"understood": problem.as_data()}
            worker.allow(REPLAY_SECONDS)
            checked(problem, certificate)
    except Rejected:
        yield {"ok": False}
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError, ZeroDivisionError):
        raise InputError("this is not a certificate that `prove` wrote") from None
    else:
        yield {"ok": True}
