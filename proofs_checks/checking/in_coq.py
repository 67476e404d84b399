"""Which claims a run of Coq covers: one on this machine, or else the recorded one."""

import functools
from dataclasses import fields
from typing import Any

from proofs_checks.checking.reports import CheckedTheorem
from proofs_checks.coq import record
from proofs_checks.coq.pins import digest_of
from proofs_checks.kernel.claims import Claim, Lemma
from proofs_checks.paper.ledger import CLAIMS


class CoqRuns:
    @functools.cached_property
    def local(self) -> record.Record | None:
        return record.local()

    @functools.cached_property
    def shipped(self) -> record.Record | None:
        return record.shipped()

    def theorems(self, result: Lemma, argument: Any) -> tuple[list[CheckedTheorem], bool]:
        """Those that were checked for this very argument, and whether on this machine."""
        if not isinstance(result, Claim) or CLAIMS.get(result.id) is not result or not argument:
            return [], False
        digest, names = digest_of(result, argument), [f.name for f in fields(CheckedTheorem)]
        for run in filter(None, (self.local, self.shipped)):
            if found := run.theorems_of(result.id, digest):
                return [
                    CheckedTheorem(*(each[n] for n in names)) for each in found
                ], run is self.local
        return [], False

    def cover(self, result: Lemma, argument: Any) -> bool:
        return bool(self.theorems(result, argument)[0])
