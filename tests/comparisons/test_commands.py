import json
import re
import sys

import pytest

from ole.cli import main

ODD_NAME = "[bold]$\\frac$\x1b[31m"


@pytest.fixture
def ole(tmp_path, monkeypatch, capsys):
    (tmp_path / "c.csv").write_text("winner,loser\n" + f"{ODD_NAME},b\n" * 9 + "b,c\nc,b\nd,e\n")

    def ole(command, *options, status=0):
        monkeypatch.setattr(sys, "argv", ["ole", command, str(tmp_path / "c.csv"), *options])
        with pytest.raises(SystemExit) as stop:
            main()
        assert stop.value.code == status
        return capsys.readouterr()

    return ole


def test_json_keeps_the_contract(ole):
    result = json.loads(ole("fit", "--json").out)
    scores = [item["score"] for item in result["items"]]
    assert result["comparisons"] == 12
    assert scores == sorted(scores, reverse=True)
    assert sum(scores) == pytest.approx(0, abs=1e-9)
    assert result["items"][0].keys() >= {"name", "score", "se", "low", "high"}
    assert len(json.loads(ole("next", "--pairs", "3", "--json").out)["pairs"]) == 3
    result = json.loads(ole("certify", "--json").out)
    assert (result["delta"], result["empirical_risk"] < result["bound"]) == (0.05, True)


def test_names_stay_text_and_pieces_are_not_ranked(ole, tmp_path):
    printed = ole("fit", "--plot", str(tmp_path / "r.svg"))
    assert "[bold]$\\frac$\\x1b[31m" in printed.out
    assert printed.out.startswith("group")
    assert "disconnected" in printed.err
    assert "2 disconnected groups" in (tmp_path / "r.svg").read_text()


def test_reports_for_people(ole):
    assert "no better than a coin flip" in ole("certify").out
    assert len(ole("next", "--goal", "best").out.splitlines()) == 6


def test_effects_are_printed(ole, tmp_path):
    (tmp_path / "c.csv").write_text("a,b,wins_a,wins_b,draws,x\np,q,60,20,9,0\nq,p,60,20,9,0\n")
    printed = ole("fit", "--position", "--covariate", "x", "--ties", "davidson").out
    assert re.search(r"position +\+1\.1\d .*\nx .* not identified\nties", printed)
    assert "counts of wins in 'wins_a'" in printed


def test_differences_and_the_scale_are_printed(ole, tmp_path):
    (tmp_path / "c.csv").write_text("a,b,wins_a,wins_b,draws\np,q,7000,2000,1000\n")
    flags = "--compare", "q,p", "--anchor", "q", "--scale", "elo", "--plot", f"{tmp_path}/r.svg"
    printed = ole("fit", *flags).out
    assert re.search(r"1 +p +1191 .* #2 by 191 ± 4\n2 +q +1000 +1000 to 1000", printed)
    assert re.search(r"q +p +-191 ± 4 .* 0.0%", printed)
    for text in (printed, (tmp_path / "r.svg").read_text("utf-8")):
        assert "Elo points for the odds of expected points" in text
    assert "q, by 191 ± 4" in text


def test_mistakes_exit_2(ole):
    assert "no column 'weight'" in ole("fit", "--count", "weight", status=2).err
    assert ".png" in ole("fit", "--plot", "ranking.csv", status=2).err
