import json
import math

import pytest


@pytest.fixture
def values(ole_check):
    return lambda command: json.loads(ole_check(*command.split(), "--json")[1])


def test_pac_bayes(values):
    found = values("pac-bayes --risk 0 --kl 5 --m 10000 --delta 0.05")
    budget = (5 + math.log(2 * 100 / 0.05)) / 10_000
    assert found["mcallester"] == pytest.approx(math.sqrt(budget / 2))
    assert found["pac_bayes_kl"] == pytest.approx(-math.expm1(-budget))


def test_freedman(values):
    found = values("freedman --variance 25 --increment 1 --delta 0.01 --level 20")
    assert found["tail"] == pytest.approx(math.exp(-400 / (50 + 40 / 3)))
    at_level = values(f"freedman --variance 25 --increment 1 --level {found['level']}")
    assert at_level["tail"] <= 0.01


def test_schedules(values):
    found = values("schedules --horizon 3 --power 1 --size 2")
    assert found == pytest.approx({"steps": 11 / 6, "logarithmic": 7 / 6, "doubling": 1})


def test_freedman_at_the_largest_floats(ole_check):
    command = "freedman --variance 1e308 --increment 1e308 --json"
    status, out, error = ole_check(*command.split())
    assert (status, out) == (2, "") and "the largest number supported" in error


@pytest.mark.parametrize("power", [0.9999999999999, 1, 1.0000000000001, 0.5, 2])
def test_schedules_near_the_harmonic_sum(values, power):
    steps = values(f"schedules --horizon 1000 --power {power}")["steps"]
    assert steps == pytest.approx(math.fsum(t**-power for t in range(1, 1001)), rel=1e-12)


def test_eluder(values, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "f.csv").write_text("0,0,0\n1,0,0\n0,1,0\n0,0,1\n")
    assert values("eluder f.csv --epsilon 0.5")["dimension"] == 3


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("pac-bayes --risk 2 --kl 1 --m 9", "risk"),
        ("pac-bayes --risk 0 --kl nan --m 9", "divergence"),
        ("pac-bayes --risk 0 --kl 1 --m 0", "m"),
        ("pac-bayes --risk 0 --kl 1 --m 9 --smoothing -1 1 1", "Lipschitz"),
        ("freedman --variance -1 --increment 1", "variance"),
        ("freedman --variance inf --increment 1", "variance"),
        ("freedman --variance 1 --increment 1 --delta 0", "delta"),
        ("schedules --horizon 0", "horizon"),
        ("schedules --horizon 9 --size 0", "must start positive"),
        ("schedules --horizon 9 --power nan", "power"),
        ("eluder nowhere.csv --epsilon 1", "nowhere.csv"),
    ],
)
def test_bad_input_gets_one_message(ole_check, command, cause):
    status, out, error = ole_check(*command.split(), "--json")
    assert (status, out) == (2, "") and cause in error


def test_exact_constants_print_as_text(ole_check):
    status, out, _ = ole_check("constants", "--digits", 12)
    assert status == 0 and "0.0983" in out
