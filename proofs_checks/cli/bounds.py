"""`ole-check bounds`."""

import contextlib
import re
from json import loads
from pathlib import Path
from typing import Annotated, Any

import typer

from ole.cli.terminal import JsonFlag, print_json, progress_bar
from ole.registry import ENVIRONMENTS
from theory.errors import InputError, require

Option = typer.Option


def bounds(
    rewards: Annotated[str | None, Option(help="Rewards in [0, 1], comma-separated.")] = None,
    baseline: Annotated[
        int | None, Option(help="The baseline arm, counted from 0. Without it: a free pair.")
    ] = None,
    horizon: Annotated[
        str, Option(metavar="T1,T2,…", help="Rounds in a run; in an MDP, episodes.")
    ] = "100,1000,10000",
    env: Annotated[
        str | None, Option(help=f"One of: {', '.join(ENVIRONMENTS)}; or module:Class.")
    ] = None,
    env_set: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUE", help="A setting of the environment, or a formula in T."),
    ] = None,
    bound: Annotated[
        str | None,
        Option(
            metavar="FORMULA",
            help="Your bound, in T, K, d, H, gap, delta, the environment's keys and a free C.",
        ),
    ] = None,
    delta: Annotated[
        float | None,
        Option(help="Your bound and those of ole-proved hold with probability 1 − δ, not in mean."),
    ] = None,
    kl_penalty: Annotated[
        float | None,
        Option(metavar="B", help="Regret and its bounds are for reward − B·KL(policy ‖ uniform)."),
    ] = None,
    sweep: Annotated[
        list[str] | None,
        Option(metavar="KEY=V1,V2,…", help="Several values for a key, or for kl_penalty."),
    ] = None,
    search: Annotated[
        bool, Option("--search", help="Find the instance that most exceeds your bound.")
    ] = False,
    simulate: Annotated[
        bool, Option("--simulate", help="Play the agents that have proved bounds.")
    ] = False,
    agent: Annotated[
        list[str] | None, Option(help="Play this agent, or module:Class. Repeatable.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="[AGENT.]KEY=VALUE", help="A setting, such as particles=64."),
    ] = None,
    runs: Annotated[int, Option(help="Independent runs on each instance.")] = 64,
    seed: int = 0,
    plot: Annotated[Path | None, Option(help="Draw to a PNG, SVG or PDF.")] = None,
    json: JsonFlag = False,
) -> None:
    """List the proved regret bounds, and test them or your own. Exits 1 if one is contradicted."""
    from ole.cli.simulate import assignments
    from proofs_checks.bounds import regret_bounds
    from proofs_checks.cli.bounds_tables import print_report

    if plot:
        from ole.io.plots import check_destination

        check_destination(plot)
    swept = _keys(sweep, "--sweep")
    with progress_bar() as bar:
        title = "Searching" if search else "Simulating"
        task = bar.add_task(title, total=1, visible=bool(simulate or agent or bound))
        report = regret_bounds(
            None if rewards is None else _entries(rewards),
            baseline,
            [_horizon(text) for text in horizon.split(",")],
            environment=env,
            environment_settings={
                key: entries if len(entries) > 1 else entries[0]
                for key, entries in _keys(env_set, "--env-set").items()
            },
            bound=bound,
            delta=delta,
            kl_penalty=kl_penalty,
            sweep=swept,
            search=search,
            simulate=simulate,
            agents=agent or (),
            settings=assignments(settings, "--set"),
            runs=runs,
            seed=seed,
            progress=lambda share: bar.advance(task, share),
        )
    print_json(report) if json else print_report(report)
    if plot:
        report.plot(plot)
    raise typer.Exit(0 if report.ok else 1)


def _horizon(text: str) -> int:
    found = re.fullmatch(r"\s*([1-9][0-9]{0,18})(?:e([0-9]{1,2}))?\s*", text)
    if not found:
        raise InputError(f"each horizon is a whole number such as 1000 or 1e5, not {text[:40]!r}")
    return int(found[1]) * 10 ** int(found[2] or 0)


def _keys(items: list[str] | None, option: str) -> dict[str, list[Any]]:
    keys = {}
    for item in items or []:
        key, _, value = (part.strip() for part in item.partition("="))
        require(bool(key and value), f"{option} takes KEY=VALUE, not {item[:80]!r}")
        keys[key] = _entries(value)
    return keys


def _entries(text: str, depth: int = 0) -> list[Any]:
    """Split at the commas outside brackets. An entry is a list, or text that may be a formula."""
    from proofs_checks.bounds.situations import MAX_DEPTH
    from proofs_checks.prover.ambiguities import depths

    require(depth <= MAX_DEPTH, f"a list may be nested at most {MAX_DEPTH} deep")
    with contextlib.suppress(ValueError, RecursionError):
        if "[" in text:  # as `ole simulate` reads it
            return list(loads(f"[{text}]"))
    commas = [n for n, level in enumerate(depths(text)) if text[n] == "," and not level]
    ends = zip([-1, *commas], [*commas, len(text)], strict=True)
    parts = [text[start + 1 : end].strip() for start, end in ends] if text.strip() else []
    return [
        _entries(part[1:-1], depth + 1) if part.startswith("[") and part.endswith("]") else part
        for part in parts
    ]
