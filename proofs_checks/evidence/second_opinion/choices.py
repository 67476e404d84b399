"""Where instances come from: Hypothesis generates their choices, and shrinks those that object."""

import contextlib
import random
import struct
import tempfile
from collections.abc import Callable, Sequence
from typing import TypeVar

Option = TypeVar("Option")
GRID, SHRINKS = 1000, 300


class Choices:
    """Reads a tape of whole numbers up to GRID, which `more` extends. The least picks the first
    option, so a smaller tape is a plainer instance."""

    def __init__(self, tape: list[int], more: Callable[[], int]) -> None:
        self.tape, self.more, self._read = tape, more, 0

    @classmethod
    def seeded(cls, seed: object, tape: Sequence[int] = ()) -> "Choices":
        rng = random.Random(str(seed))
        return cls(list(tape), lambda: rng.randint(0, GRID))

    def randint(self, low: int, high: int) -> int:
        if self._read == len(self.tape):
            self.tape.append(self.more())
        self._read += 1
        return low + self.tape[self._read - 1] * (high - low + 1) // (GRID + 1)

    def random(self) -> float:
        return self.randint(0, GRID) / (GRID + 1)

    def choice(self, options: Sequence[Option]) -> Option:
        return options[self.randint(0, len(options) - 1)]

    def rest(self) -> "Choices":
        """Another reader of the same tape, from here on."""
        reader = Choices(self.tape, self.more)
        reader._read = self._read
        return reader


class _Objected(Exception):
    pass


class _Enough(BaseException):
    """Not an Exception, so that Hypothesis stops at once."""


def plainest_objection(
    attempt: Callable[[Choices], str | None], exhausted: Callable[[], bool], tries: int, seed: int
) -> str | None:
    """What `attempt` objects on the smallest tape that makes it object, if any does."""
    import hypothesis
    from hypothesis import strategies

    # A tape is one draw. Given many, Hypothesis spends five tries in six on near copies.
    pilot = Choices.seeded(seed)
    on_pilot = attempt(pilot)
    size, shrinks = 2 * len(pilot.tape), iter(range(SHRINKS))
    found: list[tuple[list[int], str]] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=tries,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategies.binary(min_size=size, max_size=size))
    def test(drawn: bytes) -> None:
        tape = [entry % (GRID + 1) for (entry,) in struct.iter_unpack(">H", drawn)]
        choices = Choices.seeded(drawn, tape)
        if objection := attempt(choices):
            found.append((choices.tape, objection))
            raise _Objected
        if next(shrinks, None) is None if found else exhausted():
            raise _Enough

    # Hypothesis would otherwise leave a cache in the user's working folder.
    with tempfile.TemporaryDirectory() as scratch:
        hypothesis.configuration.set_hypothesis_home_dir(scratch)
        try:
            with contextlib.suppress(_Objected, _Enough):
                test()
        finally:
            hypothesis.configuration.set_hypothesis_home_dir(None)
    return min(found)[1] if found else on_pilot
