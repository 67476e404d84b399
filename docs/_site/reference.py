"""The command and API references, read from the commands and from each module's `__all__`."""

import importlib
import inspect
import pkgutil
from collections.abc import Iterator
from importlib.util import find_spec
from types import FunctionType, ModuleType
from typing import Any

import typer
from sphinx.ext.autodoc.mock import mock

import theory
from ole import cli as ole_cli
from proofs_checks import cli as check_cli

PACKAGES = [
    "proofs_checks",
    "ole",
    "ole.interfaces",
    "ole.comparisons",
    "ole.rollouts",
    "ole.rollouts.grpo",
]
TRAINERS_NEED = ["accelerate", "torch", "transformers", "trl"]
OPENING = """\
These are the public names. The examples take them all as imported, and run in the folder that
`ole examples` makes. Bad input raises `theory.errors.InputError`. The vocabulary of
`proofs_checks.authoring` is under [a claim of your own](../manual/own-claims.md).
"""
CONTRACT = """\
With `--json`, standard output holds one JSON value and nothing else. Progress goes to standard
error, on a terminal only. A usage or input error exits 2 with one message. Lists are
comma-separated, and arms count from 0.
"""


def commands() -> str:
    lines = ["# Commands", "", CONTRACT]
    for program, app in (("ole-check", check_cli.application()), ("ole", ole_cli.application())):
        lines.append(f"## {program}")
        lines += _help_pages(program, typer.main.get_command(app))
    return "\n".join(lines)


def _help_pages(prefix: str, group: Any) -> Iterator[str]:
    for name, command in group.commands.items():
        title = f"{prefix} {name}"
        if hasattr(command, "commands"):
            yield from _help_pages(title, command)
        else:
            context = command.make_context(title, [], resilient_parsing=True, terminal_width=76)
            yield from (f"### {title}", "```text", command.get_help(context), "```")


def public_modules() -> dict[str, ModuleType]:
    formulas = [f"theory.{module.name}" for module in pkgutil.iter_modules(theory.__path__)]
    # The trainers are documented whether or not PyTorch is installed.
    with mock([package for package in TRAINERS_NEED if not find_spec(package)]):
        modules = {name: importlib.import_module(name) for name in (*PACKAGES, *formulas)}
    return {name: module for name, module in modules.items() if getattr(module, "__all__", None)}


def members(cls: type) -> dict[str, Any]:
    """The methods and properties that a class adds for its users."""
    kinds = (FunctionType, classmethod, property)
    names = [name for name, member in vars(cls).items() if isinstance(member, kinds)]
    found = {name: getattr(cls, name) for name in names if name[0] != "_" or name == "__call__"}
    if cls.__module__ == "theory.functions":
        return {}
    return {name: m for name, m in found.items() if ":meta private:" not in (m.__doc__ or "")}


def api() -> str:
    lines = ["# Python API", "", OPENING]
    for name, module in public_modules().items():
        lines += [f"## {name}", "```{eval-rst}", f".. currentmodule:: {name}", ""]
        for public in module.__all__:
            if not inspect.isclass(thing := getattr(module, public)):
                lines += [f".. autofunction:: {public}", ""]
                continue
            # A class that documents no arguments is not called by its users.
            lines.append(f".. autoclass:: {public}{'' if 'Args:' in thing.__doc__ else '()'}")
            if shown := members(thing):
                lines.append(f"   :members: {', '.join(shown)}")
            if "__call__" in shown:
                lines.append("   :special-members: __call__")
            lines.append("")
        lines.append("```")
    return "\n".join(lines)
