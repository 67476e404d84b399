"""`ole reward`: its JSON, the forms of a file, and what it refuses."""

import json

import numpy as np
import polars as pl
import pytest

from ole import RewardModel
from ole.rewards.records import read_columns
from ole.rollouts import RolloutFilter

from .simulated import linear_world

PAIRS = linear_world(5, 2, seed=0)(80)[0]
RECORDS = [{side: PAIRS[side][row].tolist() for side in PAIRS} for row in range(80)]


def write_lines(path, records):
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


@pytest.fixture
def files(tmp_path):
    np.savez(tmp_path / "pairs.npz", **PAIRS, answer=PAIRS["chosen"])
    RewardModel.fit(PAIRS).save(tmp_path / "model")
    return tmp_path / "model", tmp_path / "pairs.npz"


def test_the_commands_print_what_the_class_returns(files, ole_command, tmp_path):
    out, pairs, model = tmp_path / "fitted", files[1], RewardModel.fit(PAIRS)

    def answer(*arguments):
        assert ole_command("reward", *arguments)[::2] == (0, "")
        return json.loads(ole_command("reward", *arguments, "--json")[1])

    assert answer("fit", pairs, "--out", out).items() >= {"pairs": 80, "dimension": 5}.items()
    predicted, expected = answer("predict", out, pairs), model.predict(PAIRS)
    assert predicted["log_loss"] == expected.log_loss
    assert predicted["pairs"][3] == {
        k: getattr(expected, k)[3] for k in ("p", "logit", "low", "high")
    }
    assert predicted["pairs"] == expected.pairs
    assert answer("next", out, pairs, "--pairs", 4) == {"rows": model.next(PAIRS, 4)}
    assert answer("score", out, pairs)["answers"][0]["mean"] == model.score(PAIRS["chosen"]).mean[0]


def test_a_saved_adapter_predicts_as_before(tmp_path):
    (model := RewardModel.fit(PAIRS, rank=1)).save(tmp_path / "model")
    assert (
        RewardModel.load(tmp_path / "model").predict(PAIRS).log_loss
        == model.predict(PAIRS).log_loss
    )


def test_every_form_gives_the_same_pairs(tmp_path):
    pl.DataFrame(RECORDS).write_parquet(tmp_path / "lists.parquet")
    pl.DataFrame(PAIRS).write_parquet(tmp_path / "arrays.parquet")
    as_text = pl.DataFrame([{k.title(): str(v) for k, v in row.items()} for row in RECORDS])
    as_text.write_csv(tmp_path / "pairs.csv", include_bom=True, line_terminator="\r\n")
    write_lines(tmp_path / "pairs.jsonl", RECORDS)
    for source in (*tmp_path.iterdir(), RECORDS, pl.DataFrame(RECORDS)):
        assert np.array_equal(read_columns(source, tuple(PAIRS)), list(PAIRS.values())), source


def said(role, content):
    return {"role": role, "content": content}


@pytest.mark.parametrize(
    "record",
    [
        {"prompt": "Why?", "chosen": "Because."},
        {"prompt": [said("user", "Why?")], "chosen": [said("assistant", "Because.")]},
        {"prompt": "Why?", "chosen": [said("assistant", [{"type": "text", "text": "Because."}])]},
        {"prompt": "Why?", "chosen": [said("user", "Why?"), said("assistant", " Because.")]},
        {"chosen": "Why?\n\nAssistant: Because."},
    ],
)
def test_every_form_of_a_text_reads_alike(record, tmp_path):
    pl.DataFrame([record]).write_parquet(tmp_path / "one.parquet")
    for file in (tmp_path / "one.parquet", write_lines(tmp_path / "one.jsonl", [record])):
        assert read_columns(file, ["chosen"]) == [[(["Why?"], "Because.")]]


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ({"chosen": [1, 2], "rejected": [0] * 5}, "line 2: chosen has 2 dimensions"),
        ({"chosen": [0] * 5, "rejected": [float("nan")] * 5}, "line 2: rejected holds NaN"),
        ({"chosen": [0] * 5, "rejected": [None] * 5}, "line 2: rejected holds NaN or a missing"),
        ({"chosen": [0] * 5, "rejected": [1e39] * 5}, "infinite or huge"),
        ({"chosen": [0] * 5, "rejected": [0, "a", 0, 0, 0]}, "no number"),
        ({"chosen": [0] * 5}, "line 2: rejected is no list"),
    ],
)
def test_a_bad_row_is_named_and_no_model_is_lost(second, cause, files, ole_command, tmp_path):
    before, file = files[0].read_bytes(), write_lines(tmp_path / "bad.jsonl", [RECORDS[0], second])
    code, out, err = ole_command("reward", "fit", file, "--out", files[0])
    assert (code, out, files[0].read_bytes()) == (2, "", before) and cause in err


ROWS = np.ones((3, 5))


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"chosen": ROWS}, "no array rejected"),
        ({"chosen": ROWS, "rejected": ROWS[:2]}, "chosen is (3, 5) and rejected is (2, 5)"),
        ({"chosen": ROWS[:, :4], "rejected": ROWS[:, :4]}, "takes 5 dimensions, and these have 4"),
        ({"chosen": ROWS * np.nan, "rejected": ROWS}, "row 0 of chosen, counted from 0, holds NaN"),
        ({"chosen": ROWS[0], "rejected": ROWS[0]}, "one embedding in each row"),
        ({"chosen": np.array([[1], [1, 2]], object), "rejected": ROWS}, "ragged"),
        ({"chosen": np.ones((1, 20_000)), "rejected": ROWS}, "the limit is 16,384"),
        ({"chosen": ["yes"], "rejected": ["no"]}, "--embed"),
    ],
)
def test_bad_arrays_are_refused(arrays, cause, files, ole_command):
    np.savez(files[1], **arrays)
    code, _, err = ole_command("reward", "predict", *files)
    assert code == 2 and cause in err


def test_a_file_that_is_no_model_is_refused(files, ole_command, tmp_path):
    model, pairs = files
    stored = dict(np.load(model))
    header = json.loads(str(stored["header"])) | {"format_version": 3}
    np.savez(tmp_path / "newer.npz", **stored | {"header": json.dumps(header)})
    np.savez(tmp_path / "damaged.npz", **stored | {"means": stored["means"][1:]})
    (tmp_path / "cut").write_bytes(model.read_bytes()[:-50])
    RolloutFilter().save(tmp_path / "filter")
    causes = {"newer.npz": "format 3", "damaged.npz": "a damaged one", "cut": "not a whole"}
    for name, cause in (causes | {"filter": "no reward model", pairs: "no reward model"}).items():
        code, _, err = ole_command("reward", "predict", tmp_path / name, pairs)
        assert code == 2 and cause in err


def test_odd_requests_are_refused(files, ole_command):
    model, pairs = files
    assert "from 1 to 80" in ole_command("reward", "next", model, pairs, "--pairs", 81)[2]
    assert "overwrite" in ole_command("reward", "fit", pairs, "--out", pairs)[2]
    assert "no embedder" in ole_command("reward", "predict", model, pairs, "--embed", "some")[2]
    np.savez(pairs, chosen=ROWS, rejected=ROWS)
    assert "nothing can be learnt" in ole_command("reward", "fit", pairs, "--out", model)[2]


def test_a_table_pasted_with_its_code_fence_gains_no_pair(tmp_path):
    (file := tmp_path / "pairs.csv").write_text("```csv\nchosen,rejected\nyes,no\n```\n")
    chosen, rejected = read_columns(file, ("chosen", "rejected"))
    assert (chosen, rejected) == ([([], "yes")], [([], "no")])
