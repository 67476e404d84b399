"""Checking claims: the kernel's finding, the trials, the mutants and the repairs."""

import itertools
import multiprocessing
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from proofs_checks.checking import standing
from proofs_checks.checking.bases import basis_of, left_to_reader
from proofs_checks.checking.in_coq import CoqRuns
from proofs_checks.checking.reports import Check, MutantCount, Report
from proofs_checks.coq.index import theorems_of
from proofs_checks.evidence.cross_check import FULL_EFFORT, USUAL_EFFORT, CrossCheck
from proofs_checks.evidence.second_opinion.opinions import Allowance, Opinion
from proofs_checks.kernel.cited import CITED
from proofs_checks.kernel.claims import Claim, Trial, Unsettled
from proofs_checks.kernel.statements import Instance, Theorem
from proofs_checks.kernel.steps import By
from proofs_checks.kernel.verdicts import NOT_IN_COQ, Checker, Finding
from proofs_checks.paper import catalogue
from proofs_checks.paper.inventory import HEADLINES, OWN_STATEMENTS, REMARKS, RESTATES
from proofs_checks.paper.ledger import CLAIMS
from proofs_checks.prover.strategy import find_certificate
from theory.errors import require

Progress = Callable[[int, int], None]


@contextmanager
def second_process() -> Iterator[Executor]:
    """It starts only if it is given work, and is spawned, since JAX does not survive a fork."""
    worker = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    try:
        yield worker
    finally:
        worker.shutdown(cancel_futures=True)


class Run:
    """One pass over claims. Each derivation and each trial is carried out once."""

    def __init__(
        self,
        seed: int = 0,
        full: bool = False,
        own: Mapping[str, Claim] | None = None,
        effort: Allowance = USUAL_EFFORT,
    ) -> None:
        require(0 <= seed < 2**32, f"the seed must be between 0 and {2**32 - 1}, not {seed}")
        self.seed, self.full, self.claims = seed, full, {**CLAIMS, **(own or {})}
        self.coq = CoqRuns()
        self.checker = Checker(CITED, find_certificate, seed, self.coq.cover)
        self.cross_check = CrossCheck(self.checker, seed, FULL_EFFORT if full else effort)
        self._trials: dict[Trial, tuple[str, bool, str]] = {}
        self._started: dict[Trial, Future] = {}
        self._escapes: dict[Claim, list[str]] = {}

    def start_simulations(self, claims: Sequence[Claim], worker: Executor) -> None:
        """Hand the ledger's simulations to a worker. A user's own may not survive pickling."""
        for claim in claims:
            for trial in claim.trials if CLAIMS.get(claim.id) is claim else ():
                if trial.kind == "simulation" and trial not in self._started:
                    self._started[trial] = worker.submit(trial.run, self.seed, self.full)

    def reports(
        self, claims: Sequence[Claim], mutants: bool, progress: Progress | None = None
    ) -> list[Report]:
        """All derivations first, so that started simulations have time to finish."""
        reports: dict[Claim, Report] = {}
        for done, (trials, claim) in enumerate(itertools.product((False, True), claims)):
            if progress is not None:
                progress(done, 2 * len(claims))
            earlier = reports[claim].seconds if trials else 0
            report = self.report(claim, mutants, trials)
            reports[claim] = replace(report, seconds=round(earlier + report.seconds, 3))
        return list(reports.values())

    def report(self, claim: Claim, mutants: bool = False, trials: bool = True) -> Report:
        started = time.perf_counter()
        finding = self.checker.check(claim)
        tested = self._tested(claim) if trials and finding.failure is None else []
        verdict, opinion = self.cross_check.verdict(claim), self.cross_check.opinion(claim)
        if not all(ok for _, ok, _ in tested):
            verdict = "open"
        elif tested and type(finding.argument) is Unsettled:
            verdict = "supported"
        evidence = [*self._diagnosed(finding), *_as_evidence(opinion), *tested]
        theorems, rechecked = self.coq.theorems(claim, finding.argument)
        if verdict != "open" and theorems_of(claim.id) and not theorems:
            verdict, evidence = "open", [*evidence, ("coq", False, NOT_IN_COQ)]
        problems = [detail for _, ok, detail in evidence if not ok] + self._unrepaired(claim)
        escaped = self._escaped(claim) if mutants else []
        settled, tried = verdict in ("proved", "refuted"), len(claim.mutants)
        return Report(
            id=claim.id,
            title=claim.title,
            verdict=verdict,
            basis=basis_of(claim, self.checker, self.coq) if settled else None,
            own=claim.id in OWN_STATEMENTS,
            slip=bool(claim.slip),
            remark=claim.id in REMARKS,
            restates=RESTATES.get(claim.id),
            theorems=theorems,
            rechecked=rechecked,
            constant=claim.constant,
            evidence=[Check(*check) for check in evidence],
            second_opinion=opinion,
            repairs=list(claim.repairs),
            cites=[theorem.name for theorem in finding.cites],
            citation_only=_is_citation_only(finding) and not theorems,
            left_to_reader=list(left_to_reader(claim, self.checker, self.coq)) if settled else [],
            missing=getattr(finding.argument, "missing", None),
            mutants=MutantCount(tried, tried - len(escaped)) if mutants else None,
            problems=problems + escaped,
            seconds=round(time.perf_counter() - started, 3),
        )

    def result(self, reports: Sequence[Report]) -> dict[str, Any]:
        """As plain data."""
        return {
            "ok": not any(report.problems for report in reports),
            "claims": [report.as_data() for report in reports],
            "totals": standing.totals(reports),
            "coq_rechecked": self.coq.local is not None
            and all(report.rechecked for report in reports if report.theorems),
        }

    def _diagnosed(self, finding: Finding) -> list[tuple[str, bool, str]]:
        diagnosis = self.cross_check.diagnosis(finding)
        return [
            (kind, ok, what if ok or diagnosis is None else f"{what}. {diagnosis}")
            for kind, ok, what in finding.evidence
        ]

    def _escaped(self, claim: Claim) -> list[str]:
        if claim not in self._escapes:
            escapes = [(m, self.checker.mutant_escapes(claim, m)) for m in claim.mutants]
            self._escapes[claim] = [f"mutant “{m.change}”: {why}" for m, why in escapes if why]
        return self._escapes[claim]

    def _unrepaired(self, claim: Claim) -> list[str]:
        return [
            f"its repair {name} is not proved"
            for name in claim.repairs
            if name not in self.claims or self.cross_check.verdict(self.claims[name]) != "proved"
        ]

    def _tested(self, claim: Claim) -> list[tuple[str, bool, str]]:
        search = [Trial("search", lambda *_: self.cross_check.search(claim))] * bool(claim.search)
        return [self._outcome(trial) for trial in (*search, *claim.trials)]

    def _outcome(self, trial: Trial) -> tuple[str, bool, str]:
        if trial not in self._trials:
            try:
                require(
                    trial.kind in ("search", "simulation"), "a trial is a search or a simulation"
                )
                started = self._started.get(trial)
                agrees, summary = started.result() if started else trial.run(self.seed, self.full)
            except Exception as error:  # A trial that cannot run turns the run red.
                agrees, summary = False, f"{type(error).__name__}: {error}"
            kind = "simulation" if trial.kind == "simulation" else "search"
            self._trials[trial] = kind, bool(agrees), summary
        return self._trials[trial]


def _as_evidence(opinion: Opinion) -> list[tuple[str, bool, str]]:
    if opinion.objection is not None:
        return [("search", False, f"the second opinion objects: {opinion.objection}")]
    agrees = f"the second opinion agrees on {opinion.instances} instances of the hypotheses"
    return [("search", True, agrees)] if opinion.instances else []


def _is_citation_only(finding: Finding) -> bool:
    """The last step applies one cited theorem, and draws on nothing else by name."""
    if finding.verdict != "proved" or not finding.steps or type(finding.steps[-1].reason) is not By:
        return False
    sources = finding.steps[-1].reason.sources
    return len(sources) == 1 and type(sources[0]) is Instance and type(sources[0].result) is Theorem


def check_claims(
    ids: Sequence[str] = (),
    *,
    claims_file: str | Path | None = None,
    full: bool = False,
    mutants: bool = False,
    seed: int = 0,
    parallel: bool = False,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Check the named claims; with no names, all in `claims_file`, or else the whole ledger.

    Returns `ok`, a report for each of the `claims`, `totals`, and `coq_rechecked`, which is false
    if the recorded run of Coq was used. `progress` gets (done, total).
    `parallel` simulates in a second process, so a calling script needs a `__main__` guard.
    """
    run, reports = run_claims(ids, claims_file, full, mutants, seed, parallel, progress)
    return run.result(reports)


def run_claims(
    ids: Sequence[str],
    claims_file: str | Path | None,
    full: bool,
    mutants: bool,
    seed: int,
    parallel: bool,
    progress: Progress | None,
) -> tuple[Run, list[Report]]:
    own = catalogue.load_claims(claims_file) if claims_file is not None else {}
    chosen = catalogue.select([ids] if isinstance(ids, str) else ids, own)
    run = Run(seed, full, own)
    with second_process() as worker:
        if parallel:
            run.start_simulations(chosen, worker)
        return run, run.reports(chosen, mutants, progress)


def run_headlines() -> tuple[Run, list[Report]]:
    run = Run(effort=Allowance(tries=1))
    return run, [run.report(CLAIMS[name], trials=False) for name in HEADLINES]


def check_headlines() -> dict[str, Any]:
    """As `check_claims`, for the main results, with no searches or simulations."""
    run, reports = run_headlines()
    return run.result(reports)
