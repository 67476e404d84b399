"""The lists of inequalities in this folder: `statement | ranges and conditions | verdict`."""

import re
from pathlib import Path
from typing import NamedTuple

from proofs_checks import prove
from proofs_checks.prover.questions import read_range


class Entry(NamedTuple):
    statement: str
    domain: dict
    integer: list
    assume: list
    verdict: str

    def problem(self):
        return self.statement, self.domain, self.integer, self.assume

    def answer(self, **budget):
        return prove(
            self.statement, self.domain, integer=self.integer, assume=self.assume, **budget
        )


def _entry(line):
    statement, region, verdict = map(str.strip, line.split("|"))
    entry = Entry(statement, {}, [], [], verdict)
    for word in region.split():
        if word.startswith("whole:"):
            entry.integer.append(word.removeprefix("whole:"))
        elif re.match(r"\w+=.*[,:]", word):
            entry.domain.update([read_range(word)])
        else:
            entry.assume.append(word)
    return entry


def read_list(name):
    lines = Path(__file__).with_name(f"{name}.txt").read_text().splitlines()
    return [_entry(line) for line in lines if not line.startswith("#")]
