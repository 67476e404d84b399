"""Make agents, environments and settings arguments of compiled code.

Floats and arrays are traced and everything else is static, so one compilation serves every
instance of the same shape and every value of a continuous setting.
"""

import copy
import dataclasses
from collections.abc import Callable
from typing import Any, TypeVar, dataclass_transform

import jax

from ole.core.settings import Settings

T = TypeVar("T")
S = TypeVar("S", bound=Settings)
_PLAIN: set[type] = set()


def static(*, default: Any = dataclasses.MISSING) -> Any:
    """Mark a field of a `pytree` class as fixed at compilation, as a shape must be.

    Args:
        default: The field's default, if it has one.

    Returns:
        The field.

    Example:
        >>> @pytree
        ... class Explorer(Agent):
        ...     arms: int = static()
        ...     rate: float = 0.1
    """
    return dataclasses.field(default=default, metadata={"static": True})


@dataclass_transform(frozen_default=True, field_specifiers=(static,))
def pytree(cls: type[T]) -> type[T]:
    """Let an agent or an environment be compiled once for all objects of one shape.

    Args:
        cls: A class that declares its fields.

    Returns:
        It, as a frozen dataclass whose fields are traced unless marked `static()`.

    Example:
        >>> @pytree
        ... class Explorer(Agent):
        ...     arms: int = static()
        ...     rate: float = 0.1
    """
    made: Any = dataclasses.dataclass(frozen=True, eq=False)(cls)
    fixed = [field.name for field in dataclasses.fields(made) if field.metadata.get("static")]
    traced = [field.name for field in dataclasses.fields(made) if field.name not in fixed]
    # Not register_dataclass: under it, two classes with the same fields compare equal, and jit
    # may then run one agent's compiled code for another.
    _register(made, traced, fixed, made)
    return made


def traced_settings(cls: type[S]) -> type[S]:
    """Trace the settings declared as `float`. Code may branch on any of the others."""
    traced = [name for name, field in cls.model_fields.items() if field.annotation is float]
    fixed = [name for name in cls.model_fields if name not in traced]
    _register(cls, traced, fixed, cls.model_construct)
    return cls


def as_pytree(thing: T) -> T:
    """An object of a plain class is fixed at compilation, as it stands now."""
    if not jax.tree_util.all_leaves([thing]) and type(thing) not in _PLAIN:
        return thing
    if type(thing) not in _PLAIN:
        _PLAIN.add(type(thing))
        jax.tree_util.register_pytree_node(
            type(thing), lambda node: ((), _Identity(node)), lambda fixed, _: fixed.thing
        )
    return copy.copy(thing)


@dataclasses.dataclass(frozen=True, eq=False)
class _Identity:
    """Whatever a user's class takes equality to be, two objects never share compiled code."""

    thing: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.thing is self.thing

    def __hash__(self) -> int:
        return id(self.thing)


def _register(cls: type, traced: list[str], fixed: list[str], build: Callable[..., Any]) -> None:
    def flatten(node: Any) -> tuple[list[Any], tuple[Any, ...]]:
        return [getattr(node, n) for n in traced], tuple(getattr(node, n) for n in fixed)

    def unflatten(constants: tuple[Any, ...], leaves: Any) -> Any:
        return build(**dict(zip([*traced, *fixed], [*leaves, *constants], strict=True)))

    jax.tree_util.register_pytree_node(cls, flatten, unflatten)
