"""Finding claims: by id in the ledger, or in a user's own file."""

import difflib
import functools
import re
import runpy
import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path

from proofs_checks.kernel.claims import Claim
from proofs_checks.kernel.no_floats import no_floats
from proofs_checks.paper import numbering
from proofs_checks.paper.inventory import JUDGED_BY, NOT_JUDGED, RESTATES
from proofs_checks.paper.ledger import CLAIMS
from theory.errors import InputError

_LONGEST_FIRST = sorted(CLAIMS, key=len, reverse=True)
CLAIM_IDS = re.compile("|".join(rf"{re.escape(name)}(?![\w/-]|\.\d)" for name in _LONGEST_FIRST))


def load_claims(file: str | Path) -> dict[str, Claim]:
    """Run a Python file, as pytest would, and collect the claims that it defines."""
    if not Path(file).is_file():
        raise InputError(f"there is no file {file}")
    try:
        with no_floats():
            names = runpy.run_path(str(file))
    except (Exception, SystemExit) as error:
        lines = [
            f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(file)
        ]
        where = f", line {lines[-1]}" if lines else ""
        raise InputError(f"{file}{where}: {type(error).__name__}: {error}") from None
    found: dict[str, Claim] = {}
    for claim in names.values():
        if not isinstance(claim, Claim) or CLAIMS.get(claim.id) is claim:
            continue
        if claim.id in JUDGED_BY or found.setdefault(claim.id, claim) is not claim:
            raise InputError(f"{file}: the id {claim.id} is already taken")
    if not found:
        raise InputError(f"{file} defines no claim; decorate a function with @claim(...)")
    return found


def select(ids: Sequence[str], own: Mapping[str, Claim]) -> list[Claim]:
    """The named claims; with no names, all of the user's own, or else all of the ledger."""
    known = {**{name: CLAIMS[judge] for name, judge in JUDGED_BY.items()}, **own}
    chosen = [known[name if name in known else _spelled(name, known)] for name in ids]
    return list(dict.fromkeys(chosen)) or list((own or CLAIMS).values())


def _spelled(text: str, known: Mapping[str, Claim]) -> str:
    """The id that a spelling such as "Thm. 5.1" stands for."""
    items = numbering.items_spelled(text)
    judges = list(dict.fromkeys(JUDGED_BY.get(item, item) for item in items))
    if len(judges) > 1:
        raise InputError(f"{text!r} could mean {' or '.join(judges)}")
    if judges and judges[0] in NOT_JUDGED:
        raise InputError(f"{judges[0]} has no verdict. {NOT_JUDGED[judges[0]]}")
    if judges:
        return judges[0]
    titled = [name for name, claim in CLAIMS.items() if text.lower() in claim.title.lower()]
    nearest = difflib.get_close_matches(text[:200], known, n=3) or titled[:5]
    hint = f"did you mean {', '.join(nearest)}?" if nearest else "`ole-check list` names them"
    raise InputError(f"there is no claim {text!r}; {hint}")


def used_by(claim: Claim) -> list[str]:
    """The statements whose proof in the paper uses this one directly."""
    return [other.id for other in CLAIMS.values() if claim.id in other.uses]


def downstream(claim: Claim) -> list[str]:
    """All statements whose proof in the paper rests on this one."""
    reached = used_by(claim)
    for name in reached:
        reached += [other for other in used_by(CLAIMS[name]) if other not in reached]
    return reached


@functools.cache
def _named_by(claim: Claim) -> set[str]:
    mentioned = CLAIM_IDS.findall(f"{claim.reading} {claim.fix} {claim.place}")
    return {*mentioned, *claim.repairs, RESTATES.get(claim.id, "")}


def relatives(claim: Claim) -> list[str]:
    """Its sharper forms, repairs and readings, and the claims of which it is one."""
    stem = claim.id.partition("/")[0]
    return [
        name
        for name, other in CLAIMS.items()
        if name != claim.id
        and (
            name in _named_by(claim)
            or claim.id in _named_by(other)
            or (name.partition("/")[0] == stem and stem in CLAIMS)
        )
    ]


def list_claims() -> list[dict[str, str]]:
    """List the ledger, without checking it.

    Returns:
        The `id`, `place` in the paper and `title` of each claim.

    Example:
        >>> "lemma-D.3" in [claim["id"] for claim in list_claims()]
        True
    """
    return [
        {"id": claim.id, "place": claim.place, "title": claim.title} for claim in CLAIMS.values()
    ]
