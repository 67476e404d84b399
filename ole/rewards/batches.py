"""The pairs of a pool that are most worth labelling together."""

import numpy as np

from ole.inference import gaussian
from ole.rewards.votes import distinct

SHORTLIST = 8_192
OWED, FREE, REPEATED, TAKEN = range(4)  # the turns in which rows are chosen


def choose_batch(means: np.ndarray, factor: np.ndarray, count: int) -> list[int]:
    """Each row lowers the pool's expected log-loss most, once those before it are labelled.

    The logits have these `means`, and the covariance `factor` @ `factor`.T. To second order a
    label is a Gaussian reading of its logit, which narrows the others whichever way it falls, and
    a pair's excess loss is half its variance times its precision (Cohn, 1996). The information of
    Lemma D.3 would favour odd pairs, whose labels say little of the rest.
    """
    turns = _turns(factor, count)
    if factor.shape[1] > len(factor):
        factor = np.transpose(np.linalg.qr(factor.T, mode="r"))
    factor = factor.astype(np.float32)
    variances = np.einsum("ij,ij->i", factor, factor, dtype=float)
    precisions = gaussian.expected_curvature(means, variances)
    stakes = (factor.T * np.float32(precisions)) @ factor
    reaches = np.einsum("ij,ij->i", factor @ stakes, factor, dtype=float)

    def gains() -> np.ndarray:
        return precisions * reaches / (1 + precisions * variances)

    rows = np.sort(np.lexsort((-gains(), turns))[: max(SHORTLIST, 2 * count)])
    factor, precisions, reaches, variances = (
        x[rows] for x in (factor, precisions, reaches, variances)
    )
    turns, covariance = turns[rows], np.eye(len(stakes), dtype=np.float32)
    chosen = []
    for _ in range(count):
        best = np.where(turns == turns.min(), gains(), -np.inf).argmax()
        chosen.append(int(rows[best]))
        turns[best] = TAKEN
        weight = precisions[best] / (1 + precisions[best] * variances[best])
        narrowing = covariance @ factor[best] * np.float32(weight**0.5)
        shared, at_stake = factor @ narrowing, stakes @ narrowing
        reaches += shared * (
            shared * (narrowing @ at_stake) - 2 * (factor @ (covariance @ at_stake))
        )
        variances = np.maximum(variances - shared**2, 0)
        covariance -= np.outer(narrowing, narrowing)
    return chosen


def _turns(factor: np.ndarray, count: int) -> np.ndarray:
    """A pair that fills much of the pool, in either order, is owed as much of the batch.

    No linear reward is exactly right, and only a pair's own votes correct the error on it. Its
    further rows wait until all others are taken.
    """
    directions = np.random.default_rng(0).standard_normal((factor.shape[1], 4), np.float32)
    pairs = distinct(factor @ directions)[1]
    sizes, order = np.bincount(pairs), np.argsort(pairs, kind="stable")
    earlier = np.empty_like(pairs)
    earlier[order] = np.arange(len(pairs)) - (np.cumsum(sizes) - sizes)[pairs[order]]
    is_owed = earlier < (sizes * count // len(pairs))[pairs]
    return np.select([is_owed, earlier == 0], [OWED, FREE], REPEATED)
