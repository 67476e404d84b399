"""The regret claim: no learner has a gap-free logarithmic rate."""

from dataclasses import replace

from proofs_checks.authoring import (
    Trial,
    claim,
)
from proofs_checks.evidence import simulations
from proofs_checks.kernel.cited.symbols import (
    T,
)
from proofs_checks.kernel.claims import CoqProof, CoqRefutation

BANDIT_REPAIRS = [
    "theorem-5.1/ole",
    "theorem-5.1/ole-gap-free",
    "theorem-5.1/linear",
    "theorem-5.1/linear-gap",
    "theorem-5.1/linear-penalised",
    "theorem-5.1/penalised",
    "theorem-5.1/eluder",
    "theorem-5.1/gap-free",
    "theorem-5.1/gap-dependent",
]


KIND_READING = (
    "We allow any constant, any further power of ln T on every term, and any bounds v and ς on the "
    "two noises. The witness lets the ensemble and the batch grow, as the sentence after Corollary "
    "5.3 and App. F.2 do, and only then does every learner fail. With sizes fixed, as in App. G.1, "
    "the bound's own further terms are of order √T. A batch is drawn from past comparisons, of "
    "which there is one a round (Section 2.1, App. G.1). If each round brought a whole batch of "
    "new ones, this witness would not apply."
)
UNIFORM_READING = KIND_READING + (
    " The bound fails only if it is read as uniform over instances, as Remark 5.2 reads it."
)
TWO_WORLDS = [
    (
        "Take the rewards ½ ± θ/2, in the two worlds θ = ±1/√T. Their logits differ by at most "
        "2/√T, so one comparison of any pair tells little.",
        "kl ≤ (2/√T)²/8 = 1/(2T)",
        "kl_from_above",
    ),
    (
        "The divergences of the rounds add up, whatever the learner does.",
        "KL of the whole history ≤ T·1/(2T) = ½",
        "chain_rule",
    ),
    (
        "By Pinsker's inequality, no statistic Z in [0, 1] tells the worlds far apart.",
        "E₊ Z − E₋ Z ≤ ½",
        "indistinguishable",
    ),
    (
        "Let n be the plays of the first arm. It is the best in one world, and the worst in the "
        "other.",
        "Regret₊ = (T − n)/√T, Regret₋ = n/√T",
        "two_arm_regret",
    ),
    (
        "Take for Z the indicator of n ≥ T/2, and then n/T itself.",
        "Pr₊(Regret ≥ √T/2) + Pr₋(Regret ≥ √T/2) ≥ ½, E₊ Regret + E₋ Regret ≥ √T/2",
        "root_regret",
    ),
]
BELOW_THE_ROOT = (
    "Every power of ln T is below √T in the end.",
    "C·(1 + ln T)ᵏ·(a·ln T + b) < c·√T for all large T",
    "polylog_below_root",
)
UNACHIEVABLE = [
    *TWO_WORLDS,
    (
        "So in one world, a bound below √T/2 fails too often for any δ < 1/4.",
        "Pr(Regret ≥ √T/2) ≥ 1/4 > δ",
        "not_achievable",
    ),
    BELOW_THE_ROOT,
]
IN_THE_SETTING = [
    (
        "The class meets Assumptions 2.1 to 2.3: for θ in [−1, 1] the rewards lie in [0, 1], and "
        "they are Lipschitz.",
        "|r(θ, y) − r(θ′, y)| = |θ − θ′|/2",
        "two_arms_meet_assumptions",
    ),
    (
        "That difference is the same for both actions, so one query settles the other.",
        "d_eluder ≤ 1 at every scale",
        "two_arms_eluder",
    ),
]
SMALL_TERMS = (
    "With step 1/T, T particles, and a batch of t in round t, the three approximation terms are of "
    "order ln T at most.",
    "A ≤ 2 + |v| + 4ς²·ln T",
    "growing_approximation",
)


@claim(
    "theorem-5.1/lower-bound",
    "Every learner has regret of order √T on one of two instances",
    place="Section 5, against Theorem 5.1",
    says="Take two arms whose rewards differ by 1/√T. For every learner that sees one comparison a "
    "round, regret reaches √T/2 with probability at least 1/4 for one of the two signs, and its "
    "expectation, averaged over the signs, is at least √T/4.",
    idea="T comparisons at that gap carry at most half a nat about the sign. So the learner acts "
    "much alike in the two worlds, and what is right in one is wrong in the other.",
    constant="E Regret ≥ √T/4",
    trials=[Trial("simulation", simulations.hard_family_growth)],
)
def root_lower_bound() -> CoqProof:
    return CoqProof(TWO_WORLDS)


BANDIT = (
    "The rewards are ½ ± θ/2 for θ in [−1, 1], and θ* = ±1/√T. As in section 2.1, the learner sees "
    "one comparison a round. "
)
FIX = (
    "State a gap-free bound of order √T, a logarithmic bound that depends on the gaps, or a "
    "logarithmic bound for reward less a KL penalty."
)


GROWING = "The step is 1/T, there are T particles, and the batch of round t has size t."


@claim(
    "theorem-5.1",
    "OLE has regret of order d·log T, plus approximation terms",
    place="Section 5, Theorem 5.1; restated as eq. E.1",
    says="With probability 1 − δ, OLE's regret is at most a constant times d_eluder·ln T, plus the "
    "sum A of the discretisation, ensemble and gradient terms, with constants that do not depend "
    "on the instance.",
    idea="With step 1/T, T particles, and batches of all the data so far, the three approximation "
    "terms stay small. Yet at gap 1/√T every learner has regret √T/2 with probability 1/4. The "
    "paper's own proof ends at √(dT)·log T, not at d·log T.",
    reading=KIND_READING
    + " If the constants may depend on the instance, or the ensemble must stay "
    "small, the theorem still fails: see theorem-5.1/fixed-ensemble.",
    fix=FIX,
    covers=["eq-5.1", "eq-E.1"],
    uses=[
        "eq-E.5",
        "eq-E.7",
        "eq-E.12",
        "eq-E.14",
        "eq-E.15",
        "eq-E.16",
        "prop-E.4",
        "section-E.2/root-bound",
    ],
    repairs=BANDIT_REPAIRS,
    trials=[Trial("simulation", simulations.logarithmic_growth)],
)
def main_theorem() -> CoqRefutation:
    return CoqRefutation([*IN_THE_SETTING, SMALL_TERMS, *UNACHIEVABLE], BANDIT + GROWING, T)


@claim(
    "remark-5.2",
    "The logarithmic rate is uniform over all instances",
    place="Section 5, Remark 5.2; repeated in App. B and Remark I.1",
    says="The leading term d_eluder·log T is a guarantee over all instances that meet the "
    "assumptions, and exposes no gap.",
    idea="A uniform bound must cover the gap 1/√T, where every learner has regret of order √T. The "
    "single-action regret does not escape this: the lower bound is for that very regret.",
    reading=KIND_READING,
    fix=FIX,
    uses=["theorem-5.1", "lemma-D.3", "lemma-D.7"],
    repairs=[*BANDIT_REPAIRS, "theorem-5.1/lower-bound"],
)
def uniformity() -> CoqRefutation:
    return main_theorem.build()


@claim(
    "cor-5.3",
    "With bounded schedule sums, regret is of order d·log T",
    place="Section 5, Corollary 5.3",
    says="If the three schedule sums stay bounded, regret is Õ(d_eluder·log T).",
    idea="With step 1/T, and T particles and samples a batch, all three sums are bounded, and "
    "regret is still of order √T. That lower bound is for every learner, so it also covers the "
    "idealised limit of vanishing steps and infinite ensembles and batches, in the paragraph "
    "before the corollary.",
    reading=UNIFORM_READING + " The paper asks only that the sums be Õ(1), which allows more.",
    fix=FIX,
    covers=["eq-5.2", "section-5/idealised-limit"],
    uses=["theorem-5.1"],
    repairs=BANDIT_REPAIRS,
)
def corollary() -> CoqRefutation:
    bounded = (
        "With step 1/T, and T particles and samples, the three sums are constant.",
        "Σηₜ = 1, Σv²/Nₜ = v², Σς²/Bₜ = ς²",
        "constant_sums",
    )
    sizes = (
        "There are T particles, and each batch has T draws, with replacement: no batches within "
        "the data have a bounded sum."
    )
    return CoqRefutation([*IN_THE_SETTING, bounded, *UNACHIEVABLE], BANDIT + sizes, T)


AS_A_BANDIT = (
    "With one state, comparisons follow the two arms' rewards, and each gap in value is a fixed "
    "multiple of theirs. So this is their bandit.",
    "Regret in the MDP = k·Regret in the bandit, for some k ≥ 1",
    "same_as_bandit",
)
ONE_STATE = (
    "The MDP has one state and two actions, with rewards ½ ± θ/2 and θ* = ±1/√T. Its action "
    "values are the rewards plus a constant, so Assumption 6.1 holds. Line 9 of Algorithm 5 is "
    "read with the pseudo-reward, as section 6.2 says. The agent sees one comparison of single "
    "actions for each "
)


@claim(
    "theorem-6.2",
    "O-TDLE has regret of order H²·d·log T",
    place="Section 6.3, Theorem 6.2",
    says="With high probability, O-TDLE's regret over T episodes is Õ(H²·d_eluder·log T), plus "
    "approximation terms like those of the bandit.",
    idea="At horizon 1 with one state, an MDP is a bandit, as App. F itself notes. There every "
    "learner has regret of order √T on one of two instances.",
    reading=UNIFORM_READING + " We give no fixed instance on which O-TDLE misses it.",
    fix="State a bound of order √T.",
    covers=["eq-6.2"],
    uses=[
        "theorem-5.1",
        "prop-E.4",
        "eq-F.3",
        "eq-F.4",
        "section-F.2/per-step",
        "lemma-D.3",
        "lemma-D.7",
    ],
    repairs=["theorem-6.2/known-transitions", "theorem-6.2/repaired"],
    trials=[Trial("simulation", simulations.horizon_one)],
    pages=["mdp"],
)
def finite_horizon() -> CoqRefutation:
    return CoqRefutation(
        [AS_A_BANDIT, SMALL_TERMS, *UNACHIEVABLE], f"{ONE_STATE}episode. {GROWING}", T
    )


in_the_appendix = replace(
    finite_horizon, id="eq-F.1", place="App. F.1, eq. F.1, which restates Theorem 6.2", covers=()
)


@claim(
    "eq-F.2",
    "O-DQLE has regret of order d·log T/(1 − γ)³",
    place="App. F.1, eq. F.2",
    says="With high probability, O-DQLE's regret over T steps is Õ(d_eluder·log T/(1 − γ)³), plus "
    "approximation terms.",
    idea="With one state and a fixed discount, an MDP is a bandit. A policy that takes the worse "
    "action loses at least the gap. (App. F.3 ends with the power 2 of 1/(1 − γ), not 3; that is "
    "smaller still.)",
    reading=UNIFORM_READING,
    fix="State a bound of order √T.",
    uses=["theorem-5.1", "eq-F.5", "section-F.3/advantages"],
    repairs=["eq-F.2/repaired"],
    pages=["mdp"],
)
def discounted() -> CoqRefutation:
    return CoqRefutation(
        [AS_A_BANDIT, SMALL_TERMS, *UNACHIEVABLE], f"{ONE_STATE}step. {GROWING}", T
    )


@claim(
    "section-F.3/advantages",
    "The expected advantages sum to order d·log T",
    place="App. F.3, the display before the end of the proof",
    says="The expected regrets of the single steps sum to Õ(d_eluder·log T), with no further term.",
    idea="With one state, a step's regret is the gap if it takes the worse action. At gap 1/√T "
    "these sum to √T/4 or more, on average over the two signs.",
    reading="We take the bound to be uniform over instances, as Remark 5.2 does, and allow any "
    "power of ln T.",
    fix="State a bound of order √T.",
    uses=["lemma-D.3", "lemma-D.8"],
    repairs=["eq-F.2/repaired"],
)
def summed_advantages() -> CoqRefutation:
    return CoqRefutation([AS_A_BANDIT, *TWO_WORLDS, BELOW_THE_ROOT], f"{ONE_STATE}step.", T)
