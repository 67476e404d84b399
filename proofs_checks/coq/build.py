"""Compiling, rechecking and auditing sources in a scratch folder, in parallel.

A file is taken from the cache only if it passed all three before, with the same text, the same
files below it, the same Coq and libraries, and the same audit.
"""

import graphlib
import hashlib
import os
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from proofs_checks.coq import cache
from proofs_checks.coq.audit import audit, recheck
from proofs_checks.coq.sources import Sources, digest
from proofs_checks.coq.toolchain import call, compile_file, fingerprint

Progress = Callable[[int, int], None]
MOST_PROCESSES = 8


def checker_digest() -> str:
    """Of the Python that judges the sources: a stricter audit must not inherit old successes."""
    return digest([file.read_text("utf-8") for file in sorted(Path(__file__).parent.glob("*.py"))])


def _processes() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_PROCESSES)


def _imports(folder: Path, sources: Sources) -> dict[str, list[str]]:
    imports = {}
    for rule in call(folder, "coqdep", *sources).splitlines():
        targets, _, needs = rule.partition(": ")
        if (first := targets.split(" ")[0]).endswith(".vo"):
            files = [os.path.normpath(need).removesuffix("o") for need in needs.split()[1:]]
            imports[first.removesuffix("o")] = [file for file in files if file in sources]
    return imports


class Build:
    """The `wanted` files and all that they import, written out in `folder`."""

    def __init__(self, folder: Path, sources: Sources, wanted: Iterable[str]) -> None:
        self.folder, self.sources = folder, sources
        self.version, libraries = fingerprint(folder)
        tools = digest(self.version, libraries, checker_digest())
        for file, text in sources.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(text, "utf-8")
        self.imports = _imports(folder, sources)
        files = self.below(wanted)
        self.keys: dict[str, str] = {}
        for file in graphlib.TopologicalSorter({f: self.imports[f] for f in files}).static_order():
            below = [self.keys[other] for other in self.imports[file]]
            self.keys[file] = digest(tools, file, sources[file], below)

    def below(self, files: Iterable[str]) -> list[str]:
        reached = list(dict.fromkeys(files))
        for file in reached:
            reached += [other for other in self.imports[file] if other not in reached]
        return reached

    def run(self, fresh: bool, report: Progress) -> dict[str, dict[str, Any]]:
        """The audit of each file. Raises `CoqFailure` at the first that fails."""
        audits: dict[str, dict[str, Any]] = {}
        for file in [] if fresh else self.keys:
            imports_restored = all(other in audits for other in self.imports[file])
            if imports_restored and (kept := self._restore(file)) is not None:
                audits[file] = kept
        stale = [file for file in self.keys if file not in audits]
        pool = ThreadPoolExecutor(_processes())
        try:
            self._compile(pool, stale, lambda done: report(done, 2 * len(stale)))
            shares = [stale[start :: _processes()] for start in range(_processes())]
            rechecks = [pool.submit(recheck, self.folder, share) for share in shares if share]
            for done, found in enumerate(pool.map(self._audit, stale)):
                audits[stale[done]] = found
                report(len(stale) + done + 1, 2 * len(stale))
            for job in rechecks:
                job.result()
        finally:
            pool.shutdown(cancel_futures=True)
        for file in stale:
            self._keep(file, audits[file])
        return audits

    def _compile(
        self, pool: ThreadPoolExecutor, files: list[str], report: Callable[[int], None]
    ) -> None:
        order = graphlib.TopologicalSorter(
            {file: [other for other in self.imports[file] if other in files] for file in files}
        )
        order.prepare()
        running: dict[Future[str], str] = {}
        compiled = 0
        while order.is_active():
            running |= {pool.submit(compile_file, self.folder, f): f for f in order.get_ready()}
            for job in wait(running, return_when=FIRST_COMPLETED).done:
                job.result()
                order.done(running.pop(job))
                report(compiled := compiled + 1)

    def _audit(self, file: str) -> dict[str, Any]:
        return audit(self.folder, file, self.sources[file], self.below([file]))

    def _restore(self, file: str) -> dict[str, Any] | None:
        record = cache.read_record(self.keys[file]) or {}
        compiled = cache.read_bytes(f"{self.keys[file]}.vo")
        if compiled is None or record.get("compiled") != hashlib.sha256(compiled).hexdigest():
            return None
        (self.folder / f"{file}o").write_bytes(compiled)
        return record.get("audit")

    def _keep(self, file: str, found: dict[str, Any]) -> None:
        compiled = (self.folder / f"{file}o").read_bytes()
        cache.write_bytes(f"{self.keys[file]}.vo", compiled)
        record = {"compiled": hashlib.sha256(compiled).hexdigest(), "audit": found}
        cache.write_record(self.keys[file], record)
