"""All that a proof may take on trust: theorems as books state them, and marked assumptions."""

from proofs_checks.kernel.cited import (
    bandits,
    information,
    probability,
    widths,
)
from proofs_checks.kernel.statements import Theorem

CITED = tuple(
    value
    for module in (probability, information, bandits, widths)
    for value in vars(module).values()
    if isinstance(value, Theorem)
)
