"""Each fast likelihood against its definition, its own derivatives, and the shared BTL one."""

import numpy as np
import pytest
from scipy import sparse, special

from ole.comparisons.likelihoods import BradleyTerry, Davidson, PlackettLuce
from ole.comparisons.tally import Rankings
from ole.inference import btl

SIZE = 6
POINTS = np.random.default_rng(0).normal(0, 2, (SIZE, 3))
ORDERS = np.array([[0, 1, 2, 3], [5, 3, 1, 0], [2, 4, 0, 5]])
COUNTS = np.array([1.0, 3.0, 2.0])
DESIGN = np.random.default_rng(1).normal(size=(3, SIZE))


def assert_is(likelihood, definition):
    """Up to a constant, with the gradient and the Hessian by central differences."""
    assert np.ptp(likelihood(POINTS, True)[0] - definition(POINTS)) < 1e-10
    point, steps = POINTS[:, :1], 1e-5 * np.eye(SIZE)
    slopes = (definition(point + steps) - definition(point - steps)) / 2e-5
    assert likelihood(point, False)[1][:, 0] == pytest.approx(slopes, abs=1e-7)
    hessian = (likelihood(point + steps, False)[1] - likelihood(point - steps, False)[1]) / 2e-5
    contrasts = likelihood.contrasts.toarray()
    assert likelihood.slopes(point) @ contrasts == pytest.approx(slopes, abs=1e-7)
    assert contrasts.T * likelihood.curvatures(point) @ contrasts == pytest.approx(
        hessian, abs=1e-7
    )


@pytest.mark.parametrize("depth", [1, 3])
def test_plackett_luce(depth):
    def definition(points):
        return -sum(
            count * special.log_softmax(points[order[pick:]], axis=0)[0]
            for order, count in zip(ORDERS, COUNTS, strict=True)
            for pick in range(depth)
        )

    assert_is(PlackettLuce(Rankings(ORDERS, COUNTS, depth), SIZE), definition)


def test_rankings_of_two_are_the_shared_likelihood():
    def definition(points):
        return COUNTS @ btl.loss(points[ORDERS[:, 0]] - points[ORDERS[:, 1]], 1)

    assert_is(PlackettLuce(Rankings(ORDERS[:, :2], COUNTS, 1), SIZE), definition)


def test_bradley_terry_is_the_shared_likelihood():
    wins = np.array([1, 0.5, 0])

    def definition(points):
        return btl.loss(DESIGN @ points, wins[:, None], COUNTS[:, None]).sum(axis=0)

    assert_is(BradleyTerry(sparse.csr_array(DESIGN), wins, COUNTS), definition)


def test_davidson_and_its_limit_without_ties():
    outcomes = wins, _, ties = np.array([[1, 0, 0], [0, 2, 1], [0, 1, 1]])
    design = sparse.csr_array(DESIGN[:, :-1])

    def definition(points):
        halves = design @ points[:-1] / 2
        logs = special.log_softmax([halves, -halves, 0 * halves + points[-1]], axis=0)
        return -np.einsum("or,orp->p", outcomes, logs)

    assert_is(Davidson(design, wins + ties / 2, COUNTS, ties), definition)
    values, _ = Davidson(design, wins, COUNTS, 0 * ties)(np.vstack([POINTS[:-1], [-50] * 3]), True)
    assert np.ptp(values - BradleyTerry(design, wins, COUNTS)(POINTS[:-1], True)[0]) < 1e-10
