"""Finding Coq, which since version 9 is called Rocq, and calling its programs."""

import hashlib
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from proofs_checks.coq.sources import ROOT_MODULE
from theory.errors import InputError

OLDEST = (8, 16)
SECONDS_ALLOWED = 1200
_PROGRAMS = {"coqc": "compile", "coqchk": "check", "coqdep": "dep"}
_MODULES = {"Coquelicot": "Coquelicot", "Interval": "Tactic"}


class CoqFailure(Exception):
    """Coq, or our audit of its answer, does not accept the sources."""


class Untranslatable(Exception):
    """A statement or a proof cannot be written in Coq. The message says which part."""


class NotInstalled(InputError):
    """Coq or a library is missing, or too old."""


def install_advice(libraries: Sequence[str] = ("Coquelicot",)) -> str:
    names = [name.lower() for name in libraries]
    apt = " ".join(["sudo apt-get install coq", *(f"libcoq-{name}" for name in names)])
    opam = " ".join(["opam install coq", *(f"coq-{name}" for name in names)])
    source = ", from Coq's repository coq-released" * bool(names)
    return (
        f"on Debian or Ubuntu run `{apt}`; elsewhere run `{opam}`{source}, and on a Mac get opam "
        "first with `brew install opam`"
    )


def _command(program: str) -> list[str] | None:
    if found := shutil.which(program):
        return [found]
    return [found, _PROGRAMS[program]] if (found := shutil.which("rocq")) else None


def is_installed() -> bool:
    return all(map(_command, _PROGRAMS))


def call(folder: Path, program: str, *arguments: str) -> str:
    """Run a Coq program on the sources in `folder`, and return all that it printed."""
    try:
        done = subprocess.run(
            [*(_command(program) or [program]), "-Q", ".", ROOT_MODULE, *arguments],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=SECONDS_ALLOWED,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise CoqFailure(f"{program} took over {SECONDS_ALLOWED} s on {arguments[-1]}") from None
    if done.returncode:
        raise CoqFailure(done.stdout.strip() or f"{program} failed on {arguments[-1]}")
    return done.stdout


def compile_file(folder: Path, file: str) -> str:
    return call(folder, "coqc", "-q", "-noglob", "-w", "-all", file)


def require_libraries(folder: Path, libraries: Sequence[str]) -> str:
    """Returns Coq's version, and leaves a compiled file that loads the libraries."""
    advice = install_advice(libraries)
    if not is_installed():
        raise NotInstalled(f"Coq is not installed; {advice}")
    found = re.search(r"version (([0-9]+)\.([0-9]+)\S*)", call(folder, "coqc", "--version"))
    if found is None or (int(found[2]), int(found[3])) < OLDEST:
        have = f"this is {found[1]}" if found else "its version is not known"
        raise NotInstalled(f"Coq {OLDEST[0]}.{OLDEST[1]} or later is needed, and {have}; {advice}")
    lines = [f"From {name} Require {_MODULES[name]}.\n" for name in libraries]
    (folder / "Probe.v").write_text("".join(["From Coq Require Reals.\n", *lines]), "utf-8")
    try:
        compile_file(folder, "Probe.v")
    except CoqFailure:
        wanted = " and ".join(libraries) or "its standard library"
        raise NotInstalled(f"Coq cannot load {wanted}; {advice}") from None
    return found[1]


def fingerprint(folder: Path) -> tuple[str, str]:
    """Coq's version, and a digest of the libraries: a compiled file holds those that it loads."""
    version = require_libraries(folder, ["Coquelicot"])
    return version, hashlib.sha256((folder / "Probe.vo").read_bytes()).hexdigest()


def how_to_recheck() -> str:
    if is_installed():
        return "To repeat it, run `ole-check coq`."
    return f"To repeat it, install Coq and run `ole-check coq`: {install_advice()}."
