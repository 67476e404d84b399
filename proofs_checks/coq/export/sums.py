"""Sums at a counterexample, where each has a known number of terms and is written out."""

from collections.abc import Mapping

import sympy as sp

from proofs_checks.coq.export.statements import Series
from proofs_checks.coq.export.terms import ZERO, Term, number, total
from proofs_checks.coq.toolchain import Untranslatable
from proofs_checks.kernel.intervals import enclose


def last_index(series: Series, point: Mapping[str, sp.Rational]) -> int:
    box = {x: (point[x.name],) * 2 for x in series.last.free_symbols}
    low, high = enclose(series.last, box)
    if not high - low < 1:
        raise Untranslatable("the end of a sum could not be evaluated at the witness")
    return round(float(low + high) / 2)


def written_out(body: Term, index: Term, places: range) -> Term:
    """As the prelude's `halves` adds them, so that a long sum is a shallow term."""
    if len(places) <= 1:
        return body.replaced({index: number(places[0])}) if places else ZERO
    half = len(places) // 2
    parts = places[:half], places[half : 2 * half], places[2 * half :]
    return total([written_out(body, index, part) for part in parts if part])
