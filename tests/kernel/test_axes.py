"""A theorem with a premise in words is instantiated only with families on its own axes."""

import pytest

from proofs_checks.authoring import between, by, count, family, index, le, outcome
from proofs_checks.kernel.cited.probability import draw, independence, independent_draws
from proofs_checks.kernel.cited.symbols import N, i, omega, p, x

R, k, twin, other = family("R"), index("k", count("K")), index("l", N), outcome("v")


@pytest.mark.parametrize(
    ("draws", "level", "verdict"),
    [
        (R(i, omega), x, "proved"),
        (2 * R(i, omega) + 1, x, "proved"),
        (R(i, k, omega), family("x")(k), "proved"),
        (R(k, omega), x, "open"),
        (R(twin, omega), x, "open"),
        (R(omega), x, "open"),
        (R(1, omega), x, "open"),
        (R(i, k), x, "open"),
        (R(i, other), x, "open"),
        (R(i, omega, other), x, "open"),
        (R(i, omega), family("L")(other), "open"),
    ],
    ids=str,
)
def test_the_draws_run_over_the_theorems_index(draws, level, verdict, one_step):
    given = [independent_draws(draws, level, p), *between(0, p, 1)]
    source = independence.at({draw: draws, x: level})
    assert one_step(le(0, 1), by(source), given).verdict == verdict
