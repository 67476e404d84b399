"""A certificate as it is stored, and as a tree of goals that the kernel has accepted."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from proofs_checks.kernel.certificates import Application, replay
from proofs_checks.kernel.failures import Rejected
from proofs_checks.prover.definedness import guard_goal
from proofs_checks.prover.problems import Inequality, read_problem
from proofs_checks.prover.questions import Question
from theory.errors import require

FORMATS = (1, 2)  # The second adds `integer`, `assume`, `order`, intervals and rules.


class Argument(NamedTuple):
    """A proof of each guard of the problem, and of each of its goals."""

    problem: Inequality
    guards: Sequence[Application]
    goals: Sequence[Application]


def certificate_of(problem: Inequality, proof: Mapping[str, Any]) -> dict[str, Any]:
    order = {} if problem.order == tuple(sorted(problem.order)) else {"order": list(problem.order)}
    return {"format_version": FORMATS[-1], **problem.as_data(), **order, **proof}


def problem_of(certificate: Mapping[str, Any]) -> Inequality:
    version = certificate["format_version"]
    require(version in FORMATS, f"certificate format {version} is not supported")
    conditions = (certificate.get(key, ()) for key in ("integer", "assume"))
    question = Question(certificate["statement"], certificate["domain"], *conditions)
    return read_problem(question, certificate.get("order"), stored=True)


def checked(problem: Inequality, certificate: Mapping[str, Any]) -> Argument:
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
    return Argument(problem, guards, goals)
