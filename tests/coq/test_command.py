"""The command and its cache, on two small files in place of the shipped ones."""

import json
import os
import shutil

import pytest

from proofs_checks.coq import build, cache, checking, record, toolchain
from proofs_checks.coq.checking import check_in_coq


@pytest.fixture
def small(monkeypatch, tmp_path):
    sources = {
        "Definitions/Two.v": "Definition two := 2.\n",
        "Theorems/Four.v": "From OLE Require Import Definitions.Two.\n"
        "(* Claims: lemma-D.3\n   Lacks: Nearly all. *)\n"
        "Theorem four : (two + two = 4)%nat. Proof. reflexivity. Qed.\n",
    }
    monkeypatch.setenv(cache.FOLDER_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setattr(checking, "all_sources", lambda: dict(sources))
    monkeypatch.setattr(record, "shipped_sources", lambda: dict(sources))
    return sources


@pytest.fixture
def compiled(monkeypatch):
    files, compile_file = [], build.compile_file

    def recording(folder, file):
        files.append(file)
        return compile_file(folder, file)

    monkeypatch.setattr(build, "compile_file", recording)
    return files


def test_success_lists_the_theorems_and_is_remembered(coq, small, ole_check):
    assert record.local() is None
    status, out, _ = ole_check("coq", "--json")
    assert status == 0 and json.loads(out)["theorems"] == record.local().theorems
    assert json.loads(out)["theorems"] == [
        {
            "name": "four",
            "claims": ["lemma-D.3"],
            "partial": True,
            "lacks": "Nearly all.",
            "generated": False,
            "file": "Theorems/Four.v",
            "statement": "(two + two)%nat = 4%nat",
            "axioms": [],
        }
    ]
    status, out, _ = ole_check("coq")
    assert status == 0 and "partial: Nearly all." in out and "axioms: none" in out


def test_a_success_does_not_outlive_a_change_below_it(coq, small, ole_check):
    assert check_in_coq()["ok"]
    small["Definitions/Two.v"] = "Definition two := 3.\n"
    assert record.local() is None
    status, out, _ = ole_check("coq", "--json")
    assert status == 1 and "Four.v" in json.loads(out)["error"]
    assert record.local() is None


def test_only_what_changed_or_was_damaged_is_compiled_again(coq, small, compiled):
    def compiles(**options):
        compiled.clear()
        assert check_in_coq(**options)["ok"]
        return compiled

    assert compiles() == list(small)
    assert compiles() == []
    assert compiles(fresh=True) == list(small)
    small["Theorems/Four.v"] += "(* a remark *)\n"
    assert compiles() == ["Theorems/Four.v"]
    for entry in cache.folder().glob("*.vo"):
        entry.write_bytes(b"damaged")
    assert compiles() == list(small)


def test_without_coq(small, ole_check, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    status, out, error = ole_check("coq", "--json")
    assert (
        (status, out) == (2, "") and toolchain.install_advice() in error and error.count("\n") == 1
    )
    status, out, _ = ole_check("coq", "--if-installed")
    assert (
        status == 0
        and toolchain.install_advice() in out
        and "not rechecked" in out
        and out.count("\n") == 1
    )
    assert record.local() is None


@pytest.mark.parametrize(
    ("id", "message"), [("lemma-D.33", "did you mean"), ("theorem-3.2", "no theorem in Coq")]
)
def test_bad_ids(small, ole_check, id, message):
    status, _, error = ole_check("coq", id)
    assert status == 2 and message in error


def program(folder, name, script):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)


def test_an_old_coq_is_named(small, ole_check, monkeypatch, tmp_path):
    for name in ("coqc", "coqchk", "coqdep"):
        program(tmp_path, name, "echo The Coq Proof Assistant, version 8.11.2")
    monkeypatch.setenv("PATH", str(tmp_path))
    status, _, error = ole_check("coq")
    assert status == 2 and all(word in error for word in ("8.11.2", "apt-get", "opam", "brew"))


def test_rocq_is_found_under_its_own_name(coq, small, monkeypatch, tmp_path):
    names = {"compile": "coqc", "check": "coqchk", "dep": "coqdep"}
    cases = " ".join(f'{verb}) exec {shutil.which(name)} "$@";;' for verb, name in names.items())
    program(
        tmp_path, "rocq", f"PATH={os.environ['PATH']}; verb=$1; shift; case $verb in {cases} esac"
    )
    monkeypatch.setenv("PATH", str(tmp_path))
    assert check_in_coq()["ok"]
