"""`ole-check prove`, `best` and `replay`."""

import json as json_module
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from ole.cli.terminal import JsonFlag, console, print_document, print_json, warn
from ole.io.store import write_atomically
from proofs_checks.checking import inequalities
from proofs_checks.prover import questions
from theory.errors import InputError, require

EXIT_STATUS = {"proved": 0, "enclosed": 0, "refuted": 1, "none": 1, "unknown": 3}
MAX_CERTIFICATE_BYTES = 50_000_000

Statement = Annotated[str, typer.Argument(help='For example "exp(x) >= 1 + x".')]
Ranges = Annotated[
    list[str] | None,
    typer.Option("--for", metavar="x=RANGE", help="For each variable: 0:1, (0,inf) or [0,1)."),
]
Integers = Annotated[
    list[str] | None, typer.Option("--integer", metavar="NAME", help="A variable that is whole.")
]
Assumptions = Annotated[
    list[str] | None, typer.Option("--assume", metavar="RELATION", help='Such as "p <= q".')
]
Latex = Annotated[bool, typer.Option("--latex", help="Read statement and assumptions as LaTeX.")]
Seconds = Annotated[float, typer.Option(help="Budget, in seconds of processor time.")]
Certificate = Annotated[Path | None, typer.Option(help="Save the proof to this file.")]
Coq = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE.v", help="Write the answer for Coq, and compile it if Coq is installed."
    ),
]
Format = Annotated[str, typer.Option(help="text, or latex for a document with the proof.")]


def prove(
    statement: Statement,
    ranges: Ranges = None,
    integer: Integers = None,
    assume: Assumptions = None,
    latex: Latex = False,
    cells: Annotated[
        int, typer.Option(help="Budget, in boxes and rules tried.")
    ] = questions.DEFAULT_CELLS,
    seconds: Seconds = questions.PROVE_SECONDS,
    certificate: Certificate = None,
    coq: Coq = None,
    format: Format = "text",
    json: JsonFlag = False,
) -> None:
    """Prove or refute an inequality. Exits 0 if proved, 1 if refuted, 3 if unknown."""
    output = _Output(certificate, coq, format, json)
    answer = inequalities.prove(
        statement, _domain(ranges), integer=integer or (), assume=assume or (), latex=latex,
        cells=cells, seconds=seconds,
    )  # fmt: skip
    if answer["verdict"] == "proved":
        rules = len(answer["certificate"]["rules"])
        outcome = f"proved, by a replayed certificate of {rules} rule{'s' * (rules > 1)}"
        outcome += "; but no point was found that meets the conditions" * answer["may_be_vacuous"]
    elif answer["verdict"] == "refuted":
        outcome = f"refuted{_at(answer['witness'])}"
    else:
        outcome = f"unknown, within a budget of {cells:,} boxes and {seconds:g} s"
    output.finish(answer, f"{outcome}\nread as {_in_words(answer['understood'])}")
    raise typer.Exit(EXIT_STATUS[answer["verdict"]])


def best(
    statement: Annotated[str, typer.Argument(help='For example "x <= C*(1-exp(-x))".')],
    constant: Annotated[str, typer.Option(metavar="NAME", help="The constant to make best.")],
    ranges: Ranges = None,
    integer: Integers = None,
    assume: Assumptions = None,
    latex: Latex = False,
    seconds: Seconds = questions.BEST_SECONDS,
    certificate: Certificate = None,
    coq: Coq = None,
    format: Format = "text",
    json: JsonFlag = False,
) -> None:
    """Enclose the best constant. Exits 0 if it is found, 1 if none will do, 3 if unknown."""
    output = _Output(certificate, coq, format, json)
    answer = inequalities.best_constant(
        statement, constant, _domain(ranges), integer=integer or (), assume=assume or (),
        latex=latex, seconds=seconds,
    )  # fmt: skip
    if answer["verdict"] == "enclosed":
        exactly = f"is exactly {answer['closed_form']}, " if answer["closed_form"] else "lies "
        outcome = (
            f"the best {constant} {exactly}between {answer['low']} and {answer['high']}\n"
            f"  {constant} = {answer['holds_at']} is proved, by a replayed certificate\n"
            f"  {constant} = {answer['fails_at']} is refuted{_at(answer['witness'])}"
        )
    elif answer["verdict"] == "none":
        outcome = f"no constant will do: {answer['reason']}"
    else:
        outcome = f"unknown: {answer['reason'] or f'nothing was settled within {seconds:g} s'}"
    output.finish(answer, f"{outcome}\nread as {_in_words(answer['understood'])}")
    raise typer.Exit(EXIT_STATUS[answer["verdict"]])


def _domain(ranges: list[str] | None) -> dict[str, str]:
    domain = dict(map(questions.read_range, ranges or []))
    if len(domain) < len(ranges or []):
        raise InputError("a variable is given two ranges")
    return domain


def _at(point: Mapping[str, str]) -> str:
    return " at " * bool(point) + ", ".join(f"{x} = {value}" for x, value in point.items())


def _in_words(problem: Mapping[str, Any]) -> str:
    ranges = (
        "whole " * (x in problem.get("integer", ()))
        + f"{x} in {ends if isinstance(ends, str) else f'[{ends[0]}, {ends[1]}]'}"
        for x, ends in problem["domain"].items()
    )
    conditions = "".join(f", with {text}" for text in problem.get("assume", ()))
    return f"{problem['statement']} for {', '.join(ranges) or 'constants'}{conditions}"


@dataclass(frozen=True)
class _Output:
    """What was asked for. It is checked before the search, so that no work is lost."""

    certificate: Path | None
    coq: Path | None
    format: str
    json: bool

    def __post_init__(self) -> None:
        require(
            self.format in ("text", "latex"), f"the format is text or latex, not {self.format!r}"
        )
        if self.coq is not None:
            from proofs_checks.coq.handover import check_destination

            check_destination(self.coq)

    def finish(self, answer: Mapping[str, Any], text: str, evidence: Any = None) -> None:
        evidence = evidence or {"certificate": None, "verdict": None, **answer}
        if self.certificate is not None and answer["certificate"] is not None:
            write_atomically(self.certificate, json_module.dumps(answer["certificate"]).encode())
        more: dict[str, Any] = {}
        if self.coq is not None:
            from proofs_checks.coq.handover import write_coq

            more = write_coq(evidence, self.coq)
            text += f"\n{_about_coq(more)}"
        if self.format == "latex":
            more["latex"] = (
                inequalities.proof_document(evidence) if questions.has_evidence(evidence) else None
            )
        if self.json:
            print_json({**answer, **more})
        elif self.format == "latex":
            for line in text.splitlines():
                warn(line)
            print_document(more["latex"] or "")
        else:
            console().print(text, soft_wrap=True)


def _about_coq(written: Mapping[str, Any]) -> str:
    if written["coq"] is None:
        return f"no Coq file was written: {written['coq_note']}"
    if written["coq_compiled"]:
        return f"wrote {written['coq']}, which Coq has compiled"
    return f"wrote {written['coq']}, but did not compile it: {written['coq_note']}"


def replay(
    file: Annotated[Path, typer.Argument(help="A certificate from `prove --certificate`.")],
    coq: Coq = None,
    format: Format = "text",
    json: JsonFlag = False,
) -> None:
    """Check a saved certificate, with no search. Exits 0 if it is valid, else 1."""
    output = _Output(None, coq, format, json)
    if file.stat().st_size > MAX_CERTIFICATE_BYTES:
        raise InputError(f"{file} is over {MAX_CERTIFICATE_BYTES:,} bytes")
    try:
        certificate = json_module.loads(file.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file} is not JSON: {error}") from None
    found = inequalities.replayed(certificate)
    valid, problem = found["ok"], found["understood"]
    conditions = {key: problem[key] for key in ("integer", "assume") if problem[key]}
    answer = {
        "ok": valid,
        "statement": problem["statement"],
        "domain": problem["domain"],
        **conditions,
    }
    text = f"the certificate {'proves' if valid else 'does not prove'} {_in_words(problem)}"
    output.finish(answer, text, certificate if valid else None)
    raise typer.Exit(0 if valid else 1)
