import json

import numpy as np
import pytest

from proofs_checks.bounds.particle_file import read_particles
from proofs_checks.cli.smoothed_kl import smoothed_kl
from theory.errors import InputError


@pytest.mark.parametrize(
    "text",
    [
        "1.5,-2\n0.25,3\n",
        "\ufeffx,y\r\n1.5,-2\r\n,\r\n0.25,3\r\n",
        "My particles\n\nx;y\n1,5;-2\n0,25;3\n",
        "\ufeffθ,β\n1.5,-2\n\ufeffθ,β\n0.25,3\n",
        '"x", "y"\n"1.5", "−2"\n"0.25", "3"\n',
        "1.5e0 -2\n0.25 3\n",
        ",0,1\n0,1.5,-2\n1,0.25,3\n",
    ],
)
def test_spellings_of_one_table(tmp_path, text):
    (tmp_path / "p.csv").write_bytes(text.encode())
    assert read_particles(tmp_path / "p.csv").tolist() == [[1.5, -2], [0.25, 3]]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("p.csv", "", "empty"),
        ("p.csv", "x,y\n", "no row of numbers"),
        ("p.csv", "1,2\n3\n4,5\n", "line 2 has 1 values"),
        ("p.csv", "nan,nan\n1,2\n", "line 1: 'nan'"),
        ("p.csv", "1,oops\n1,2\n", "line 1: 'oops'"),
        ("p.csv", "0,1\n0.5,2\n", "header of column numbers"),
        ("p.csv", 'x,y\n1,2\n"1,200",3\n4,5\n', "line 3: '1,200'"),
        ("p.npy", "1,2\n", "not a .npy array"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        read_particles(tmp_path / name)


def test_command_reads_npy_and_moves_the_prior(tmp_path, capsys):
    np.save(tmp_path / "p.npy", [2.0, 4.0])
    smoothed_kl(tmp_path / "p.npy", sigma0=1, h=0.5, prior_mean="3", json=True)
    result = json.loads(capsys.readouterr().out)
    assert result["closed_form"] == pytest.approx(0.80471895621705)
    assert result["exact"] == pytest.approx(0.17199876248018)


@pytest.mark.parametrize("command", ["smoothed-kl --sigma0 1 --h 0.5", "eluder --epsilon 0.5"])
def test_another_encoding_must_be_named(ole_check, tmp_path, command):
    (tmp_path / "p.csv").write_bytes("größe\n1.0\n-1.0\n".encode("cp1252"))
    status, _, error = ole_check(*command.split(), tmp_path / "p.csv")
    assert status == 2 and "--encoding" in error
    assert ole_check(*command.split(), tmp_path / "p.csv", "--encoding", "cp1252")[0] == 0
