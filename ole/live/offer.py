"""What a learner may choose among in one round."""

from typing import NamedTuple

import numpy as np


class Offer(NamedTuple):
    available: np.ndarray  # the arms' numbers, in order
    rows: np.ndarray | None  # the features of every arm, available or not
