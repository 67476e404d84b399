import csv
import gzip
import io
import json
import random

import polars as pl
import pytest

from ole.io.sources import open_table
from ole.io.tables import read_text, rows_of
from theory.errors import InputError


@pytest.fixture
def opened(tmp_path):
    def opened(text, name="t.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return open_table(tmp_path / name, lambda table: None)

    return opened


def cells(table):
    return [list(row) for row in zip(*map(table.text, range(len(table.headings))), strict=True)]


def test_valid_utf_8_always_wins(tmp_path):
    generator = random.Random(0)
    letters = "βμλΩéñøßŁžЖяאع中文한😀²–"
    for _ in range(300):
        text = f"a,b\n{''.join(generator.choices(letters, k=generator.randint(1, 3)))}-net,net\n"
        (tmp_path / "t").write_bytes(text.encode())
        assert read_text(tmp_path / "t") == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_unicode_needs_no_flag(tmp_path, encoding):
    (tmp_path / "t").write_bytes("x,y\r\nCafé,茶".encode(encoding))
    assert read_text(tmp_path / "t") == "x,y\nCafé,茶"


@pytest.mark.parametrize(
    ("name", "encoding"), [("Café", "cp1252"), ("Тверь", "cp1251"), ("勝者", "shift_jis")]
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_code_page_is_never_guessed(tmp_path, name, encoding, ending):
    (tmp_path / "t").write_bytes(f"x,y{ending}p,q{ending}{name},q".encode(encoding))
    with pytest.raises(InputError, match=r"line 3 .* --encoding"):
        read_text(tmp_path / "t")
    assert read_text(tmp_path / "t", encoding) == f"x,y\np,q\n{name},q"


@pytest.mark.parametrize(
    ("name", "data", "encoding", "message"),
    [
        ("t.csv", b"PK\x03\x04\x00\x00", None, "line 1 .* not text"),
        ("t.csv", "x\nCafé\n".encode("utf-8-sig") + "Café".encode("cp1252"), None, "line 3"),
        ("t.csv", b"x\n\x81", "cp1252", "line 2 .* not text in cp1252"),
        ("t.csv", b"x", "klingon", "'klingon' is unknown"),
        ("t.csv", b"x", "zlib", "'zlib' is unknown"),
        ("t.csv.gz", b"x,y\n", None, "not a whole gzip file"),
        ("t.csv.gz", gzip.compress(b"x,y\n", mtime=0)[:-9], None, "not a whole gzip file"),
        ("t.csv.gz", gzip.compress(b"x" * 2000, mtime=0), None, "unpacks to more than the limit"),
    ],
)
def test_other_bytes_are_refused(tmp_path, monkeypatch, name, data, encoding, message):
    monkeypatch.setattr("ole.io.tables.MAX_BYTES", 1000)
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_text(tmp_path / name, encoding)


@pytest.mark.parametrize(
    ("name", "text"), [("t.csv.gz", "x,y\né,q\n"), ("t.JSONL.GZ", '{"x": "é", "y": "q"}')]
)
def test_packed_files_are_read_by_their_inner_extension(tmp_path, name, text):
    (tmp_path / name).write_bytes(gzip.compress(text.encode("cp1252")))
    assert cells(open_table(tmp_path / name, lambda table: None, "cp1252")) == [["é", "q"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufeffx,y\np,q\n\ufeffx,y\nq,p\n", [["p", "q"], ["q", "p"]]),
        ('x,y\np,q\n\ufeff"X","Y"\nq,p', [["p", "q"], ["q", "p"]]),
        ('"x", "y"\n"p", "q, r" \n"q" ,p\n', [["p", "q, r"], ["q", "p"]]),
        ('x,y\n5" disk,3" disk\ntape,5" disk\n', [['5" disk', '3" disk'], ["tape", '5" disk']]),
        ('x,y\n5" disk,"two\nlines"\n', [['5" disk', "two\nlines"]]),
        ("x,y\np,q,,,\n", [["p", "q"]]),
    ],
)
def test_cells_are_what_a_spreadsheet_shows(opened, text, expected):
    assert cells(opened(text)) == expected


def test_the_fast_parser_sees_the_rows_and_lines_of_the_plain_one(opened):
    generator = random.Random(0)
    for _ in range(40):
        written = io.StringIO()
        rows = [["k" + "".join(generator.choices('é;" \n', k=3)) for _ in "xy"] for _ in range(4)]
        csv.writer(written, delimiter=";", lineterminator="\n").writerows(rows)
        text = "x;y\n" + written.getvalue() + generator.choice(["", 'k";k\n', '\nk; "k"'])
        plain = [row for row in rows_of(text, ";") if row.cells][1:]
        table = opened(text)
        assert cells(table) == [[cell.strip() for cell in row.cells] for row in plain]
        assert list(table.places()) == [row.line - "".join(row.cells).count("\n") for row in plain]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\np,q\ny,x\nq,p\n", "line 3 repeats the header with its columns in another order"),
        ('x,y\n"p,q\nr,s\n"t,u\n', "line 2 has an unmatched quote"),
        ('x,y\np,q\nr,"s', "line 3 has an unmatched quote"),
    ],
)
def test_rows_are_never_lost_or_swapped(opened, text, message):
    with pytest.raises(InputError, match=message):
        cells(opened(text))


def test_only_the_columns_asked_for_must_be_plain(opened):
    chats = [[{"content": "hi"}], [{"content": [{"text": "\ud83d"}]}], float("nan"), 3]
    records = [{"name": 7, "chat": chat} for chat in chats]
    for table in (
        opened(json.dumps(records), "t.json"),
        opened("\n".join(json.dumps(record, indent=1) for record in records), "t.jsonl"),
        opened("\n".join(map(json.dumps, records)), "t.jsonl"),
        open_table(records, print),
        open_table({"name": [7] * 4, "chat": chats}, print),
    ):
        assert list(table.text(0)) == ["7"] * 4
        assert table.values(1)[:2] == chats[:2]
        with pytest.raises(InputError, match="1: column 'chat' holds a list"):
            table.text(1)


def test_a_key_may_first_appear_late(opened):
    table = opened('{"x": 1}\n' * 500 + '{"x": 1, "y": true}\n', "t.jsonl")
    assert table.select({"y": 1}).row(-1) == ("true", 501)


def test_parquet_keeps_its_lists(tmp_path):
    pl.DataFrame({"x": [[0.5, 1.0], [2.0]]}).write_parquet(tmp_path / "t.parquet")
    assert open_table(tmp_path / "t.parquet", print).values(0) == [[0.5, 1.0], [2.0]]
