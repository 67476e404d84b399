"""Everything that one command plays, under one budget of false alarms."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ole import registry
from ole.core.settings import validate
from ole.experiments.contest import Effort, labelled, share_out
from proofs_checks.bounds import proved, search
from proofs_checks.bounds.families import search_space
from proofs_checks.bounds.growth import growth_row
from proofs_checks.bounds.playing import Player
from proofs_checks.bounds.results import BoundRow, BoundsReport, CellRow, WorstRow
from proofs_checks.bounds.search import InstanceSearch
from proofs_checks.bounds.situations import Situation
from proofs_checks.bounds.trials import CellTrial, StatedBound

FALSE_ALARM = 1e-3
# Of that: for all verdicts, and for all statements that a constant keeps growing.
VERDICTS, TRENDS = 8e-4, 1e-4
SUMMARY = ("regret_mean", "regret_se", "regret_median", "regret_tail", "curve")
Seat = tuple[Player, Situation]


@dataclass
class Examination:
    """It fills in `report`, which already holds the formula, δ and the swept key."""

    report: BoundsReport
    runs: int
    seed: int
    progress: Callable[[float], None] | None
    _rounds: int = 0

    def run(
        self, places: list[Situation], agents: Any, settings: Mapping[str, Any], searching: bool
    ) -> list[Situation]:
        """Returns the situations played: in a search, those that it found."""
        effort = {"horizon": places[-1].horizon, "runs": self.runs, "seed": self.seed}
        validate(Effort, effort, "the simulation")
        players = self._players(agents or self._usual_agents(places[0], searching), settings)
        seats = [(player, place) for player in players for place in places]
        searches = [InstanceSearch(*seat, self.seed) for seat in seats] if searching else []
        examples = [(each.player, each.example) for each in searches] or seats
        text, delta = self.report["bound"], self.report["delta"]
        stated = None if text is None else StatedBound(text, delta, examples[0][1])
        for player, place in examples:  # so that bad input is refused before any long work
            player.agent_for(place)
            if stated:
                stated.least_constant(place, stated.value(place))
        for _, place in seats:
            pairs = [] if stated else proved.pairs_for(place)
            self._rounds += place.horizon * (1 + searching * search.PLAYS + len(pairs) + any(pairs))
        if stated and searching:
            seats = [(each.player, each.run(stated)) for each in searches]
        cells = self._test(seats, stated)
        self._fit(cells, players)
        if searching:
            self.report["family"] = searches[-1].space.describe()
            self.report["worst"] = list(map(_worst_row, searches, cells))
        self.report |= {"runs": self.runs, "seed": self.seed, "confidence": 1 - FALSE_ALARM}
        return [place for _, place in seats]

    def _usual_agents(self, place: Situation, searching: bool) -> list[str]:
        """Without a formula, those that have proved bounds here."""
        if searching:
            space = search_space(place.source, dict(place.given), place.horizon)
            place = replace(place, given=space.example())
        rows = proved.proved_rows(place, None) if self.report["bound"] is None else ()
        covered = [row["agents"][0] for row in rows if row["side"] == "upper"]
        return list(dict.fromkeys(covered)) or [place.world.default_agent()]

    def _players(self, agents: Any, settings: Mapping[str, Any]) -> list[Player]:
        def on_rounds(rounds: float) -> None:
            if self.progress:
                self.progress(rounds / self._rounds)

        entrants = labelled(agents)
        shares, delta = share_out(settings, entrants), self.report["delta"]
        return [
            Player(label, registry.agent(entrant, **shares[label]), self.runs, delta, on_rounds)
            for label, entrant in entrants.items()
        ]

    def _test(
        self, seats: list[Seat], stated: StatedBound | None
    ) -> list[tuple[CellTrial, CellRow]]:
        """The pairs of the lower bounds take plays of their own, so a formula goes without them."""
        delta, trials = self.report["delta"], []
        for player, place in seats:
            ceilings = list(proved.proved_rows(place, delta, player.entrant))
            pairs = [] if stated else proved.pairs_for(place)
            trials.append(CellTrial(player, place, self.seed, stated, ceilings, pairs))
        miss = VERDICTS / max(1, sum(trial.comparisons for trial in trials))
        judged: dict[Situation, list[BoundRow]] = {place: [] for _, place in seats}
        for trial in trials:
            self.report["tested"].append(trial.cell(miss))
            self.report["simulated"][trial.player.label] = {key: trial.home[key] for key in SUMMARY}
            judged[trial.situation] += trial.proved_rows(miss)
        for place, rows in judged.items():
            self.report["bounds"] += proved.listing(place, delta, rows)
        return list(zip(trials, self.report["tested"], strict=True))

    def _fit(self, cells: list[tuple[CellTrial, CellRow]], players: list[Player]) -> None:
        overs = ["T"] * (len({row["horizon"] for _, row in cells}) > 1)
        overs += [self.report["sweep"]] * (self.report["sweep"] is not None)
        for player in players:
            own = [cell for cell in cells if cell[0].player is player]
            self.report["growth"] += [
                growth_row(own, over, TRENDS / (len(players) * len(overs))) for over in overs
            ]


def _worst_row(found: InstanceSearch, cell: tuple[CellTrial, CellRow]) -> WorstRow:
    trial, row = cell
    value = row["value"] or 0
    return WorstRow(
        agent=row["agent"], horizon=row["horizon"], environment=row["environment"],
        gap=trial.situation.smallest_gap,
        ratio=row["measured"] / value if value > 1e-200 else None,
        contradicted=row["contradicted"], tried=found.tried, command=search.replay_command(trial),
    )  # fmt: skip
