"""Work that runs on is stopped, from any thread, and an interruption leaves nothing behind."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from proofs_checks import prove
from proofs_checks.prover import worker

TASKS = """
import os, signal, time, z3
from proofs_checks.prover import worker

def stuck_in_z3():
    worker.allow(0.2)
    yield "started"
    x, y, z = z3.Ints("x y z")
    z3.solve(x**3 + y**3 == z**3, x > 0, y > 0)
    yield "finished"

def pid():
    yield os.getpid()

def interrupts(parent):
    os.kill(parent, signal.SIGINT)
    time.sleep(60)
    yield
"""


@pytest.fixture
def tasks(tmp_path, monkeypatch):
    (tmp_path / "tasks.py").write_text(TASKS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(worker, "_idle", {})
    yield
    worker._stop_idle()


def test_z3_is_stopped_from_a_thread(tasks):
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(list, worker.results("tasks:stuck_in_z3")).result() == ["started"]


def test_ctrl_c_kills_the_work_and_its_caches(tasks):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    (first,) = worker.results("tasks:pid")
    assert list(worker.results("tasks:pid")) == [first]
    with pytest.raises(KeyboardInterrupt):
        list(worker.results("tasks:interrupts", os.getpid()))
    with pytest.raises(ProcessLookupError):
        os.kill(first, 0)
    assert list(worker.results("tasks:pid")) != [first]


def test_a_statement_on_which_z3_runs_on_gets_an_answer():
    statement = "3/2 <= 1/(c^3*(a+b))+1/(a^3*(b+c))+1/(b^3*(c+a))"
    answer = prove(statement, dict.fromkeys("abc", "(0,inf)"), assume=["a*b*c = 1"], seconds=2)
    assert answer["verdict"] in ("proved", "unknown") and answer["understood"]["assume"]


def test_threads_do_not_mix_their_answers():
    statements = [f"exp(x) >= 1 + {n}*x" for n in (1, 2)] * 2
    with ThreadPoolExecutor(2) as threads:
        answers = threads.map(lambda statement: prove(statement, {"x": (-1, 1)}), statements)
    assert [answer["verdict"] for answer in answers] == ["proved", "refuted"] * 2


INTERRUPTED_CLAIM = """
import os, signal, threading, z3
from proofs_checks.authoring import *
from proofs_checks.kernel import arithmetic
x, real_check = real("x"), z3.Solver.check
def check(solver):
    z3.Solver.check = real_check
    os.kill(os.getpid(), signal.SIGINT)
    return z3.unknown
z3.Solver.check = check
try:
    arithmetic.follows(ge(x**2, 0), (), ())
except KeyboardInterrupt:
    print(arithmetic.follows(ge(x**2, 0), (), ()))
"""


def test_ctrl_c_in_a_claims_step_is_no_answer_of_z3():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED_CLAIM], capture_output=True, text=True)
    assert done.stdout == "True\n", done.stderr


def test_a_certificate_that_cannot_be_written_leaves_the_earlier_one(tmp_path):
    resource = pytest.importorskip("resource")
    (file := tmp_path / "proof.json").write_text("{}")

    def no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    command = [sys.executable, "-c", "from proofs_checks.cli import main; main()", "prove", "1 > 0"]
    done = subprocess.run(
        [*command, "--certificate", file], preexec_fn=no_room, capture_output=True
    )
    assert (done.returncode, json.loads(file.read_text())) == (2, {})
    assert list(tmp_path.iterdir()) == [file]
