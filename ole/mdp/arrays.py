"""Check a user's arrays. Every message names the state and the action at fault."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from ole.core.settings import unknown
from ole.io.archives import UnreadableArchive, read_arrays
from theory.errors import InputError

MAX_STATES = 500
MAX_PAIRS = 4000
MAX_FEATURES = 1000
MAX_FILE_BYTES = 2**26
TOLERANCE = 1e-5  # of a sum of probabilities; wide enough for single precision
AXES = {
    "transitions": ("state", "action", "next state"),
    "rewards": ("state", "action"),
    "initial": ("state",),
    "features": ("state", "action", "feature"),
}


def check_size(states: int, actions: int) -> None:
    if states > MAX_STATES or states * actions > MAX_PAIRS:
        raise InputError(
            f"{states:,} states with {actions:,} actions are past the limits of {MAX_STATES} "
            f"states and {MAX_PAIRS:,} state-action pairs"
        )


def _place(name: str, index: Sequence[int]) -> str:
    where = ", ".join(f"{axis} {number}" for axis, number in zip(AXES[name], index, strict=False))
    return f"{name} at {where}" if where else name


def _entries(name: str, value: Any, index: tuple[int, ...]) -> Sequence[Any]:
    value = np.asarray(value) if hasattr(value, "__array__") else value
    if not (isinstance(value, list | tuple) or getattr(value, "shape", False)) or not len(value):
        shown = value.tolist() if isinstance(value, np.ndarray) else value
        raise InputError(
            f"{_place(name, index)} must list one entry for each {AXES[name][len(index)]}, not "
            f"{shown!r:.40}; the layout is {name}[{']['.join(AXES[name])}]"
        )
    return value


def _first_length(name: str, value: Any, axis: int) -> int:
    for depth in range(axis):
        value = _entries(name, value, (0,) * depth)[0]
    return len(_entries(name, value, (0,) * axis))


def _numbers(name: str, value: Any, shape: tuple[int, ...], index: tuple[int, ...] = ()) -> Any:
    if len(index) == len(shape):
        value = np.asarray(value).tolist() if hasattr(value, "__array__") else value
        if not isinstance(value, int | float | Fraction) or value > 1e300 or value < -1e300:
            raise InputError(f"{_place(name, index)} must be one finite number, not {value!r:.40}")
        return float(value)
    entries, wanted = _entries(name, value, index), shape[len(index)]
    if len(entries) != wanted:
        raise InputError(
            f"{_place(name, index)} has length {len(entries)}, but must have {wanted}: one entry "
            f"for each {AXES[name][len(index)]}, in the layout {name}[{']['.join(AXES[name])}]"
        )
    fits = isinstance(entries, np.ndarray) and entries.shape == shape[len(index) :]
    if fits and np.asarray(entries).dtype.kind in "biuf":
        return np.asarray(entries, float)
    return [_numbers(name, entry, shape, (*index, i)) for i, entry in enumerate(entries)]


def _within(name: str, value: Any, shape: tuple[int, ...], low: float, high: float) -> np.ndarray:
    array = np.array(_numbers(name, value, shape))
    slack = 1e-9  # for values such as 1 − 0.9 − 0.1
    for index in np.argwhere(~((array >= low - slack) & (array <= high + slack)))[:1]:
        raise InputError(
            f"{_place(name, index)} is {array[tuple(index)]:.10g}, outside [{low:g}, {high:g}]"
        )
    return array.clip(low, high)


def _distributions(name: str, value: Any, shape: tuple[int, ...]) -> np.ndarray:
    array = _within(name, value, shape, 0, 1)
    totals = array.sum(axis=-1, keepdims=True)
    for index in np.argwhere(np.abs(totals - 1) > TOLERANCE)[:1]:
        raise InputError(
            f"the probabilities in {_place(name, index[:-1])} add to "
            f"{totals[tuple(index)]:.7g}, not 1"
        )
    return array / totals


def checked_model(transitions: Any, rewards: Any, initial: Any) -> tuple[np.ndarray, ...]:
    """The three as arrays of a valid MDP. With no initial distribution, runs start in state 0."""
    states, actions = (_first_length("transitions", transitions, axis) for axis in range(2))
    check_size(states, actions)
    return (
        _distributions("transitions", transitions, (states, actions, states)),
        _within("rewards", rewards, (states, actions), 0, 1),
        np.eye(states)[0] if initial is None else _distributions("initial", initial, (states,)),
    )


def checked_features(features: Any, states: int, actions: int) -> np.ndarray:
    dimension = _first_length("features", features, 2)
    if dimension > MAX_FEATURES:
        raise InputError(f"{dimension:,} features are past the limit of {MAX_FEATURES:,}")
    return _within("features", features, (states, actions, dimension), -100, 100)


def read_archive(path: Path) -> dict[str, np.ndarray]:
    """The arrays in a file written by `numpy.savez`."""
    try:
        arrays = read_arrays(path, max_bytes=MAX_FILE_BYTES)
    except UnreadableArchive:
        raise InputError(
            f"{path} is not an archive of numeric arrays; write it with "
            "numpy.savez(FILE, transitions=..., rewards=...)"
        ) from None
    for name in arrays:
        if name not in AXES:
            raise unknown("array", name, AXES, str(path))
    return arrays
