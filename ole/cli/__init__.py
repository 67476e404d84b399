"""The `ole` command. Each module of this package holds one subcommand or a few related ones."""

import typer

from ole.cli import compiled_code
from ole.cli.terminal import new_app, run_app


def application() -> typer.Typer:
    # Here, so that `ole-check` can share `terminal` without loading these commands.
    from ole.cli import comparisons, reward, rollouts, run, simulate

    app = new_app("Run Optimistic Langevin Ensembles, and their rivals, on preference feedback.")
    app.command("simulate")(simulate.simulate)
    app.command("run")(run.run)
    app.command("fit")(comparisons.fit)
    app.command("next")(comparisons.next_pairs)
    app.command("certify")(comparisons.certify)
    app.add_typer(reward.app, name="reward")
    app.command("rollouts")(rollouts.rollouts)
    return app


def main() -> None:
    with compiled_code.remembered():
        run_app(application())
