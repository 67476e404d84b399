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
        "Law",
        r"\blaws?\b",
        "a probability distribution. E is the mean, or expectation, and Pr a probability.",
    ),
    Word(
        "Õ",
        "Õ",
        "at most a constant times this, and times some power of a logarithm.",
    ),
    Word(
        "liminf",
        "liminf",
        "the largest c such that the quantity, for large T, stays above every number below c.",
    ),
    Word(
        "Lipschitz",
        "Lipschitz",
        "a function is L-Lipschitz if it changes by at most L times the change in its argument.",
    ),
    Word(
        "Cauchy–Schwarz inequality",
        "Cauchy–Schwarz",
        "(Σ a·b)² ≤ (Σ a²)·(Σ b²).",
    ),
    Word(
        "Markov's inequality",
        "Markov's",
        "a quantity that is never negative reaches c with probability at most its mean over c.",
    ),
    Word(
        "Total variation",
        "total variation",
        "the largest difference between the probabilities that two laws give one event.",
    ),
    Word(
        "Entropy",
        "entropy(?<!metric entropy)",
        "the mean of −ln P under a law P. For a coin, H(p) = −p·ln p − (1 − p)·ln(1 − p).",
    ),
    Word(
        "Covering number",
        "covering|metric entropy|a cover at",
        "the least number of functions such that every member of a class is within ε of one of "
        "them. They are a cover, and the number's logarithm is the metric entropy.",
    ),
    Word(
        "Arm",
        r"\barms?\b",
        "one of the options. Its reward is an unknown number, and its gap Δ is the best reward "
        "less its own.",
    ),
    Word(
        "BTL",
        r"BTL|\blogits?\b|\blink\b|win rates?",
        "the Bradley–Terry–Luce model of a comparison. The logit z is the first side's reward "
        "less the second's. The first wins with probability σ(z) = 1/(1 + exp(−z)): that is its "
        "win rate, and σ is the link. The BTL loss is minus the logarithm of the outcomes' "
        "probability.",
    ),
    Word(
        "Softplus",
        "softplus",
        "ln(1 + exp(z)), whose slope is σ(z). Winning with the logit z has the loss softplus(−z).",
    ),
    Word("Opponent", "opponent", "the arm with which the played arm is compared."),
    Word(
        "Instance",
        r"\binstances?\b",
        "one choice of the unknown rewards.",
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
        "the best reward less that of the choice, summed over T rounds; T is the horizon. "
        "Bayesian regret also averages over the truth.",
    ),
    Word(
        "Uniformly good",
        "uniformly good",
        "a learner is so if, whatever the win rates, its expected pulls of each worse arm grow "
        "more slowly than every positive power of T.",
    ),
    Word(
        "Prior, posterior",
        r"\bprior\b|posterior",
        "the laws of the unknown parameter θ before and after the data.",
    ),
    Word(
        "Likelihood",
        "likelihood",
        "the probability of the data under one guess at the truth. A likelihood ratio divides "
        "that of one guess by that of another.",
    ),
    Word(
        "KL divergence",
        r"\bKL|\bkl\b|divergence",
        "the Kullback–Leibler divergence of a distribution P from another, Q, is the mean under P "
        "of ln(P/Q). It is never negative. For two coins that show heads with the probabilities p "
        "and q, it is written kl(p ‖ q).",
    ),
    Word(
        "Information",
        "information",
        "what a comparison is expected to teach about θ. It is the KL divergence of the outcome's "
        "law given θ from its law on average, itself averaged over the posterior.",
    ),
    Word(
        "Pinsker's inequality",
        "Pinsker",
        "if two distributions give an event the probabilities p and q, their KL divergence is at "
        "least 2(p − q)².",
    ),
    Word(
        "Change of measure",
        "change of measure|changes the measure",
        "if W is the likelihood ratio of another law to this one, then the mean of X·W under this "
        "law is the mean of X under the other.",
    ),
    Word(
        "Hoeffding's inequality",
        "Hoeffding's inequality",
        "the mean of n independent values in [0, 1] exceeds its expectation by ε with probability "
        "at most exp(−2nε²).",
    ),
    Word(
        "Hoeffding's lemma",
        "Hoeffding's lemma",
        "if X has the mean 0 and lies in an interval of length 1, then E exp(uX) ≤ exp(u²/8) for "
        "every u.",
    ),
    Word(
        "Sub-Gaussian",
        "sub-Gaussian",
        "X is so, with the variance proxy v, if E exp(uX) ≤ exp(v·u²/2) for every u.",
    ),
    Word(
        "Hellinger distance",
        "Hellinger",
        "between two laws P and Q, its square is 1 − Σ √(P·Q).",
    ),
    Word(
        "Martingale",
        "martingale",
        "a process whose next value, given the past, has the present one as its mean. For a "
        "supermartingale, that mean may be lower. One that is positive and starts at 1 ever "
        "reaches c with probability at most 1/c.",
    ),
    Word(
        "Particle",
        "particle|ensemble",
        "one guess at the unknown parameter θ. An ensemble is N of them, and stands for the "
        "posterior.",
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
        "Preconditioned",
        "precondition",
        "a step is so if its gradient is first multiplied by a matrix, which evens out the loss's "
        "curvature.",
    ),
    Word(
        "Ridge",
        r"\bridge\b",
        "the weight λ of a term in the loss that grows with the squared length of θ, and so draws "
        "θ towards 0.",
    ),
    Word(
        "Index",
        r"\bindex\b",
        "the score by which arms are ranked. In eq. 4.1 it is the mean of an arm's value over the "
        "particles, plus κ times their standard deviation. The larger κ, the more optimistic.",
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
        "Confidence set",
        "confidence (set|ellipsoid)",
        "the members of a class that fit the data so far nearly as well as the best does. Its "
        "width at a point is the most by which two of them differ there.",
    ),
    Word(
        "Eluder dimension",
        "eluder",
        "at a scale ε, the length of the longest sequence of points such that, at each, two "
        "functions of the class differ by more than ε, though by at most ε before. The paper "
        "takes the earlier points one by one; Russo and Van Roy take the root of the sum of the "
        "squared differences.",
    ),
    Word(
        "Policy",
        r"\bpolic(y|ies)\b",
        "the probability of each choice, in each context or state.",
    ),
    Word(
        "KL penalty",
        r"KL penalty|KL\(π",
        "a policy π has as its value its mean reward, less its KL divergence from a fixed policy "
        "π₀ over a number η > 0. Its shortfall is the largest value less its own, and regret then "
        "sums the shortfalls.",
    ),
    Word("Softmax", "softmax", "the policy π ∝ π₀·exp(η·score), where ∝ means “in proportion to”."),
    Word(
        "MDP",
        r"\bMDPs?\b",
        "a Markov decision process. Each action earns a reward and moves the state at random. An "
        "episode is one run through it, and a trajectory the states and actions of that run.",
    ),
    Word(
        "O-TDLE, O-DQLE",
        "O-TDLE|O-DQLE",
        "the paper's forms of OLE for MDPs, with episodes of H steps and with a discount γ.",
    ),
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
