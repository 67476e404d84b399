"""All that a proof may take on trust: theorems as books state them, and marked assumptions."""

from proofs_checks.kernel.cited import (
    bandits,
    gaussian_tail,
    information,
    ole_run,
    probability,
    widths,
)
from proofs_checks.kernel.statements import Theorem

CITED = tuple(
    value
    for module in (probability, gaussian_tail, information, bandits, ole_run, widths)
    for value in vars(module).values()
    if isinstance(value, Theorem)
)
