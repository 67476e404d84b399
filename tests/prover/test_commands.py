"""`ole-check prove` and `replay`: exit statuses, JSON and saved certificates."""

import json
from fractions import Fraction
from pkgutil import resolve_name

import pytest

from proofs_checks import prove, replay_certificate
from proofs_checks.prover import answers, certificates, worker


@pytest.mark.parametrize(
    ("statement", "cells", "status", "verdict"),
    [
        ("exp(x) >= 1 + x", 1000, 0, "proved"),
        ("-x^2 <= 0", 1000, 0, "proved"),
        ("-log(2+x) <= 0", 1000, 0, "proved"),
        ("--x >= x", 1000, 0, "proved"),
        ("exp(x) > 1 + x", 1000, 1, "refuted"),
        ("exp(x) >= 1 + x", 1, 3, "unknown"),
    ],
)
def test_exit_status_and_json(statement, cells, status, verdict, ole_check):
    arguments = ["prove", statement, "--for", "x=-1:1", "--cells", cells]
    code, out, err = ole_check(*arguments, "--json")
    answer = json.loads(out)
    assert (code, answer["verdict"], err) == (status, verdict, "")
    assert answer["witness"] == ({"x": "0"} if verdict == "refuted" else None)
    assert ole_check(*arguments)[1].startswith(verdict)


def test_a_witness_is_an_exact_rational_for_every_variable(ole_check):
    arguments = ["(x-0.1234)^2 >= 1e-40", "--for", "x=0:1/3", "--for", "y=2:3", "--json"]
    witness = json.loads(ole_check("prove", *arguments)[1])["witness"]
    assert abs(Fraction(witness["x"]) - Fraction("0.1234")) < Fraction("1e-20")
    assert 2 <= Fraction(witness["y"]) <= 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--for", "x=0:1"], "undefined at x = 0"),
        ([], "no range"),
        (["--for", "x=1"], "x=LO:HI"),
        (["--for", "x=2:1"], "empty"),
        (["--for", "x=inf:inf"], "empty"),
        (["--for", "x=(0,1)", "--integer", "x"], "no whole number"),
        (["--for", "x=1:2", "--integer", "n"], "n has no range"),
        (["--for", "x=1:2", "--assume", "x > 3"], "no point meets"),
        (["--for", "x=1:1", "--assume", "x > 3"], "no point meets"),
        (["--for", "x=1:2", "--for", "y=-1:-1", "--assume", "sqrt(y) < x"], "y = -1"),
        (["--for", "x=1:2", "--assume", "x"], "ends too soon"),
        (["--for", "x=1:2", "--for", "x=3:4"], "two ranges"),
        (["--for", "x=1:2", "--seconds", "nan"], "budget"),
        (["--for", "x=1:2", "--jsno"], "--jsno"),
    ],
)
def test_an_error_exits_2_with_one_message(options, cause, ole_check):
    code, out, err = ole_check("prove", "log(x) <= x", *options, "--json")
    assert (code, out) == (2, "")
    assert cause in err


def test_a_saved_certificate_replays(ole_check, tmp_path):
    file = tmp_path / "proof.json"
    ole_check("prove", "log(x) <= x - 1", "--for", "x=1/3:2", "--certificate", file)
    code, out, _ = ole_check("replay", file, "--json")
    expected = {"ok": True, "statement": "log(x) <= x - 1", "domain": {"x": ["1/3", "2"]}}
    assert (code, json.loads(out)) == (0, expected)


def test_the_answer_echoes_what_was_understood(ole_check):
    arguments = [r"p^n \le q^n", "--latex", "--for", "p=(0,1)", "--for", "q=(0, 1]"]
    arguments += ["--for", "n=1:inf", "--integer", "n", "--assume", r"p \leq q"]
    code, out, _ = ole_check("prove", *arguments)
    echo = "read as p^n <= q^n for p in (0, 1), q in (0, 1], whole n in [1, inf), with p <= q"
    assert (code, out.splitlines()[1]) == (0, echo)


@pytest.mark.parametrize(
    "change",
    [{"integer": []}, {"assume": []}, {"assume": ["n >= 3"]}, {"statement": "n^2 <= 2^n <= 99"}],
    ids=str,
)
def test_a_certificate_holds_only_under_its_conditions(change):
    answer = prove("n^2 <= 2^n", {"n": "(0,inf)"}, integer=["n"], assume=["n != 3"])
    assert replay_certificate(answer["certificate"])
    assert not replay_certificate(answer["certificate"] | change)


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"statement": "log(x) < x - 1"}, 1),
        ({"statement": "log(x) <= x - 1 - 1e-99"}, 1),
        ({"domain": {"x": ["0", "2"]}}, 1),
        ({"rules": []}, 1),
        ({"rules": [["interval"]]}, 1),
        ({"defined": []}, 1),
        ({"format_version": 3}, 2),
        ({"domain": {"x": ["1/0", "2"]}}, 2),
        ({"domain": {"x": "12"}}, 2),
        ({"domain": {"x": ["2", "1"]}}, 2),
        ({"statement": None}, 2),
        ({"rules": 7}, 2),
    ],
    ids=str,
)
def test_a_changed_certificate_does_not_replay(change, status, ole_check, tmp_path):
    certificate = prove("log(x) <= x - 1", {"x": (0.5, 2)})["certificate"]
    (tmp_path / "proof.json").write_text(json.dumps({**certificate, **change}))
    assert ole_check("replay", tmp_path / "proof.json")[0] == status


@pytest.mark.parametrize(
    "content", [b"", b"[]", b"{}", b"\xff\x00", b"[" * 10**5, None], ids=range(6)
)
def test_a_file_that_is_no_certificate_exits_2(content, ole_check, tmp_path):
    if content is not None:
        (tmp_path / "proof.json").write_bytes(content)
    assert ole_check("replay", tmp_path / "proof.json")[0] == 2


@pytest.mark.parametrize(
    ("statement", "status"),
    [("min(x,(abs(x)^2)^(2/3)) < 0", 1), ("min(x,(abs(x)^2)^(2/3)) <= 0", 0)],
)
def test_a_root_of_a_kink_is_settled(statement, status, ole_check):
    code, _, err = ole_check("prove", statement, "--for", "x=-1/2:0")
    assert (code, err) == (status, "")


def raising(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.parametrize(
    ("name", "fault", "statement"),
    [
        ("settle", raising(KeyError("x")), "x >= 0"),
        ("settle", raising(RecursionError()), "x >= 0"),
        ("settle", lambda *_: [["interval"]], "x >= 1/2"),
        ("settle", raising(answers.Violation({})), "x >= 0"),
        ("replay", raising(certificates.Rejected()), "x >= 0"),
    ],
)
def test_an_internal_failure_is_no_verdict(name, fault, statement, ole_check, monkeypatch):
    monkeypatch.setattr(worker, "results", lambda task, *given: resolve_name(task)(*given))
    monkeypatch.setattr(certificates, "replay", lambda *_: [None])
    monkeypatch.setattr(answers if name == "settle" else certificates, name, fault)
    code, out, err = ole_check("prove", statement, "--for", "x=0:1")
    assert (code, out) == (70, "")
    assert err.startswith("internal error") and "Traceback" not in err
