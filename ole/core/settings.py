"""Validated settings, with errors that name the key and the nearest valid one."""

import difflib
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from theory.errors import InputError

# Both ranges keep squares and reciprocals inside float32.
Positive = Annotated[float, Field(ge=1e-12, le=1e12)]
NonNegative = Annotated[float, Field(ge=0, le=1e12)]


class Settings(BaseModel):
    """The base of every group of settings: immutable, finite, and without unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


S = TypeVar("S", bound=Settings)


def added(default: Any, **rules: Any) -> Any:
    """A later field. Its default is not written out, so that stored cells keep their keys."""
    return Field(default, exclude_if=lambda value: value == default, **rules)


def unknown(kind: str, name: object, valid: Iterable[str], where: str = "") -> InputError:
    names = sorted(valid)
    place = f" in {where}" if where else ""
    if not names:
        return InputError(f"unknown {kind} {name!r}{place}, which takes none")
    nearest = difflib.get_close_matches(str(name)[:100], names, n=1, cutoff=0)[0]
    return InputError(
        f"unknown {kind} {name!r}{place}; the nearest is {nearest!r} (valid: {', '.join(names)})"
    )


def validate(kind: type[S], values: Mapping[str, Any], where: str, beside: Iterable[str] = ()) -> S:
    """Build the settings. `beside` names other keys that the user might have meant."""
    for key in values:
        if key not in kind.model_fields:
            raise unknown("key", key, [*kind.model_fields, *beside], where)
    try:
        return kind(**values)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(str(part) for part in first["loc"])
        if first["type"] == "missing":
            raise InputError(f"{where} needs the key {key!r}") from None
        if first["type"] == "value_error":
            raise InputError(f"{where}: {first['ctx']['error']}") from None
        raise InputError(f"{where}: {key} = {first['input']!r:.60}: {first['msg']}") from None
