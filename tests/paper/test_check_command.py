import json
import subprocess
import sys
from pathlib import Path

import pytest

import proofs_checks

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "my_claims.py"
UNPROVED = """
from proofs_checks.authoring import *
print("noise from the user's module")
x = real("x")

@claim("my/guess", "[bold]A guess", search={x: (0, 1)})
def guess():
    return Unsettled(Statement([], [le(x, %s)]), "A proof.")
"""


def test_run_reports_a_refutation_as_a_result(ole_check):
    status, out, _ = ole_check("run", "eq-3.4,eq-3.4/repaired", "--mutants", "--json")
    result = json.loads(out)
    assert status == 0 and result["ok"]
    refuted, proved = result["claims"]
    assert (refuted["verdict"], refuted["repairs"]) == ("refuted", ["eq-3.4/repaired"])
    kinds = {item["kind"] for item in proved["evidence"]}
    assert kinds == {"identity", "finite", "search", "simulation"}
    assert proved["mutants"] == {"tried": 1, "rejected": 1}


def test_show_follows_an_equation_to_its_theorem(ole_check):
    shown = json.loads(ole_check("show", "eq-5.1", "--json")[1])
    assert (shown["id"], shown["witness"]["grows"]) == ("theorem-5.1", "T")
    assert "eq-E.12" in shown["uses"] and "cor-5.3" in shown["used_by"]
    assert "takes down" in ole_check("show", "theorem-5.1")[1]


def test_a_remark_or_a_slip_is_not_shown_as_a_failed_theorem(ole_check):
    out = ole_check("run", "theorem-D.1/at-the-start", "section-D.3/scales", "eq-D.9")[1]
    rows = {" ".join(line.split()) for line in out.splitlines()}
    assert "(our remark)" in out and "(slip)" in out
    for group in (
        "The paper's: right but for a slip",
        "The paper's: refuted",
        "Other claims: refuted",
    ):
        assert f"{group} 1 1" in rows
    assert "does not claim this" in ole_check("show", "theorem-D.1/at-the-start")[1]
    assert "takes down" not in ole_check("show", "section-D.3/scales")[1]


def test_show_tells_an_assumption_from_a_citation(ole_check):
    shown = ole_check("show", "eq-D.8")[1]
    assert "Assumes" in shown and "Cites" not in shown


def test_a_corrupted_step_turns_the_run_red(ole_check, tmp_path):
    file = tmp_path / "claims.py"
    file.write_text(EXAMPLE.read_text("utf-8").replace("(exp(1) - 2)", "(exp(1) - 3)"), "utf-8")
    status, out, _ = ole_check("run", "--claims", file)
    assert status == 1 and "FAILED" in out


@pytest.mark.parametrize(("bound", "status", "verdict"), [("1", 0, "supported"), ("-1", 1, "open")])
def test_a_search_supports_or_contradicts(ole_check, tmp_path, bound, status, verdict):
    (tmp_path / "guess.py").write_text(UNPROVED % bound)
    code, out, _ = ole_check("run", "--claims", tmp_path / "guess.py", "--json")
    assert (code, json.loads(out)["claims"][0]["verdict"]) == (status, verdict)
    assert "[bold]A guess" in ole_check("run", "--claims", tmp_path / "guess.py")[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run lema-D.3", "did you mean lemma-D.3"),
        ("run eq-2.1", "It is a definition"),
        ("run eq-3.4 --seed -1", "seed"),
        ("run --claims nowhere.py", "no file"),
        ("constants --logit-bound nan", "finite"),
        ("constants --logit-bound 0", "above 0"),
        ("constants --digits 0", "digits"),
        ("lai-robbins --rewards= --baseline 0", "no rewards"),
        ("lai-robbins --rewards .2,,.3 --baseline 0", "arm 1"),
        ("lai-robbins --rewards .2,1.5 --baseline 0", "outside [0, 1]"),
        ("lai-robbins --rewards .2,.5 --baseline 2", "0 to 1"),
        ("lai-robbins --rewards 1e-99999999,1 --baseline 0", "exponent"),
    ],
)
def test_bad_input_gets_one_message(ole_check, arguments, cause):
    status, out, error = ole_check(*arguments.split())
    assert (status, out) == (2, "") and cause in error


def test_an_error_in_a_claims_file_gives_its_line(ole_check, tmp_path):
    (tmp_path / "broken.py").write_text("x = 1\nundefined\n")
    status, _, error = ole_check("run", "--claims", tmp_path / "broken.py")
    assert status == 2 and "line 2: NameError" in error


def test_list_names_every_claim():
    assert {"lemma-D.3", "table-8"} <= {claim["id"] for claim in proofs_checks.list_claims()}


def test_checking_without_a_simulation_does_not_import_jax():
    script = (
        "import sys, proofs_checks; assert proofs_checks.check_claims(['eq-3.4'])['ok']; "
        "assert 'jax' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
