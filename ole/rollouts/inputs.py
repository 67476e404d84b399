"""Checking a trainer's arrays, and listing the comparisons that they allow."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from theory.errors import InputError, require

MAX_FEATURES = 4096
MAX_ROLLOUTS = 100_000
MAX_PAIRS = 250_000
MAX_MAGNITUDE = 1e50
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


def read_batch(
    features: ArrayLike, rewards: ArrayLike, groups: ArrayLike
) -> tuple[Floats, Floats, Indices]:
    """Features and rewards as finite floats, and groups numbered from 0."""
    table = _array(features, "features", "(rollouts, features)", 2, "biuf")
    values = _array(rewards, "rewards", "(rollouts,)", 1, "biuf")
    labels = _array(groups, "groups", "(rollouts,)", 1, "biufUSO")
    require(
        len(table) == len(values) == len(labels),
        f"there are {len(table)} rows of features, {len(values)} rewards and {len(labels)} "
        "group ids; each rollout needs one of each",
    )
    require(
        table.shape[1] <= MAX_FEATURES,
        f"there are {table.shape[1]:,} features; project them down to at most {MAX_FEATURES:,}",
    )
    if labels.dtype.kind == "O":
        require(
            all(isinstance(x, str) for x in labels)
            or all(isinstance(x, int | np.integer) for x in labels),
            "group ids must be all integers or all strings",
        )
    if labels.dtype.kind == "f":
        _finite(labels, "groups")
    numbered = np.unique(labels, return_inverse=True)[1]
    return _finite(table, "features"), _finite(values, "rewards"), numbered


def sibling_pairs(groups: Indices) -> tuple[Indices, Indices]:
    """Every unordered pair of rollouts that share a group."""
    sizes = np.bincount(groups)
    count = int((sizes * (sizes - 1) // 2).sum())
    require(
        count > 0,
        "every group has one rollout, so nothing can be compared; "
        "give rollouts of the same prompt the same group id",
    )
    require(
        count <= MAX_PAIRS,
        f"the groups hold {count:,} pairs of rollouts and the limit is {MAX_PAIRS:,}; "
        "pass fewer or smaller groups",
    )
    order = np.argsort(groups, kind="stable")
    ordered = groups[order]
    starts = {gap: np.flatnonzero(ordered[gap:] == ordered[:-gap]) for gap in range(1, sizes.max())}
    first = np.concatenate(list(starts.values()))
    second = np.concatenate([start + gap for gap, start in starts.items()])
    return order[first], order[second]


def _array(given: ArrayLike, name: str, shape: str, dimensions: int, kinds: str) -> NDArray:
    require(not np.ma.is_masked(given), f"{name} has masked values; leave those rollouts out")
    try:
        array = np.asarray(given)
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            f"{name} must be a rectangular array (for a PyTorch tensor of features or rewards, "
            f"pass tensor.detach().float().cpu()): {error}"
        ) from None
    require(array.size > 0, f"{name} is empty")
    require(array.ndim == dimensions, f"{name} must have shape {shape}, not {array.shape}")
    require(array.dtype.kind in kinds, f"{name} cannot hold values of type {array.dtype}")
    require(
        len(array) <= MAX_ROLLOUTS,
        f"there are {len(array):,} rollouts and the limit is {MAX_ROLLOUTS:,}",
    )
    return array


def _finite(given: NDArray, name: str) -> Floats:
    array = given.astype(np.float64)
    usable = np.abs(array) <= MAX_MAGNITUDE
    if not usable.all():
        place = np.argwhere(~usable)[0]
        raise InputError(
            f"{name}{place.tolist()} is {array[tuple(place)]}; "
            f"every value must be finite and at most {MAX_MAGNITUDE:g} in size"
        )
    return array
