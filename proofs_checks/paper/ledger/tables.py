"""The paper's GSM8K tables: their arithmetic, and which gains exceed sampling noise."""

from collections.abc import Sequence
from typing import Any

from proofs_checks.authoring import (
    Mutant,
    Proof,
    Rational,
    Step,
    claim,
    define,
    evaluation,
    gt,
    le,
    lt,
    magnitude,
    sqrt,
)
from proofs_checks.paper.ledger.toolbox import concluding
from theory.exact import decimal_string

QUESTIONS = 1319
# From the paper: the row, its accuracy without and with the filter, and the stated gain in percent.
TABLE_7 = [
    ("1.5B GRPO", "0.596", "0.612", "2.69"),
    ("1.5B DAPO", "0.497", "0.596", "19.9"),
    ("1.5B GPG", "0.596", "0.613", "2.85"),
    ("3B GRPO", "0.667", "0.704", "5.55"),
    ("3B DAPO", "0.707", "0.712", "0.71"),
    ("3B GPG", "0.635", "0.680", "7.09"),
]
TABLE_8 = [("full steps", "0.667", "0.704", "5.55"), ("after warm-up", "0.667", "0.722", "8.25")]
READING = "We check the arithmetic, and no accuracy itself. "
NOISE_READING = (
    "The paper claims no significance. The z-scores treat the two accuracies as independent "
    "samples of 1,319 questions, against the two-sided 5% level. A paired test would need the "
    "answers to each question, and neither test counts the noise between training seeds. The "
    "paper has no control that drops rollouts at random; the rollout study adds one at small scale."
)


def _z_score(name: str, before: Any, after: Any, beyond_noise: bool, questions: int) -> Step:
    noise = sqrt((before * (1 - before) + after * (1 - after)) / questions)
    z = define(f"z[{name}]", (after - before) / noise, rf"z_{{\text{{{name}}}}}")
    why = f"{name}: z = {decimal_string((after - before) / noise, 3)}"
    return Step((gt if beyond_noise else lt)(z, Rational(196, 100)), evaluation, why)


def _gains(rows: Sequence[tuple[str, ...]], shift: Any) -> Proof:
    """Each stated gain is the rounded one, unless its row is listed as off in the last digit."""
    steps = []
    for name, *numbers in rows:
        before, after, stated = map(Rational, numbers)
        gain = define(f"gain[{name}]", 100 * (after / before - 1), rf"g_{{\text{{{name}}}}}")
        last_digit = Rational(1, 10 ** len(numbers[2].partition(".")[2]))
        tolerance = last_digit if name in OFF_IN_THE_LAST_DIGIT else last_digit / 2
        computed = decimal_string(gain.body, 4)
        why = f"{name}: {numbers[0]} to {numbers[1]} is {computed}%, stated as {numbers[2]}%"
        steps.append(Step(le(magnitude(gain - stated - shift), tolerance), evaluation, why))
    return concluding([], steps, {}, last=len(steps))


def _noise(rows: Sequence[tuple[str, ...]], beyond: Sequence[str], questions: int) -> list[Step]:
    return [
        _z_score(name, Rational(before), Rational(after), name in beyond, questions)
        for name, before, after, _ in rows
    ]


OFF_IN_THE_LAST_DIGIT = ["1.5B GRPO"]
SHIFTED = Mutant("each stated gain is raised by 0.01 points", {"shift": Rational(1, 100)})
FEWER_QUESTIONS = Mutant("the test set is said to have 1,000 questions", {"questions": 1000})
NOISE_IDEA = "Divide each difference in accuracy by its standard error."


@claim(
    "table-7",
    "The stated GSM8K gains agree with their accuracies",
    place="App. H, Table 7",
    says="Five stated gains are the rounded relative gains of their accuracies. The sixth, 2.69% "
    "for 1.5B GRPO, comes out as 2.68%.",
    idea="Recompute each relative gain g.",
    reading=READING + "The accuracies are rounded themselves, which can explain that last digit. "
    "On sampling noise, see table-7/noise.",
    pages=["rollouts"],
    mutants=[SHIFTED],
)
def table_7(shift: Any = 0) -> Proof:
    return _gains(TABLE_7, shift)


@claim(
    "table-7/noise",
    "Three of the six GSM8K gains exceed sampling noise",
    place="Our remark on Table 7",
    says="The gains of 1.5B DAPO, 3B GRPO and 3B GPG exceed sampling noise; those of 1.5B GRPO, "
    "1.5B GPG and 3B DAPO do not.",
    idea=NOISE_IDEA,
    reading=NOISE_READING,
    constant="3 of 6 beyond noise",
    pages=["rollouts"],
    mutants=[FEWER_QUESTIONS],
)
def table_7_noise(questions: int = QUESTIONS) -> Proof:
    steps = _noise(TABLE_7, ["1.5B DAPO", "3B GRPO", "3B GPG"], questions)
    return concluding([], steps, {}, last=len(steps))


@claim(
    "table-8",
    "The stated gains of the two schedules agree with their accuracies",
    place="App. H, Table 8",
    says="Both stated gains are the rounded relative gains of their accuracies.",
    idea="Recompute each relative gain g.",
    reading=READING + "On sampling noise, see table-8/noise.",
    pages=["rollouts"],
    mutants=[SHIFTED],
)
def table_8(shift: Any = 0) -> Proof:
    return _gains(TABLE_8, shift)


@claim(
    "table-8/noise",
    "Both schedules beat plain GRPO beyond noise, but not each other",
    place="Our remark on Table 8",
    says="Each gain exceeds sampling noise. The lead of the warm-up schedule over the full one "
    "does not.",
    idea=NOISE_IDEA,
    reading=NOISE_READING,
    constant="warm-up lead within noise",
    pages=["rollouts"],
    mutants=[FEWER_QUESTIONS],
)
def table_8_noise(questions: int = QUESTIONS) -> Proof:
    steps = _noise(TABLE_8, [name for name, *_ in TABLE_8], questions)
    full, staged = (Rational(row[2]) for row in TABLE_8)
    steps.append(_z_score("warm-up against full", full, staged, False, questions))
    return concluding([], steps, {}, last=len(steps))
