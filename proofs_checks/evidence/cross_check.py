"""Holding the kernel's findings against the second opinion."""

from dataclasses import dataclass, field

from proofs_checks.evidence.second_opinion.opinions import (
    Allowance,
    Opinion,
    on_proof,
    on_ranges,
    on_refutation,
)
from proofs_checks.kernel.claims import Claim, Lemma, Proof
from proofs_checks.kernel.failures import FalseAt, Rejected
from proofs_checks.kernel.statements import Premise, Relation, ge
from proofs_checks.kernel.verdicts import Checker, Finding

USUAL_EFFORT, FULL_EFFORT = Allowance(), Allowance(tries=2_000, work=600_000)
SEARCH_SHARE = 5  # A claim's own search gets this much less effort: its draws are aimed.


@dataclass
class CrossCheck:
    checker: Checker
    seed: int
    effort: Allowance
    _opinions: dict[Lemma, Opinion] = field(default_factory=dict)

    def opinion(self, result: Lemma) -> Opinion:
        """An objection to a lemma is also one to all that rests on it."""
        if result not in self._opinions:
            finding = self.checker.check(result)
            try:
                opinion = self._on(finding)
            except Exception as error:  # Without the check that was promised, there is no verdict.
                opinion = Opinion(objection=f"it could not run: {type(error).__name__}: {error}")
            for lemma in finding.rests_on:
                if opinion.objection is None and (objection := self.opinion(lemma).objection):
                    opinion = Opinion(opinion.instances, f"in “{lemma.title}”, {objection}")
            self._opinions[result] = opinion
        return self._opinions[result]

    def verdict(self, result: Lemma) -> str:
        return "open" if self.opinion(result).objection else self.checker.check(result).verdict

    def _on(self, finding: Finding) -> Opinion:
        if finding.verdict == "open" or finding.argument.statement is None or _in_words(finding):
            return Opinion()
        argument, statement = finding.argument, finding.argument.statement
        if finding.verdict == "refuted":
            return on_refutation(argument, self.seed, self.effort)
        return on_proof(
            statement.hypotheses, statement.conclusions, argument.example, self.seed, self.effort
        )

    def search(self, claim: Claim) -> tuple[bool, str]:
        """Whether the claim holds on the ranges of its `search`, and what was seen."""
        argument, tries = self.checker.check(claim).argument, self.effort.tries // SEARCH_SHARE
        example, effort = getattr(argument, "example", {}), Allowance(tries, self.effort.work)
        opinion = on_ranges(argument.statement, example, claim.search, self.seed, effort)
        if opinion.objection is not None:
            return False, f"the statement fails: {opinion.objection}"
        if not opinion.instances:
            return False, "no random instance met the hypotheses"
        return True, f"no counterexample was found among {opinion.instances} drawn instances"

    def diagnosis(self, finding: Finding) -> str | None:
        """Whether the step that the kernel rejected is false, or only too hard."""
        if finding.stuck is None or not isinstance(finding.failure, Rejected):
            return None
        argument = finding.argument
        if type(argument) is Proof:
            given = [line for line in argument.statement.hypotheses if type(line) is Relation]
        else:
            given = [] if argument.grows is None else [ge(argument.grows, argument.start)]
        if _in_words(finding):
            given += [step.relation for step in finding.steps]
        claimed = [finding.stuck.relation]
        opinion = on_proof(given, claimed, None, self.seed, self.effort)
        if opinion.objection is None and type(argument) is Proof and not opinion.instances:
            opinion = on_proof(given, claimed, argument.example, self.seed, self.effort)
        if opinion.objection is not None:
            aside = "Leaving aside the premises in words, the" if _in_words(finding) else "The"
            return f"{aside} step {opinion.objection}"
        if isinstance(finding.failure, FalseAt):
            return None
        if not opinion.instances:
            return "No instance of the hypotheses was found on which to try the step"
        return (
            f"The step held on all {opinion.instances} instances that were tried, so it seems only "
            "too hard: split it, or name what it rests on"
        )


def _in_words(finding: Finding) -> bool:
    lines = (*finding.argument.statement.hypotheses, *getattr(finding.argument, "granted", ()))
    return any(type(line) is Premise for line in lines)
