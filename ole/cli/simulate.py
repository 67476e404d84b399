"""`ole simulate`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.table import Column, Table

import ole
from ole.cli.terminal import (
    JsonFlag,
    console,
    print_json,
    print_table,
    progress_bar,
    warn,
    with_error,
)
from ole.registry import AGENTS, ENVIRONMENTS, make_environment
from theory.errors import InputError

Option = typer.Option


def assignments(items: list[str] | None, option: str) -> dict[str, Any]:
    """KEY=VALUE pairs. Values stay text, which each setting converts, except for JSON lists."""
    values: dict[str, Any] = {}
    for item in items or []:
        key, equals, value = (part.strip() for part in item.partition("="))
        if not (key and equals):
            raise InputError(f"{option} takes KEY=VALUE, not {item!r}")
        try:
            is_list = value.startswith("[") or "," in value
            values[key] = json.loads(value if "[" in value else f"[{value}]") if is_list else value
        except (ValueError, RecursionError):
            raise InputError(f"{option} {key}: write a list as [0.1, 0.2]") from None
    return values


def simulate(
    rewards: Annotated[str | None, Option(help="True rewards in [0, 1], comma-separated.")] = None,
    baseline: Annotated[
        int | None,
        Option(
            help="Compare every choice with this arm. Without it: a free pair. "
            "In an MDP: the action of the reference policy, by default 0."
        ),
    ] = None,
    agent: Annotated[
        list[str] | None,
        Option(
            help="Repeatable; by default ole, or in an MDP o-tdle or o-dqle. "
            f"One of: {', '.join(AGENTS)}; or module:Class for your own."
        ),
    ] = None,
    env: Annotated[str, Option(help=f"One of: {', '.join(ENVIRONMENTS)}.")] = "rewards",
    env_set: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="A setting of the environment.")
    ] = None,
    horizon: Annotated[int, Option(help="Rounds in a run; in an MDP, episodes.")] = 10_000,
    runs: Annotated[int, Option(help="Independent runs.")] = 128,
    seed: int = 0,
    kl_penalty: Annotated[
        float | None,
        Option(metavar="B", help="Judge each round's policy by reward − B·KL(policy ‖ uniform)."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="[AGENT.]KEY=VALUE", help="A setting, such as particles=64."),
    ] = None,
    plot: Annotated[Path | None, Option(help="Draw the regret to a PNG, SVG or PDF.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Play agents in one environment and report their regret."""
    world = assignments(env_set, "--env-set")
    if rewards is not None:
        world["rewards"] = [value.strip() for value in rewards.split(",")]
    elif env == "rewards" and "rewards" not in world:
        raise InputError("give --rewards, such as --rewards 0.9,0.5,0.1, or choose an --env")
    if baseline is not None:
        world["baseline"] = baseline
    environment = make_environment(env, **world)
    if plot:
        from ole.io import plots

        plots.check_destination(plot)
    with progress_bar() as bar:
        task = bar.add_task("Simulating", total=1)
        result = ole.simulate(
            environment,
            agent or None,
            horizon=horizon,
            runs=runs,
            seed=seed,
            kl_penalty=kl_penalty,
            settings=assignments(settings, "--set"),
            progress=lambda share: bar.advance(task, share),
        )
    if as_json:
        print_json(result)
    else:
        _print_table(result)
    for name, summary in result["agents"].items():
        if summary.unmet_hypothesis:
            warn(f"warning: no theorem covers {name} here: {summary.unmet_hypothesis}")
        if summary["diverged"]:
            warn(
                f"warning: {summary['diverged']} of {runs} runs of {name} diverged and are left "
                "out. They became unstable, chose an arm that does not exist, or gave a policy "
                "that is not a law. For ole, try a smaller step_size"
            )
    if plot:
        ole.plot_regret(result, plot)


def _print_table(result: dict[str, Any]) -> None:
    first = next(iter(result["agents"].values()))
    costs = [key.removesuffix("_mean") for key in first if key.endswith("_mean")]
    names = (cost.replace("_", " ") for cost in costs)
    headers = [*names, "median", "worst 5%", "diverged", "rounds/s"]
    table = Table("agent", *(Column(header, justify="right") for header in headers), box=None)
    for name, summary in result["agents"].items():
        figures = [with_error(summary[f"{cost}_mean"], summary[f"{cost}_se"]) for cost in costs]
        figures += [with_error(summary[f"regret_{key}"], None) for key in ("median", "tail")]
        table.add_row(
            name, *figures, str(summary["diverged"]), f"{summary['rounds_per_second']:,.0f}"
        )
    console().print(f"After {result['horizon']:,} rounds; mean ± s.e. of {result['runs']:,} runs")
    print_table(table)
    if "kl_penalty" in result:
        console().print(f"Regret is of reward − {result['kl_penalty']:g}·KL(policy ‖ uniform).")
    if len(costs) > 1:
        console().print("The median and the worst 5% are of regret.")
