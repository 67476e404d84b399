import json

import polars as pl
import pytest

from ole.comparisons.reading import read_tally
from theory.errors import InputError

# NA beats 007 twice; 1e3 beats NA once.
EXPECTED = {("007", "NA"): (0, 2), ("1e3", "NA"): (1, 1)}
RECORDS = [{"winner": w, "loser": l} for w, l in [("NA", "007"), ("1e3", "NA"), ("NA", "007")]]


@pytest.mark.parametrize(
    "text",
    [
        "winner,loser\nNA,007\n1e3,NA\nNA,007",
        "\ufeffLOSER;Winner\r\n007;NA\r\n;\r\nNA;1e3\r\n\r\n007;NA\r\n",
        'Who is the winner, "really?\n\nwinner\tloser\nNA\t007\n1e3\tNA\nNA\t007\n',
        "Ranking;\nwinner;loser\nNA;007\n1e3;NA\nNA;007",
        "winner, loser\nNA, 007,\n1e3, NA,\nwinner, loser\nNA, 007,\n",
        "left,right,winner\nNA,007,left\nNA,1e3,Right\n007,NA,right\n",
        "id,Model A,Model B,winner\n1,NA,007,model_a\n2,NA,1e3,model_b\n3,007,NA,model_b\n",
        "home,away,winner\nNA,007,NA\nNA,1e3,1e3\n007,NA,NA\n",
    ],
)
def test_spellings_of_one_file(read, text, by_pair):
    assert by_pair(read(text)) == EXPECTED


def test_formats_and_frames_agree(read, tmp_path, by_pair):
    pl.DataFrame(RECORDS).write_parquet(tmp_path / "c[1].parquet")
    tallies = [
        read(json.dumps(RECORDS), "c.json"),
        read("\n\n".join(json.dumps(r | {"chat": [{"a": 1}]}) for r in RECORDS), "c.jsonl"),
        read_tally(tmp_path / "c[1].parquet"),
        read_tally(pl.DataFrame(RECORDS)),
        read_tally(RECORDS),
    ]
    assert [by_pair(tally) for tally in tallies] == [EXPECTED] * 5


def test_pandas_frames(by_pair):
    pd = pytest.importorskip("pandas")
    assert by_pair(read_tally(pd.DataFrame(RECORDS).astype({"loser": "category"}))) == EXPECTED
    with pytest.raises(InputError, match="row 2: 'loser' is empty"):
        read_tally(pd.DataFrame({"winner": ["a", "b"], "loser": ["b", float("nan")]}))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_encodings(read, encoding):
    assert read("winner,loser\nCafé,Müsli\n", encoding=encoding).names == ["Café", "Müsli"]


@pytest.mark.parametrize("command", ["fit", "next", "certify"])
def test_every_command_takes_an_encoding(ole_command, tmp_path, command):
    (tmp_path / "c.csv").write_bytes("winner,loser\nТверь,Омск\n".encode("cp1251"))
    status, _, error = ole_command(command, tmp_path / "c.csv")
    assert (status, "line 2" in error, "--encoding" in error) == (2, True, True)
    _, printed, _ = ole_command(command, tmp_path / "c.csv", "--encoding", "cp1251", "--json")
    assert "Тверь" in str(json.loads(printed))


def test_named_columns_and_counts(read, by_pair):
    text = "n,won,lost\n2,NA,007\n1.0,1e3,NA\n0,x,y\n"
    assert by_pair(read(text, winner="won", loser="lost", count="n")) == EXPECTED
    assert "'n' is ignored" in read(text, winner="won", loser="lost").notes[0]


def test_ties_are_half_a_win_each(read, by_pair):
    text = "model_a,model_b,winner\na,b,tie\nb,a,tie (bothbad)\na,b,model_a\n"
    assert by_pair(read(text)) == {("a", "b"): (2, 3)}


def test_an_item_may_be_called_like_a_side(read, by_pair):
    text = "left,right,winner\nup,left,left\nup,left,up\nup,left,left\n"
    assert by_pair(read(text)) == {("left", "up"): (2, 3)}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("c.csv", "", "empty"),
        ("c.csv", "winner,loser", "no comparisons"),
        ("c.json", "[]", "no comparisons"),
        ("c.csv", "won,lost\na,b\n", "no column 'winner' among 'won', 'lost'"),
        ("c.csv", "winner,loser,Winner\na,b,c\n", "two columns"),
        ("c.csv", 'Title\nwinner,loser,note\na,b,"two\nlines"\n\na\n', "line 6: 'loser' is empty"),
        ("c.csv", "winner,loser\na,b\na,a\n", "line 3: 'a' is compared with itself"),
        ("c.csv", "winner,loser\na,b\na,b,c\n", "line 3 has more cells"),
        ("c.csv", "winner,loser\na,b\na,b,c,d\n", "line 3 has more cells"),
        ("c.csv", 'winner,loser\na,b\n"a,b\nc,d\n', "line 3 has an unmatched quote"),
        ("c.csv", "left,right,winner\na,b,left\na,b,lfet\n", "line 3: the winner 'lfet'"),
        ("c.csv", "left,right,winner\na,tie,tie\n", "line 2: .* an item or an outcome"),
        ("c.csv", "winner,loser\n" + "".join(f"a,{k}\n" for k in range(10**5)), "is 100,000"),
        ("c.jsonl", '{"winner":"a","loser":"b"}\n\n{"winner":"a"}\n', "line 3: 'loser' is empty"),
        ("c.jsonl", '{"winner":"a","loser":"b"}\n{"winner":\n', "line 2 is not valid JSON"),
        ("c.json", '[{"winner":"a","loser":["b"]}]', "record 1: column 'loser' holds a list"),
        ("c.json", '[\n{"winner":"a","loser":NaN}]', "record 1: 'loser' is empty"),
        ("c.json", "[" * 10**5, "nested too deeply"),
        ("c.parquet", "winner,loser\n", "cannot read"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files_name_the_cause(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(text, name)


@pytest.mark.parametrize("count", ["-1", "1.5", "nan", "inf", "1.000", "many"])
def test_bad_counts_give_their_line(read, count):
    with pytest.raises(InputError, match="line 3: the count"):
        read(f"winner,loser,n\na,b,1\na,b,{count}\n", count="n")


def test_invisible_differences_merge_and_near_spellings_are_noted(read):
    tally = read("winner,loser\nCafé Noir,b\nCafe\u0301\xa0Noir,B.\n")
    assert tally.names == ["B.", "Café Noir", "b"]
    assert tally.notes == ("'B.' and 'b' are counted as two items.",)
