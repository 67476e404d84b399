"""From an argument to its verdict."""

import random
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from proofs_checks.kernel import arithmetic
from proofs_checks.kernel.certificates import Goal, Rule
from proofs_checks.kernel.claims import (
    CoqProof,
    CoqRefutation,
    Lemma,
    Mutant,
    Proof,
    Refutation,
    Unsettled,
)
from proofs_checks.kernel.derivations import KINDS, Certified, Derivation
from proofs_checks.kernel.divergence import growth_rates
from proofs_checks.kernel.domains import domain
from proofs_checks.kernel.failures import Malformed, Rejected
from proofs_checks.kernel.instances import Valuation
from proofs_checks.kernel.no_floats import no_floats
from proofs_checks.kernel.rewriting import linearize, unfold
from proofs_checks.kernel.statements import (
    Assignment,
    Premise,
    Relation,
    Statement,
    Theorem,
    as_expression,
    ge,
    gt,
)
from proofs_checks.kernel.steps import Links, Step
from proofs_checks.kernel.terms import Abbreviation, Axis, Family, Name, Variable

NOT_IN_COQ = (
    "no run of Coq covers this claim and its sources as they now stand; run `ole-check coq`"
)


@dataclass
class Finding:
    """`verdict` is proved, refuted or open; `evidence` has (kind, ok, what) for each check."""

    argument: Any = None
    verdict: str = "open"
    evidence: list[tuple[str, bool, str]] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    cites: dict[Theorem, None] = field(default_factory=dict)
    rests_on: dict[Lemma, None] = field(default_factory=dict)
    left_to_reader: list[Premise] = field(default_factory=list)
    failure: BaseException | None = None
    stuck: Step | None = None
    certified: dict[Step, Certified] = field(default_factory=dict)


class Checker:
    """`in_coq` says whether Coq has checked a result, with the very argument that is given."""

    def __init__(
        self,
        citable: Collection[Theorem],
        find: Callable[[Goal], Sequence[Rule] | None],
        seed: int,
        in_coq: Callable[[Lemma, Any], bool] = lambda result, argument: False,
    ) -> None:
        self.citable, self.find, self.seed, self.in_coq = citable, find, seed, in_coq
        self.findings: dict[Lemma, Finding] = {}

    def check(self, result: Lemma) -> Finding:
        if result not in self.findings:
            # While it is being checked a result counts as open, so none can rest on itself.
            self.findings[result] = Finding()
            self.findings[result] = self._judge(result)
        return self.findings[result]

    def mutant_escapes(self, result: Lemma, mutant: Mutant) -> str | None:
        """None if the mutant is shown false and a mathematical step rejects it; else why not."""
        finding = self._judge(result, mutant.settings, with_example=False)
        if not isinstance(finding.failure, Rejected):
            return str(finding.failure or "its derivation was accepted")
        proof = finding.argument
        if type(proof) not in (Proof, CoqProof) or proof.statement is None:
            return "it is not a proof"
        try:
            if not violations(proof.statement, {**proof.example, **mutant.counterexample}):
                return "its counterexample does not break it"
        except Exception as failure:
            return f"its counterexample fails: {failure}"
        return None

    @no_floats()
    def _judge(
        self, result: Lemma, settings: Mapping[str, Any] = {}, with_example: bool = True
    ) -> Finding:
        finding = Finding()
        derivation = Derivation(
            lambda other: self._lookup(other, finding), self.find, random.Random(self.seed)
        )
        try:
            finding.argument = argument = result.build(**settings)
            if type(argument) in (CoqProof, CoqRefutation):
                if not self.in_coq(result, argument):
                    raise Rejected(NOT_IN_COQ)
                verdict = "proved" if type(argument) is CoqProof else "refuted"
                if verdict == "proved" and argument.statement is not None:
                    _check_example(argument)
                closing = "coq", True, "Coq has checked its theorem, from definitions"
            elif type(argument) is Proof:
                _check_proof(argument, derivation)
                if with_example:
                    _check_example(argument)
                closing, verdict = ("finite", True, "an example meets the hypotheses"), "proved"
            elif type(argument) is Refutation:
                kind, how = _check_refutation(argument, derivation)
                finding.left_to_reader = derivation.premises
                closing, verdict = (kind, True, f"the witness breaks the statement{how}"), "refuted"
            elif type(argument) is Unsettled:
                return finding
            else:
                raise Malformed("a claim must return a Proof, a Refutation or an Unsettled")
        except (Exception, SystemExit) as failure:
            # Whatever goes wrong, the claim stays open and the run red.
            finding.failure, last = failure, derivation.attempted
            finding.stuck = None if last in derivation.checked else last
            kind = "rule" if finding.stuck is None else kind_of(finding.stuck)
            closing, verdict = (kind, False, f"{type(failure).__name__}: {failure}"), "open"
        finding.verdict, finding.steps = verdict, derivation.checked
        finding.certified = derivation.certified
        links = (step for step in finding.steps if type(step.reason) is not Links)
        finding.evidence += [*((kind_of(s), True, str(s.relation)) for s in links), closing]
        return finding

    def _lookup(self, result: Any, finding: Finding) -> Statement:
        if type(result) is Theorem:
            if result not in self.citable:
                raise Malformed(f"{result.name} is not in the table of cited theorems")
            if result not in finding.cites:
                finding.evidence.append(("cited", True, result.name))
            finding.cites[result] = None
            return result.statement
        other = self.check(result) if isinstance(result, Lemma) else Finding()
        if other.verdict != "proved":
            raise Malformed(f"it rests on {getattr(result, 'title', result)}, which is not proved")
        if other.argument.statement is None:
            raise Malformed(f"“{result.title}” is stated in Coq alone, so no step can apply it")
        finding.cites.update(other.cites)
        finding.rests_on[result] = None
        return other.argument.statement


def kind_of(step: Step) -> str:
    return KINDS.get(type(step.reason), "rule")


@no_floats()
def violations(statement: Statement, example: Assignment) -> list[Relation]:
    """The conclusions that a finite example breaks. Rejected if it misses a hypothesis."""
    model = Valuation.of(statement, example)
    for condition in model.conditions(statement):
        if not _holds(condition):
            raise Rejected(f"the example does not meet the hypothesis {condition}")
    for condition in domain(part for line in statement.conclusions for part in line.parts):
        if not all(map(_holds, model.cases(condition))):
            raise Rejected("a conclusion is undefined in the example")
    return [
        case for line in statement.conclusions for case in model.cases(line) if not _holds(case)
    ]


def _check_example(proof: Any) -> None:
    if violations(proof.statement, proof.example):
        raise Rejected("the example breaks the conclusion")


def _holds(relation: Relation) -> bool:
    if not arithmetic.is_closed(relation):
        raise Malformed(f"the example leaves symbols without a value in {relation}")
    return arithmetic.holds(relation)


def _check_names(statement: Statement, shown: Sequence[Step]) -> None:
    """No two things may look alike on the page or in the terminal."""
    expressions = [*statement.expressions(), *(p for step in shown for p in step.relation.parts)]
    things = set().union(*(part.atoms(Name, Family, Abbreviation) for part in expressions))
    things |= {x.size for x in things if isinstance(x, Name) and x.size is not None}
    for form in ("tex", "name"):
        looks = {(getattr(x.label, form), x.body) for x in things if isinstance(x, Abbreviation)}
        looks |= {(getattr(x, form), x) for x in things if type(x) in (Variable, Axis)}
        looks |= {(f"{getattr(x, form)}()", x.func) for x in things if isinstance(x, Family)}
        names = [name for name, _ in looks]
        for name in names:
            if names.count(name) > 1:
                raise Malformed(f"two different things are both written {name}")


def _check_proof(proof: Proof, derivation: Derivation) -> None:
    if proof.statement.constants or proof.statement.introduces:
        raise Malformed("a proof states its constants explicitly")
    derivation.taken += map(unfold, proof.statement.expressions())
    derivation.assume(proof.statement.hypotheses)
    for step in proof.steps:
        derivation.establish(step)
    _check_names(proof.statement, derivation.checked)
    for conclusion in proof.statement.conclusions:
        if conclusion not in [step.relation for step in derivation.checked]:
            raise Malformed(f"no step ends with the conclusion {conclusion}")


def _check_refutation(refutation: Refutation, derivation: Derivation) -> tuple[str, str]:
    """The kind of evidence, and for a family of witnesses, how fast it breaks the statement."""
    statement, n = refutation.statement, refutation.grows
    if statement.introduces:
        raise Malformed("only a cited theorem can say that something exists")
    model, constants = Valuation.of(statement, refutation.witness), set(statement.constants)
    if any(model.values.get(fixed, fixed) != fixed for fixed in (*constants, n)) or n in constants:
        raise Malformed("a witness can choose neither the constants nor the growing variable")
    premises = [h.map(model.substituted) for h in statement.hypotheses if isinstance(h, Premise)]
    if any(type(premise) is not Premise for premise in refutation.granted):
        raise Malformed("only premises in words can be granted")
    derivation.taken += [*map(unfold, statement.expressions()), *model.values.values(), *model.laws]
    derivation.assume([*premises, *refutation.granted])
    if n is not None:
        start = as_expression(refutation.start)
        if type(n) is not Variable or not start.is_Rational:
            raise Malformed("a family of witnesses needs a variable, and a number to start from")
        derivation.assume([ge(n, start)])
    for step in refutation.steps:
        derivation.establish(step)
    _check_names(statement, derivation.checked)
    for condition in model.conditions(statement):
        derivation.require(condition)
    first = statement.conclusions[0]
    for condition in domain(first.parts):
        for case in model.cases(condition):
            derivation.require(case)
    cases = list(model.cases(first))
    if n is None:
        if not any(arithmetic.follows(case.negated(), (), derivation.known) for case in cases):
            raise Rejected("the witness does not break the conclusion")
        return "finite" if arithmetic.is_closed(cases[0]) else "rule", ""
    if first.op not in ("<", "<=", ">=", ">"):
        raise Malformed("a family of witnesses refutes an inequality")
    large, small = cases[0].parts if "<" in first.op else cases[0].parts[::-1]
    ratio = large / small if refutation.ratio is None else unfold(as_expression(refutation.ratio))
    derivation.require(gt(small, 0))
    if refutation.ratio is not None:
        derivation.require_defined([ratio])
        derivation.require(ge(large, ratio * small))
    rates = " or ".join(map(str, growth_rates(linearize(ratio), n, constants)))
    return "identity", f": for large {n}, by a factor of order {rates} or more"
