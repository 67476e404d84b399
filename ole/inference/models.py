"""Reward models behind one interface.

Agents see a model as a function of one flat vector, the offset from the prior's mean. `features`
is the round's context, one row an action, or the environment's fixed features, or None.
"""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.flatten_util import ravel_pytree
from pydantic import Field

from ole.core.settings import NonNegative, Settings, unknown
from theory.errors import InputError

NAMES = ("auto", "tabular", "linear", "mlp", "lora")
Layers = Sequence[tuple[Any, Any]]


@dataclass(frozen=True, eq=False)
class Model:
    """A reward is `score(parameters, describe(features, action))`.

    A replay buffer stores descriptions, which are often much smaller than a whole context.
    """

    name: str
    size: int
    prior_scale: float
    describe: Callable[[Any, Array], Any]
    score: Callable[[Array, Any], Array]
    linear: bool = False

    def rewards(self, parameters: Array, features: Any, arms: int) -> Array:
        if self.name == "tabular":
            return parameters
        reward = jax.vmap(lambda action: self.score(parameters, self.describe(features, action)))
        return reward(jnp.arange(arms))

    def logit(self, parameters: Array, first: Any, second: Any) -> Array:
        """The log odds that the first of two described actions is preferred (eq. 2.1)."""
        return self.score(parameters, first) - self.score(parameters, second)


class ModelSettings(Settings):
    model: Any = Field("auto", description="tabular, linear, mlp, lora; auto: linear if possible")
    prior_scale: NonNegative = Field(0.0, description="σ₀ of the prior; 0: the model's own")
    hidden: int = Field(16, ge=1, le=1024, description="hidden units of mlp and lora")
    rank: int = Field(2, ge=1, le=64, description="rank of the lora adapter")


def custom_model(
    reward: Callable[[Any, Any, Array], Array], params: Any, prior_scale: float = 1.0
) -> Model:
    """Make a reward model from a JAX function.

    Args:
        reward: `reward(params, context, action)`, which returns a scalar. `context` has one row of
            features for each action (None if there are none), and `action` is a row's number.
        params: Any pytree of floats: the mean of the Gaussian prior.
        prior_scale: The prior's deviation on each parameter.

    Returns:
        A value for the setting `model`.

    Example:
        >>> import jax.numpy as jnp
        >>> model = custom_model(lambda w, rows, arm: jnp.tanh(rows[arm] @ w), jnp.zeros(3))
        >>> player = agent("ole", model=model)
    """
    centre, unravel = ravel_pytree(jax.tree.map(lambda x: jnp.asarray(x, jnp.float32), params))
    if centre.size == 0 or not np.isfinite(centre).all():
        raise InputError("a model needs at least one parameter, and finite ones")
    if not 0 < prior_scale < np.inf:
        raise InputError(f"prior_scale must be positive and finite, not {prior_scale}")

    def score(offset: Array, description: tuple[Any, Array]) -> Array:
        value = reward(unravel(centre + offset), *description)
        if jnp.shape(value) != ():
            raise InputError(f"the reward function must return a scalar, not {jnp.shape(value)}")
        return value

    return Model("custom", centre.size, prior_scale, lambda *description: description, score)


def lora_model(frozen: Layers, rank: int = 2, prior_scale: float = 0.5) -> Model:
    """Put adapters of low rank on a frozen tanh network: each weight W becomes W + BA.

    Args:
        frozen: (weight, bias) for each layer, a weight of shape (outputs, inputs). The last layer
            has one output.
        rank: That of BA.
        prior_scale: The deviation of the prior, which is centred on the frozen network.

    Returns:
        A value for the setting `model`.

    Example:
        >>> import numpy as np
        >>> layers = [(np.ones((4, 3)), np.zeros(4)), (np.ones((1, 4)), np.zeros(1))]
        >>> player = agent("ole", model=lora_model(layers, rank=1))
    """
    layers = [(np.asarray(w, np.float32), np.asarray(b, np.float32)) for w, b in frozen]
    if rank < 1 or not layers:
        raise InputError("an adapter needs a rank of at least 1 and at least one layer")
    for number, (weight, bias) in enumerate(layers):
        if weight.ndim != 2 or bias.shape != weight.shape[:1]:
            raise InputError(f"layer {number}: the weight must be a matrix, with one bias a row")
        if number and weight.shape[1] != len(layers[number - 1][0]):
            raise InputError(f"layer {number} does not take the outputs of layer {number - 1}")
        if not (np.isfinite(weight).all() and np.isfinite(bias).all()):
            raise InputError(f"layer {number} has a value that is not finite")
    if len(layers[-1][0]) != 1:
        raise InputError("the last layer must have one output, the reward")
    adapters = [(np.zeros((len(w), rank)), np.zeros((rank, w.shape[1]))) for w, _ in layers]

    def network(params: Layers, x: Array) -> Array:
        if x.shape != layers[0][0].shape[1:]:
            raise InputError(f"the network takes {layers[0][0].shape[1]} features, not {len(x)}")
        for number, ((weight, bias), (up, down)) in enumerate(zip(layers, params, strict=True)):
            x = jnp.tanh(x) if number else x
            x = weight @ x + up @ (down @ x) + bias
        return x[0]

    return _of_own_features("lora", network, adapters, prior_scale)


def _of_own_features(name: str, network: Callable, params: Any, prior_scale: float) -> Model:
    """A model whose reward depends only on the action's own row of features."""
    model = custom_model(lambda params, row, _: network(params, row), params, prior_scale)
    return replace(model, name=name, describe=lambda features, action: (features[action], None))


@functools.cache
def _named_model(name: str, arms: int, dimension: int, hidden: int, rank: int) -> Model:
    # Scales suit rewards in [0, 1] and features of length about 1.
    if name == "tabular":
        one_hot = lambda _, action: jax.nn.one_hot(action, arms, dtype=jnp.float32)  # noqa: E731
        return Model(name, arms, 0.3, one_hot, jnp.dot, linear=True)
    if name == "linear":
        return Model(name, dimension, 0.3, lambda rows, action: rows[action], jnp.dot, linear=True)
    if name == "mlp":

        def network(params: Any, x: Array) -> Array:
            weight, bias, output = params
            return output @ jnp.tanh(2 * (weight @ x) + bias) / (2 * hidden**0.5)

        zeros = (np.zeros((hidden, dimension)), np.zeros(hidden), np.zeros(hidden))
        return _of_own_features(name, network, zeros, 1.0)
    normal = np.random.default_rng(0).normal
    first = (2 * normal(size=(hidden, dimension)), normal(size=hidden))
    return lora_model([first, (np.zeros((1, hidden)), np.zeros(1))], rank)


def choose_model(settings: ModelSettings, arms: int, dimension: int) -> Model:
    """The model that the settings ask for. A `dimension` of 0 means no features."""
    name = settings.model
    if isinstance(name, Model):
        if name.name == "lora" and not dimension:
            raise InputError("an adapter needs an environment with features")
        return name
    if name not in NAMES:
        raise unknown("model", name, NAMES)
    if name == "auto":
        name = "linear" if dimension else "tabular"
    if name != "tabular" and not dimension:
        raise InputError(f"the model {name!r} needs an environment with features")
    return _named_model(name, arms, dimension, settings.hidden, settings.rank)
