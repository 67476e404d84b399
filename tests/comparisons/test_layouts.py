"""In the files below, ` / ` ends a line."""

import json

import numpy as np
import polars as pl
import pytest

from ole.comparisons import certify, fit, next_pairs
from ole.comparisons.reading import read_tally
from theory.errors import InputError

# fir beats yew twice and ties once; box beats yew.
GAMES = {("box", "yew"): (1, 1), ("fir", "yew"): (2.5, 3)}


def lines(text):
    return text.replace(" / ", "\n") + "\n"


def games(header, first, second, tie):
    return f"{header} / fir,yew,{first} / yew,fir,{second} / fir,yew,{tie} / yew,box,{second}"


@pytest.mark.parametrize(
    ("text", "flags", "read_as"),
    [
        (games("HomeTeam,AwayTeam,FTR", "H", "A", "D"), {}, "'A' for the second"),
        (games("HOMETEAM,AWAYTEAM,FTR", "H", "A", "D"), {}, "'H' for the first"),
        (games("team_a,team_b,result", "A", "B", "tie"), {}, "'A' for the first"),
        (games("White,Black,Result", "1-0", "0-1", "1/2-1/2"), {}, "'1-0' for the first"),
        (games("player1,player2,winner", "1", "2.0", "draw"), {}, "'1' for the first"),
        (games("item0,item1,winner", "0", "1", "tie"), {}, "'1' for the second"),
        (games("p,q,winner", "1.0", "-1", "0"), {"codes": "1,-1,0"}, "'0' for a tie"),
        (games("us,them,result", "W", "L", "D"), {"codes": ["w", "l", "d"]}, "'L' for the second"),
        (
            games(
                "model_a,model_b,winner_model_a,winner_model_b,winner_tie",
                "1,0,0",
                "0,1,0",
                "0,0,1",
            ),
            {},
            "'winner_tie' for ties",
        ),
        (games("home,away,home_win,draw", "TRUE,FALSE", "FALSE,FALSE", "FALSE,TRUE"), {}, "'draw'"),
        (games("left,right,p_right", "0", "100%", "0.5"), {}, "'p_right' for the second"),
        (games("home_team,away_team,home_score,away_score", "10,9", "0,2", "1,1"), {}, "more of"),
        (games("p,q,u,v", "3,0", "0,2", "1,1"), {"points": "u,v"}, "'p' against 'q'"),
        ("home,away,home.wins,draws,away.wins / fir,yew,2,1,0 / yew,box,0,0,1", {}, "counts"),
        ("player1;player2;win1;win2 / fir;yew;2,5;0,5 / yew;box;0;1 / a;b;0;0", {}, "counts"),
        ("p,q,u,v,w / fir,yew,2,0,1 / yew,box,0,1,0", {"wins": "u,v,w"}, "'w' for ties"),
        ("Wins, 2024 / ,fir,yew,box / yew,0.5,-,0 / fir,,2.5, / box,NA,1,0", {}, "rows as the"),
        ("lost,box,fir,yew / box,,, / fir,,,0.5 / yew,1,2.5,", {"matrix": "columns"}, "columns as"),
    ],
)
def test_layouts_of_the_same_games(read, by_pair, text, flags, read_as):
    tally = read(lines(text), **flags)
    assert by_pair(tally) == GAMES
    assert read_as in tally.read_as


def test_a_matrix_says_what_it_assumed_and_fits_as_its_counts():
    matrix = fit({"team": ["a", "b"], "a": [None, 3], "b": [7, None]})
    counts = fit({"left": ["b"], "right": ["a"], "left_wins": [3], "right_wins": [7]})
    assert matrix["items"] == counts["items"]
    assert matrix["warnings"][0].startswith("Rows are taken as winners")


@pytest.mark.parametrize(
    "text",
    [
        "left,right,p_left / a,b,0.7 / b,a,0.4",
        "left;right;P(left wins) / a;b;0,7 / b;a;40 %",
        "model_a,model_b,prob_a,prob_b,prob_tie / a,b,0.6,0.2,0.2 / b,a,0.4,0.6,0",
    ],
)
def test_a_chance_is_a_share_of_one_win(read, by_pair, text):
    assert by_pair(read(lines(text))) == {("a", "b"): (1.3, 2)}


def test_a_pandas_cross_tabulation_is_a_matrix(by_pair):
    pd = pytest.importorskip("pandas")
    wins = pd.crosstab(pd.Series(list("aab")), pd.Series(list("bba")))
    assert by_pair(read_tally(wins)) == {("a", "b"): (2, 3)}


def test_items_called_like_codes_are_read_by_name(read, by_pair):
    assert by_pair(read(lines("team_a,team_b,winner / B,A,A / A,B,A"))) == {("A", "B"): (2, 2)}


def orders(tally):
    return {
        ("".join(tally.names[k] for k in row), block.depth): count
        for block in tally.rankings
        for row, count in zip(block.items, block.counts, strict=True)
    }


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("id,ranking / 1,c > a > b / 2,b>a / 3,c > a > b", {}),
        ("""order / "['c', 'a', 'b']" / ['b' 'a'] / "[""c"",""a"",""b""]\"""", {}),
        ("first,second,third,n / c,a,b,2 / b,a,,1", {"count": "n"}),
        ("Rank 1,Rank 2,Rank 3 / c,a,b / b,a, / c,a,b", {}),
        ("bronze,gold,silver / b,c,a / ,b,a / b,c,a", {"ranking": "gold,silver,bronze"}),
    ],
)
def test_layouts_of_the_same_rankings(read, text, flags):
    assert orders(read(lines(text), **flags)) == {("cab", 2): 2, ("ba", 1): 1}


def test_a_ballot_of_one_item_is_skipped_and_counted(read):
    tally = read(lines("first,second,third / c,a,b / a,, / b,a, / a,, / z,,"))
    assert (orders(tally), tally.names) == ({("cab", 2): 1, ("ba", 1): 1}, list("abc"))
    assert tally.notes[0].startswith("Skipped 3 ")


def test_lists_in_every_format(read, tmp_path):
    records = [{"options": list("abc"), "chosen": "c"}, {"options": list("bca"), "chosen": "c"}]
    pl.DataFrame(records).write_parquet(tmp_path / "c.parquet")
    for tally in (
        read("\n".join(map(json.dumps, records)), "c.jsonl"),
        read(lines("model_a,model_b,model_c,winner / a,b,c,c / b,c,a,Model B")),
        read_tally(tmp_path / "c.parquet"),
        read_tally(records),
    ):
        assert orders(tally) == {("cab", 1): 2}


def test_choices_recover_their_shares():
    """The best of the same three is multinomial, so the strengths are the shares."""
    winners = ["a"] * 6000 + ["b"] * 3000 + ["c"] * 1000
    items = fit({"choices": [list("abc")] * 10_000, "winner": winners})["items"]
    logs = np.log([6, 3, 1])
    assert [item["score"] for item in items] == pytest.approx(logs - logs.mean(), abs=0.002)
    assert [item["comparisons"] for item in items] == [10_000] * 3


def test_every_command_takes_rankings_and_counts_each_once():
    data = {"ranking": [list("abcd"), list("bac"), list("ad")]}
    assert fit(data)["items"][0]["name"] == "a"
    assert "Plackett–Luce" in next_pairs(data)["read_as"]
    result = certify(data, logit_bound=100)
    scores = {name: np.array(draws) for name, draws in result["ensemble"].items()}
    losses = [
        np.mean(
            [np.logaddexp(0, scores[b] - scores[a]) for k, a in enumerate(r) for b in r[k + 1 :]]
        )
        for r in data["ranking"]
    ]
    assert (result["comparisons"], result["empirical_risk"]) == (3, pytest.approx(np.mean(losses)))


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (games("item0,item1,winner", "0", "1", "2"), {}, "'0', '1', '2'.* --codes"),
        (games("left,right,winner", "1", "0", "1"), {}, "--codes"),
        (
            games("left,right,winner", "1", "0", "2"),
            {"codes": "1,0"},
            "line 4: .* not among --codes",
        ),
        (games("left,right,winner", "0.9", "0.2", "1"), {}, "--share 'winner'"),
        (games("home,away,result", "H", "A", "P"), {}, "line 4: the winner 'P'"),
        (games("left,right,p", "1", "0", "1"), {}, "--share"),
        (games("left,right,p_left", "70", "0", "1"), {}, "line 2: .* 70%"),
        (games("left,right,p_left", "-1", "0", "1"), {}, "line 2: .* below 0"),
        (games("a,b,winner_a,winner_b", "1,0", "0,1", "0,0"), {}, "line 4: .* do not add up to 1"),
        (games("a,b,wins_a,wins_b", "1.000,2", "0,1", "0,1"), {}, "line 2: .* plain digits"),
        (games("a,b,wins_a,wins_b", "1.5,2", "0,1", "0,1"), {}, "line 2: .* no whole number"),
        (games("a,b,score_a,score_b", '"1,200",900', "0,1", "0,1"), {}, "thousands or decimals"),
        ("home,away,team1,team2,winner / a,b,c,d,a", {}, "--left and --right"),
        ("p,q,u,v / a,b,1,2", {"wins": "u,v", "share": "u"}, "cannot be given together"),
        (",a,b / a,0.5,0.7 / b,0.3,0.5", {}, "a rate does not say"),
        (",a,b / a,4,7 / b,3,0", {}, "line 2: 'a' has 4 wins over itself"),
        (",a,b / a,0,7 / c,3,0", {}, "line 3: the matrix has no column 'c'"),
        (",a,b,total / a,0,7,7 / b,3,0,3", {}, "'total' has no row"),
        ("ranking / a > b / a > b > a", {}, "line 3: 'a' is listed twice"),
        ("ranking / a > b = c", {}, "has a tie"),
        ("name,ranking / a,1", {}, "two or more items"),
        ("options,winner / a|b|c,0", {}, "line 2: the winner '0' is not among"),
    ],
)
def test_unclear_files_name_the_cause_or_the_flag(read, text, flags, message):
    with pytest.raises(InputError, match=message):
        read(lines(text), **flags)


def test_a_list_column_is_not_called_missing(read):
    with pytest.raises(InputError, match="line 1: column 'loser' holds a list"):
        read('{"winner": "a", "loser": ["b", "c"]}', "c.jsonl")
