"""Asking Coq what a compiled file states and assumes, and judging the answer."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from proofs_checks.coq.index import examples_in, theorems_in
from proofs_checks.coq.sources import ROOT_MODULE, module_of
from proofs_checks.coq.toolchain import CoqFailure, call, compile_file

ALLOWED_AXIOMS = (
    "ClassicalDedekindReals.sig_forall_dec",
    "ClassicalDedekindReals.sig_not_dec",
    "Classical_Prop.classic",
    "FunctionalExtensionality.functional_extensionality_dep",
)


def _axioms(printed: str, owner: str) -> list[str]:
    # An entry starts in the first column, and its type is indented.
    entries = re.findall(r"^\S+", printed.replace("Closed under the global context", ""), re.M)
    axioms = sorted(set(entries) - {"Axioms:"})
    if foreign := [axiom for axiom in axioms if axiom not in ALLOWED_AXIOMS]:
        raise CoqFailure(f"{owner} rests on what is not an allowed axiom: {', '.join(foreign)}")
    return axioms


def _lemmas(printed: str, loaded: Sequence[str]) -> list[str]:
    """Those of ours among the entries. Nothing is imported, so each has its module."""
    modules = {Path(file).stem for file in loaded}
    entries = re.findall(r"^(?:\w+\.)*(\w+)\.([\w']+)(?=\s)", printed, re.M)
    return sorted({name for module, name in entries if module in modules})


def _statement(printed: str) -> str:
    _, _, indented = printed.partition(":")
    return textwrap.dedent(" " * 6 + indented).strip()


def _generated_types(file: str, text: str) -> Iterator[str]:
    """Commands that fail unless each generated statement is the real type of its proof."""
    generated = [theorem.name for theorem in theorems_in({file: text}) if theorem.generated]
    wanted = [(name, name) for name in generated] + [
        (example.name, f"{name}_hypotheses")
        for example in examples_in({file: text})
        for name in example.meets
        if name in generated
    ]
    for name, statement in wanted:
        yield (
            f"Goal True. let stated := type of @{module_of(file)}.{name} in "
            f"tryif unify stated {ROOT_MODULE}.Ledger.{statement} then idtac "
            f'else fail "{name} does not state Ledger.{statement}". Abort.'
        )


def _refuse_unread_names(name: str, statement: str, unread: Sequence[str]) -> None:
    # Only the definitions are imported, so Coq prints any other name of ours with its module.
    modules = {Path(file).stem for file in unread}
    for qualified in re.findall(r"\w+(?:\.\w+)+", statement):
        if modules & set(qualified.split(".")[:-1]):
            raise CoqFailure(f"the statement of {name} holds {qualified}, which is no definition")


def audit(folder: Path, file: str, text: str, loaded: Sequence[str]) -> dict[str, Any]:
    """The statement of each theorem and example in a compiled file, and what each theorem uses.

    `loaded` lists the file and all of ours that it imports.
    """
    definitions = sorted(other for other in loaded if other.startswith("Definitions/"))
    theorems = [theorem.name for theorem in theorems_in({file: text})]
    examples = [example.name for example in examples_in({file: text})]
    if not theorems + examples:
        return {}
    module = module_of(file)
    stem = "Audit_" + module.replace(".", "_")
    # Assumptions come before any import, so that each axiom is printed with its module.
    script = [
        f"Require {module}.",
        *_generated_types(file, text),
        f"Definition examples := ({', '.join(['tt', *(f'@{module}.{e}' for e in examples)])}).",
        f'Redirect "{stem}.examples" Print Assumptions examples.',
        *(f'Redirect "{stem}.{n}.axioms" Print Assumptions {module}.{n}.' for n in theorems),
        "Set Printing Depth 1.",
        *(f'Redirect "{stem}.{n}.uses" Print Opaque Dependencies {module}.{n}.' for n in theorems),
        "From Coq Require Import Reals List.",
        "From Coquelicot Require Import Coquelicot.",
        *(f"Import {module_of(definition)}." for definition in definitions),
        "Import ListNotations. Open Scope R_scope.",
        "Set Printing Width 96. Set Printing Depth 100000.",
        *(f'Redirect "{stem}.{n}.type" Check @{module}.{n}.' for n in theorems + examples),
    ]
    (folder / f"{stem}.v").write_text("\n".join(script) + "\n", "utf-8")
    compile_file(folder, f"{stem}.v")

    def printed(part: str) -> str:
        return (folder / f"{stem}.{part}.out").read_text("utf-8")

    found: dict[str, Any] = {
        name: {"statement": _statement(printed(f"{name}.type"))} for name in theorems + examples
    }
    unread = [other for other in loaded if other not in definitions]
    for name, entry in found.items():
        _refuse_unread_names(name, entry["statement"], unread)
    for name in theorems:
        found[name]["axioms"] = _axioms(printed(f"{name}.axioms"), name)
        found[name]["uses"] = [name, *_lemmas(printed(f"{name}.uses"), loaded)]
    _axioms(printed("examples"), f"an example in {file}")
    return found


def recheck(folder: Path, files: Sequence[str]) -> None:
    """Run the independent checker, which also lists assumptions that no theorem uses."""
    modules = [option for file in files for option in ("-norec", module_of(file))]
    summary = call(folder, "coqchk", "-silent", "-o", *modules)
    if "* Axioms:" not in summary:
        raise CoqFailure(f"coqchk listed no axioms, so its answer is not understood:\n{summary}")
    if ours := re.findall(rf"^\s+({ROOT_MODULE}\.\S+)$", summary, re.M):
        raise CoqFailure(f"assumed, admitted or left unchecked in our sources: {', '.join(ours)}")
