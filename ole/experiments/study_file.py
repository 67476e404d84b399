"""Read an experiment file into its cells: one agent, environment and horizon each."""

import difflib
import functools
import hashlib
import inspect
import itertools
import json
import math
import sys
import tomllib
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import Field

from ole import registry
from ole.core.own_code import is_ours
from ole.core.penalty import checked_penalty, under_penalty
from ole.core.settings import Settings, unknown, validate
from ole.experiments.contest import Effort
from ole.experiments.rehearsal import rehearse
from theory.errors import InputError

MAX_BYTES = 2**24
MAX_CELLS = 10_000
RESERVED = ("name", "kind", "sweep")


class ExperimentFile(Settings):
    title: str = ""
    horizon: Any = Effort().horizon
    runs: Any = Effort().runs
    seed: Any = Effort().seed
    kl_penalty: Any = None
    environments: list[dict[str, Any]] = Field(min_length=1)
    agents: list[dict[str, Any]] = Field(min_length=1)


class Heading(Settings):
    name: str
    kind: str
    sweep: dict[str, list[Any]] = Field(default_factory=dict)


@dataclass(frozen=True)
class Variant:
    """An agent or an environment at one point of its sweep, with every default written out."""

    name: str
    kind: str
    settings: dict[str, Any]
    swept: dict[str, Any]
    maker: Any  # the agent's class, or the environment's settings class
    given: dict[str, Any]  # what the file itself says

    @property
    def source(self) -> str:
        """The text of a user's own module, since an edit changes the numbers."""
        return "" if is_ours(self.maker) else inspect.getsource(sys.modules[self.maker.__module__])

    def label(self, without: str = "") -> str:
        values = [f"{key}={value}" for key, value in self.swept.items() if key != without]
        return ", ".join([self.name, *values])

    def environment(self) -> Any:
        return validate(self.maker, self.settings, f"environment {self.kind!r}").build()

    def facing(self, problem: Any) -> "Variant":
        """An agent's defaults may depend on its problem."""
        options = registry.Entrant(self.kind, self.maker).options(self.given, problem)
        return replace(self, settings=options.model_dump(mode="json"))


@dataclass(frozen=True)
class Cell:
    environment: Variant
    agent: Variant
    effort: Effort
    kl_penalty: float | None = None

    @property
    def heading(self) -> dict[str, Any]:
        penalty = {} if self.kl_penalty is None else {"kl_penalty": self.kl_penalty}
        return self.effort.model_dump() | penalty

    @property
    def identity(self) -> str:
        """A digest of all that decides the numbers. A stored cell is reused only under its own."""
        parts = [(v.kind, v.settings, v.source) for v in (self.environment, self.agent)]
        text = json.dumps([parts, self.heading, versions()], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:24]

    def build(self) -> tuple[Any, Any]:
        environment = self.environment.environment()
        problem = under_penalty(environment, self.kl_penalty).problem(self.effort.horizon)
        agent = registry.Entrant(self.agent.kind, self.agent.maker).build(
            problem, self.agent.settings
        )
        return rehearse(agent, environment, self.agent.kind, self.kl_penalty)


@dataclass(frozen=True)
class Experiment:
    title: str
    text: str
    cells: list[Cell]


@functools.cache
def versions() -> dict[str, str]:
    return {name: version(name) for name in ("ole-companion", "jax", "jaxlib", "numpy")}


def read_experiment(path: Path) -> Experiment:
    """Parse and check the whole file, so that no mistake waits behind hours of work."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 2**20} MiB")
    try:
        text = path.read_text(encoding="utf-8-sig")
        content = tomllib.loads(text)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    file = validate(ExperimentFile, content, str(path))
    horizons = file.horizon if isinstance(file.horizon, list) else [file.horizon]
    efforts = [
        validate(Effort, {"horizon": horizon, "runs": file.runs, "seed": file.seed}, str(path))
        for horizon in horizons
    ]
    environments = _variants(file.environments, "environments", path.parent)
    agents = _variants(file.agents, "agents", path.parent)
    count = len(environments) * len(efforts) * len(agents)
    if not 0 < count <= MAX_CELLS:
        raise InputError(f"{path} has {count:,} cells; it must have 1 to {MAX_CELLS:,}")
    penalty, cells = checked_penalty(file.kl_penalty, str(path)), []
    for world, effort in itertools.product(environments, dict.fromkeys(efforts)):
        try:
            problem = under_penalty(world.environment(), penalty).problem(effort.horizon)
            for agent in agents:
                cells.append(Cell(world, agent.facing(problem), effort, penalty))
                cells[-1].build()
        except InputError as error:
            raise InputError(f"environment {world.label()!r}: {error}") from None
    return Experiment(file.title, text, cells)


def _variants(tables: list[dict[str, Any]], section: str, folder: Path) -> list[Variant]:
    variants: dict[str, Variant] = {}
    for number, table in enumerate(tables, 1):
        where = f"[[{section}]] table {number}"
        kind = table.get("kind", table.get("name") if section == "agents" else "rewards")
        for key in table:
            if key != "kind" and "kind" not in table and difflib.get_close_matches(key, ["kind"]):
                raise unknown("key", key, RESERVED, where)
        if kind is None:
            raise InputError(f"{where} needs the key 'kind', such as kind = \"ole\"")
        named = {key: table[key] for key in RESERVED if key in table}
        heading = validate(Heading, {"kind": kind, "name": kind} | named, where)
        find = registry.agent_class if section == "agents" else registry.environment_class
        maker: Any = find(heading.kind, [folder])
        options = maker.Options if section == "agents" else maker
        fixed = {key: value for key, value in table.items() if key not in RESERVED}
        for key, values in heading.sweep.items():
            if key in fixed or not values:
                raise InputError(f"{where}: sweep.{key} must list values, and {key} not be set too")
        if len(variants) + math.prod(map(len, heading.sweep.values())) > MAX_CELLS:
            raise InputError(f"{where} sweeps past the limit of {MAX_CELLS:,} cells")
        for point in itertools.product(*heading.sweep.values()):
            swept = dict(zip(heading.sweep, point, strict=True))
            given = fixed | swept
            whole = registry.with_preset(heading.kind, given, None)
            checked = validate(options, whole, where, RESERVED)
            settings = checked.model_dump(mode="json")
            swept = {key: settings.get(key, getattr(checked, key)) for key in swept}
            variant = Variant(heading.name, heading.kind, settings, swept, maker, given)
            if variants.setdefault(variant.label(), variant) is not variant:
                raise InputError(f"{where} repeats {variant.label()!r}; give each its own name")
    return list(variants.values())
