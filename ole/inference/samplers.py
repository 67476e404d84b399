"""The parts of the chain that serves a problem, its model and its settings."""

from dataclasses import replace
from typing import Any

import jax
import numpy as np

from ole.core.problem import Problem, bandit
from ole.inference import linear, losses, preconditioners, priors
from ole.inference.chain import Chain
from ole.inference.chain_settings import ChainSettings
from ole.inference.layout import LONGEST_SHORT
from ole.inference.models import Model, ModelSettings, choose_model
from theory.errors import require

CONVEX = "a tabular or linear model, and update=replay"


def compose_chain(problem: Problem, settings: ChainSettings, keep_common_shift: bool) -> Chain:
    """Comparisons cannot see a shift common to all rewards, so a chain may leave it out."""
    model = choose_model(settings, problem.arms, problem.dimension)
    require(
        settings.noise != "axes" or settings.particles % (2 * model.size) == 0,
        f"noise=axes needs a multiple of {2 * model.size} particles, two for each parameter",
    )
    if settings.prior == "ridge":
        return _ridge_chain(problem, settings, model)
    require(
        not settings.ridge and settings.drift_steps == 1, "ridge and drift_steps need prior=ridge"
    )
    s = _settled(settings, problem, model)
    if s.prior == "learned":
        problem, model = _with_white_features(problem, model)
    buffer = min(s.buffer, problem.horizon or s.buffer) if s.gradient == "minibatch" else 0
    by_curvature = s.preconditioner == "curvature"
    is_by_arm = model.name == "tabular" and not (buffer or problem.baseline is None)
    in_logits = s.prior == "box" or (is_by_arm and by_curvature and not keep_common_shift)

    loss: type[losses.Loss] = losses.CountedLogits if in_logits else losses.Counted
    if s.update == "online":
        loss = losses.Loss
    elif buffer:
        loss = losses.Expanded if by_curvature else losses.Minibatched
    # A step then costs five matrix products, and one comparison hardly moves the posterior.
    is_wide = loss is losses.Expanded and problem.contextual and model.size > LONGEST_SHORT
    interval = s.step_interval or (
        model.size // 10 if is_wide and s.particle_schedule == "constant" else 1
    )
    s = s.model_copy(update={"batch": s.batch or loss.usual_batch, "step_interval": interval})

    prior = priors.LastEnsemble(s) if s.update == "online" else priors.ChainPrior(s)
    metric: Any = preconditioners.WholeCurvature if by_curvature else preconditioners.DiagonalBound
    if in_logits:
        prior = (priors.Box if s.prior == "box" else priors.Centred)(s, problem.baseline)
        metric = preconditioners.ArmCurvature if by_curvature else preconditioners.ArmBound
    if not s.preconditioned:
        metric = preconditioners.Preconditioner
    return Chain(s, loss(problem, s, model, buffer), prior, metric())


def _ridge_chain(problem: Problem, s: ChainSettings, model: Model) -> Chain:
    """That of theorem-5.1/linear."""
    require(model.linear, "prior=ridge needs a tabular or linear model")
    require(s.preconditioner != "curvature", "prior=ridge has preconditioner=bound")
    require(not s.prior_scale, "prior=ridge takes its scale from ridge, not from prior_scale")
    ridge = s.ridge or 4 * linear.norm_bounds(problem, model)[0] ** 2
    questions = linear.all_questions(problem, model)
    buffer = 0 if questions is not None else problem.horizon or s.buffer
    require(
        buffer <= s.buffer,
        f"each round reads every earlier comparison, and the buffer holds {s.buffer:,}. Give the "
        "environment a finite set of contexts, such as contexts=16, or raise buffer to the horizon",
    )
    settled = {"ridge": ridge, "prior_scale": 2 / ridge**0.5, "step_interval": s.step_interval or 1}
    s = s.model_copy(update=settled | {"preconditioner": "bound", "gradient": "exact"})
    metric = preconditioners.WholeBound if s.preconditioned else preconditioners.Preconditioner
    return Chain(
        s, linear.Continued(problem, s, model, buffer, questions), priors.Ridge(s), metric()
    )


def _settled(s: ChainSettings, problem: Problem, model: Model) -> ChainSettings:
    """With a value in place of each "auto". What was asked for is honoured, or refused."""
    is_convex = model.linear and s.update == "replay"
    can_learn = is_convex and not s.prior_scale
    require(can_learn or s.prior != "learned", f"prior=learned needs no prior_scale, {CONVEX}")
    has_curvature = is_convex and s.preconditioned and s.prior != "box"
    require(
        has_curvature or s.preconditioner != "curvature",
        f"preconditioner=curvature needs preconditioned=true, a prior other than box, {CONVEX}",
    )
    require(
        not (problem.contextual and s.gradient == "exact"),
        "contexts have no sufficient statistics: use gradient=minibatch",
    )
    if s.prior == "box":
        require(
            not bandit(problem, baseline=True).contextual and model.name == "tabular",
            "the box prior needs the tabular model, and no contexts",
        )
    usual: dict[str, Any] = {
        "prior": "learned" if can_learn else "gaussian",
        "preconditioner": "curvature" if has_curvature else "bound",
        "gradient": "minibatch" if problem.contextual and s.update == "replay" else "exact",
    }
    s = s.model_copy(update={key: usual[key] for key in usual if getattr(s, key) == "auto"})
    scale = s.first_scale if s.prior == "learned" else s.prior_scale or model.prior_scale
    return s.model_copy(update={"prior_scale": scale})


def _with_white_features(problem: Problem, model: Model) -> tuple[Problem, Model]:
    if model.name != "linear" or problem.contextual:
        return problem, model
    features = jax.device_put(priors.whitened(np.asarray(problem.features)))
    # Features that can give the arms any rewards are, once white, the tabular model.
    dimension = features.shape[1] if features.shape[1] != problem.arms - 1 else 0
    problem = replace(problem, dimension=dimension, features=features if dimension else None)
    return problem, choose_model(ModelSettings.model_construct(), problem.arms, dimension)
