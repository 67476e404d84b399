"""Work in a process of its own, which can be stopped wherever it is: in SymPy, Arb or Z3.

A task is a generator. The caller gets all that it yields before its time runs out. Ctrl-C kills
the process, and its caches go with it. A process that finishes is kept for the next task.
"""

import atexit
import importlib
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

_TIMER = getattr(signal, "SIGPROF", None)
_OUT_OF_TIME = 124
_idle: dict[int, list["subprocess.Popen[bytes]"]] = {}  # by owner, since a fork inherits it
_watchdogs: list[threading.Timer] = []
_is_worker = False


def allow(seconds: float) -> None:
    """From a task: end this process after so much more processor time, or with 0 never."""
    if not _is_worker:
        return
    if _TIMER is not None:
        # The signal's default action needs no help from Python.
        signal.setitimer(signal.ITIMER_PROF, min(seconds, 1e8))
        return
    while _watchdogs:
        _watchdogs.pop().cancel()
    if seconds:
        _watchdogs.append(threading.Timer(min(seconds, 1e6), os._exit, [_OUT_OF_TIME]))
        _watchdogs[0].start()


def results(task: str, *arguments: Any) -> Iterator[Any]:
    """What the generator `module:name` yields. It raises here what it raises there."""
    request, worker = pickle.dumps((task, arguments)), _idle_or_new()
    assert worker.stdin is not None and worker.stdout is not None
    kind = "yield"
    try:
        worker.stdin.write(request)
        worker.stdin.flush()
        while kind == "yield":
            kind, value = pickle.load(worker.stdout)
            if kind == "yield":
                yield value
    except (EOFError, pickle.UnpicklingError, BrokenPipeError):
        if worker.wait() not in (_OUT_OF_TIME, -(_TIMER or _OUT_OF_TIME)):
            raise RuntimeError(f"the prover's process ended with status {worker.wait()}") from None
    finally:
        if kind == "yield":
            _stop(worker)
        else:
            _idle.setdefault(os.getpid(), []).append(worker)
    if kind == "raise":
        raise value


def _idle_or_new() -> "subprocess.Popen[bytes]":
    with suppress(IndexError):
        while (worker := _idle.get(os.getpid(), []).pop()).poll() is not None:
            _stop(worker)
        return worker
    # With the caller's own path, and without the working folder before it.
    path = os.pathsep.join(filter(None, sys.path))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
        start_new_session=True,
    )


def _stop(worker: "subprocess.Popen[bytes]") -> None:
    with suppress(BrokenPipeError), worker:
        worker.kill()


@atexit.register
def _stop_idle() -> None:
    for worker in _idle.pop(os.getpid(), []):
        _stop(worker)


def _send(replies: IO[bytes], kind: str, value: Any) -> None:
    replies.write(pickle.dumps((kind, value)))
    replies.flush()


def gathered(task: str, *arguments: Any) -> dict[str, Any]:
    """Each finding adds to the answer, so that what was found stands if time runs out."""
    return {key: value for found in results(task, *arguments) for key, value in found.items()}


def serve() -> None:
    global _is_worker
    _is_worker, replies = True, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Nothing that a library prints may pass for a reply.
    if _TIMER is not None:
        signal.signal(_TIMER, signal.SIG_DFL)
    with suppress(EOFError, BrokenPipeError):
        while True:
            task, arguments = pickle.load(sys.stdin.buffer)
            module, name = task.split(":")
            try:
                for value in getattr(importlib.import_module(module), name)(*arguments):
                    _send(replies, "yield", value)
                ending: tuple[str, Any] = "return", None
            except Exception as error:
                ending = "raise", _portable(error)
            allow(0)
            _send(replies, *ending)


def _portable(error: Exception) -> Exception:
    trace = "".join(traceback.format_exception(error))
    try:
        error = pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(f"{type(error).__name__}: {error}")
    if os.environ.get("OLE_TRACEBACK"):
        error.add_note(trace)
    return error


if __name__ == "__main__":
    importlib.import_module("proofs_checks.prover.worker").serve()
