"""Scores, the next pairs to ask and a risk certificate, from real pairwise comparisons."""

from ole.comparisons.certificate import certify
from ole.comparisons.columns import Columns
from ole.comparisons.plot import plot_ranking
from ole.comparisons.questions import next_pairs
from ole.comparisons.result import Fit
from ole.comparisons.scores import fit

__all__ = ["Columns", "Fit", "certify", "fit", "next_pairs", "plot_ranking"]
