"""The words that the claims use, each with its meaning. A page lists those that it needs."""

import re
from typing import NamedTuple


class Word(NamedTuple):
    name: str
    spelled: str  # a regular expression
    meaning: str


# A meaning uses only words that stand above it.
WORDS = [
    Word(
        "Arm",
        r"\barms?\b",
        "one of the options. Its reward is an unknown number, and its gap Δ is the best reward "
        "less its own.",
    ),
    Word(
        "BTL",
        r"BTL|\blogits?\b|\blink\b|win rates?",
        "the Bradley–Terry–Luce model of a comparison. The logit z is the first side's reward less "
        "the second's. The first wins with probability σ(z) = 1/(1 + exp(−z)): that is its win "
        "rate, and σ is the link.",
    ),
    Word(
        "Softplus",
        "softplus",
        "ln(1 + exp(z)), whose slope is σ(z). Winning with the logit z has the loss softplus(−z).",
    ),
    Word("Baseline", "baseline", "a fixed arm, with which each round's chosen arm is compared."),
    Word(
        "Learner",
        r"\blearners?\b|\bpulls\b",
        "any rule that picks each round's arm from the past, perhaps at random. To pick an arm is "
        "to pull it.",
    ),
    Word("Context", r"\bcontexts?\b", "what is shown before a round's choice, such as a prompt."),
    Word(
        "Regret",
        "regret",
        "the best reward less that of the choice, summed over T rounds. Bayesian regret also "
        "averages over the truth.",
    ),
    Word(
        "Uniformly good",
        "uniformly good",
        "of a learner: whatever the win rates, its expected pulls of each worse arm grow more "
        "slowly than every positive power of T.",
    ),
    Word(
        "Prior, posterior",
        r"\bprior\b|posterior",
        "the laws of the unknown parameter θ before and after the data.",
    ),
    Word(
        "KL divergence",
        r"\bKL|\bkl\b|divergence",
        "of a law P from a law Q: the mean under P of ln(P/Q). It is never negative. For two coins "
        "that show heads with the probabilities p and q, it is written kl(p ‖ q).",
    ),
    Word(
        "Information",
        "information",
        "of a comparison: the KL divergence of its outcome's law given θ from its law on average, "
        "itself averaged over the posterior. It is what the outcome is expected to teach about θ.",
    ),
    Word(
        "Pinsker's inequality",
        "Pinsker",
        "if two laws give an event the probabilities p and q, their KL divergence is at least "
        "2(p − q)².",
    ),
    Word(
        "Change of measure",
        "change of measure|likelihood ratio",
        "the likelihood ratio W is the chance of the data on another instance over their chance on "
        "this one. The mean of X·W here is then the mean of X there.",
    ),
    Word(
        "Hoeffding's inequality",
        "Hoeffding's inequality",
        "the mean of n independent values in [0, 1] exceeds its expectation by ε with probability "
        "at most exp(−2nε²).",
    ),
    Word(
        "Martingale",
        "martingale",
        "a process whose next value, given the past, has the present one as its mean. For a "
        "supermartingale, that mean may be lower.",
    ),
    Word(
        "Particle",
        "particle|ensemble",
        "one guess at θ. An ensemble is N of them, and stands for the posterior.",
    ),
    Word(
        "Smoothed KL",
        "smoothed",
        "the KL divergence of the ensemble from the prior, once Gaussian noise of the deviation h "
        "is added to both. Without that noise it is infinite.",
    ),
    Word(
        "Langevin step",
        r"Langevin|\bdrift",
        "a step down the loss's gradient, called the drift, followed by noise.",
    ),
    Word(
        "Index",
        r"\bindex\b",
        "an arm's mean over the particles, plus κ times their standard deviation (eq. 4.1). The "
        "larger κ, the more optimistic.",
    ),
    Word(
        "OLE",
        r"\bOLE\b|ole-proved",
        "the paper's Optimistic Langevin Ensemble. It plays the arm of largest index, and moves "
        "its particles by Langevin steps. `ole-proved` names the settings of it that we analyse.",
    ),
    Word("Balanced signs", "balanced signs", "+1 for half of the particles, and −1 for the rest."),
    Word(
        "UCB",
        r"\bUCB\b|upper confidence bound",
        "an upper confidence bound: a number that very probably lies above an arm's true value. "
        "Also the learner that plays the largest.",
    ),
    Word(
        "Eluder dimension",
        "eluder",
        "of a class of functions: the length of the longest sequence of points such that, at each, "
        "two functions differ that nearly agree on all before it.",
    ),
    Word(
        "Policy",
        r"\bpolic(y|ies)\b",
        "the probability of each choice, in each context or state.",
    ),
    Word("Softmax", "softmax", "the policy whose probabilities grow as exp(η·score)."),
    Word(
        "PAC-Bayes",
        "PAC-Bayes",
        "a bound on a posterior's risk, its mean loss on new data, by its loss on the sample and "
        "its KL divergence from the prior.",
    ),
    Word(
        "LoRA",
        "LoRA",
        "low-rank adaptation: a frozen matrix of weights, plus a trained one of small rank.",
    ),
]


def words_in(text: str) -> list[Word]:
    """Those that the text uses, and those that their meanings use."""
    found = []
    for word in reversed(WORDS):
        if re.search(word.spelled, text, re.IGNORECASE):
            found.append(word)
            text += f" {word.meaning}"
    return found[::-1]
