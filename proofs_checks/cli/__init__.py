"""The `ole-check` command. Each subcommand imports what it needs only when it runs."""

import typer

from ole.cli.terminal import new_app, run_app
from proofs_checks.cli import bounds, calculators, claims, constants, coq, inequalities, smoothed_kl


def application() -> typer.Typer:
    app = new_app("Check the paper's claims, evaluate its constants, and prove inequalities.")
    app.command("headlines")(claims.headlines)
    app.command("run")(claims.run)
    app.command("show")(claims.show)
    app.command("list")(claims.list_ids)
    app.command("errata")(claims.errata)
    app.command("coq")(coq.coq)
    app.command("bounds")(bounds.bounds)
    app.command("constants")(constants.constants)
    app.command("lai-robbins")(constants.lai_robbins)
    app.command("smoothed-kl")(smoothed_kl.smoothed_kl)
    app.command("pac-bayes")(calculators.pac_bayes)
    app.command("freedman")(calculators.freedman)
    app.command("eluder")(calculators.eluder)
    app.command("schedules")(calculators.schedules)
    # A statement may begin with a minus sign.
    for command in (inequalities.prove, inequalities.best):
        app.command(context_settings={"ignore_unknown_options": True})(command)
    app.command("replay")(inequalities.replay)
    return app


def main() -> None:
    run_app(application())
