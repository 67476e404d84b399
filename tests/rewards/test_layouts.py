"""The layouts in which preference data are published."""

import gzip
import json

import numpy as np
import polars as pl
import pytest

from ole.rewards.records import read_columns
from theory.errors import InputError

SIDES = ("chosen", "rejected")


def read(source, **options):
    return list(zip(*read_columns(source, SIDES, labelled=True, **options), strict=True))


def chat(*texts):
    return [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(texts)]


def call(name, **arguments):
    function = {"name": name, "arguments": arguments}
    return {"role": "assistant", "content": None, "tool_calls": [{"id": "7", "function": function}]}


def transcript(*texts):
    return "".join(f"\n\n{('Human', 'Assistant')[n % 2]}: {t}" for n, t in enumerate(texts))


YES_NO = [((["Tea?"], "Yes"), (["Tea?"], "No"))]
LAYOUTS = {
    "question": ({"question": "Tea?", "chosen": "Yes", "rejected": "No"}, YES_NO),
    "from and value": (
        {
            "conversations": [{"from": "human", "value": "Tea?"}],
            "chosen": {"from": "gpt", "value": "Yes"},
            "rejected": {"from": "gpt", "value": "No"},
        },
        YES_NO,
    ),
    "labels": ({"history": "Tea?", "human_ref_A": "No", "human_ref_B": "Yes", "labels": 0}, YES_NO),
    "arena": (
        {
            "conversation_a": chat("Tea?", "No"),
            "conversation_b": chat("Tea?", "Yes"),
            "winner": "model_b",
        },
        YES_NO,
    ),
    "flags": (
        {
            "prompt": '["Tea?"]',
            "response_a": '["Yes"]',
            "response_b": '["No"]',
            "winner_model_a": 1,
            "winner_model_b": 0,
        },
        YES_NO,
    ),
    "numbered": (
        {"prompt": "Tea?", "response_0": "No", "response_1": "Yes", "better_response_id": 1},
        YES_NO,
    ),
    "tool calls": (
        {"prompt": "Tea?", "chosen": [call("boil", litres=1)], "rejected": [call("wait", hours=2)]},
        [((["Tea?"], 'boil({"litres": 1})'), (["Tea?"], 'wait({"hours": 2})'))],
    ),
    "early parting": (
        {
            "chosen": chat("Tea?", "Yes", "Milk?", "No"),
            "rejected": chat("Tea?", "No", "Milk?", "No"),
        },
        [((["Tea?"], "Yes\n\nMilk?\n\nNo"), (["Tea?"], "No\n\nMilk?\n\nNo"))],
    ),
    "early parting of transcripts": (
        {"chosen": transcript("Tea?", "Yes", "Milk?", "No"), "rejected": transcript("Tea?", "No")},
        [((["Human: Tea?"], "Yes" + transcript("Milk?", "No")), (["Human: Tea?"], "No"))],
    ),
    "several turns after a prompt": (
        {"prompt": "Tea?", "chosen": chat("", "Yes", "Sure?", "Yes")[1:], "rejected": "No"},
        [((["Tea?"], "Yes\n\nSure?\n\nYes"), (["Tea?"], "No"))],
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_reads_alike_from_every_kind_of_file(layout, tmp_path):
    record, expected = LAYOUTS[layout]
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(json.dumps(record).encode()))
    pl.DataFrame([record]).write_parquet(tmp_path / "a.parquet")
    flat = {
        key: cell if isinstance(cell, str) else json.dumps(cell) for key, cell in record.items()
    }
    pl.DataFrame([flat]).write_csv(tmp_path / "a.csv")
    for file in tmp_path.iterdir():
        assert read(file) == expected, file


def test_each_rejected_answer_makes_a_pair_but_a_pool_keeps_its_rows():
    records = [{"prompt": "Tea?", "chosen": ["Yes"], "rejected": ["No", "Later"]}]
    assert read(records) == [*YES_NO, ((["Tea?"], "Yes"), (["Tea?"], "Later"))]
    with pytest.raises(InputError, match="row 1 lists several answers"):
        read_columns(records, SIDES)


def test_ties_are_left_out_and_a_doubtful_label_is_refused():
    table = {"answer_a": [[1, 2]] * 3, "answer_b": [[3, 4]] * 3}
    with pytest.warns(UserWarning, match="1 ties"):
        pairs = read(table | {"winner": ["B", "tie (bothbad)", "a"]})
    assert np.array_equal(pairs, [[[3, 4], [1, 2]], [[1, 2], [3, 4]]])
    with pytest.raises(InputError, match="row 1: the label '1' does not say"):
        read(table | {"label": [1, 0, 1]})
    with pytest.raises(InputError, match="no column winner"):
        read(table)
    assert read_columns(table, SIDES)[0].shape == (3, 2)


@pytest.mark.parametrize("written", [np.ndarray.tolist, np.float32, np.asarray])
def test_embeddings_are_read_however_they_were_printed(written, tmp_path):
    sides = np.random.default_rng(0).integers(-99, 99, (2, 3, 40))  # NumPy breaks such lines
    table = {
        name: [str(written(row)) for row in rows] for name, rows in zip(SIDES, sides, strict=True)
    }
    pl.DataFrame(table).write_csv(tmp_path / "pairs.csv")
    assert np.array_equal(read_columns(tmp_path / "pairs.csv", SIDES), sides)


def test_an_embedding_that_numpy_abridged_is_refused():
    with pytest.raises(InputError, match="cut short"):
        read([dict.fromkeys(SIDES, str(np.ones(1536)))])


def test_a_list_of_numbers_is_an_answer_among_texts_or_beside_an_embedder():
    records = [{"chosen": "[1.5, 2.0]", "rejected": "No"}, {"chosen": "Yes", "rejected": "No"}]
    assert read(records)[0][0].answer == "[1.5, 2.0]"
    assert read([{"chosen": "[1, 2]", "rejected": "[2, 1]"}], width=384)[0][0].answer == "[1, 2]"


def test_a_file_that_is_not_unicode_needs_its_encoding(ole_command, tmp_path):
    (file := tmp_path / "pairs.csv").write_text("chosen,rejected,note\n[1 2],[2 0],Чай\n", "cp1251")
    command = ("reward", "fit", file, "--out", tmp_path / "model")
    assert "--encoding" in ole_command(*command)[2]
    assert ole_command(*command, "--encoding", "cp1251")[0] == 0
