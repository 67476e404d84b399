"""All that is needed to write an agent or an environment of your own."""

from ole.core.interfaces import Agent, Environment
from ole.core.problem import Problem
from ole.core.pytrees import pytree, static
from ole.core.settings import Settings
from ole.mdp.problem import Comparison, MdpProblem, Trajectories

__all__ = [
    "Agent",
    "Comparison",
    "Environment",
    "MdpProblem",
    "Problem",
    "Settings",
    "Trajectories",
    "pytree",
    "static",
]
