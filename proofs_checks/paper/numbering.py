"""The paper's numbers as people write them: from an id to "Theorem 5.1", and back."""

import functools
import re
from collections.abc import Iterator

from proofs_checks.paper.inventory import ITEMS, NAMES, OWN_STATEMENTS, REMARKS
from proofs_checks.paper.ledger import CLAIMS

# The first word of each is shown.
WORDS = {
    "theorem": ["Theorem", "thm", "th"],
    "lemma": ["Lemma", "lem"],
    "prop": ["Proposition", "prop"],
    "cor": ["Corollary", "cor"],
    "remark": ["Remark", "rem", "rmk"],
    "definition": ["Definition", "def", "defn"],
    "assumption": ["Assumption", "assum", "ass"],
    "eq": ["Eq.", "equation", "eqn", "eqs"],
    "table": ["Table", "tab"],
    "algorithm": ["Algorithm", "alg"],
    "section": ["Section", "sec", "appendix", "app"],
}
_STATEMENTS = ("lemma", "prop", "cor", "remark", "definition", "assumption")
_SURNAMES = "gibbs|freedman"


def _parts(name: str) -> tuple[str, str, str]:
    stem, _, suffix = name.partition("/")
    kind, _, number = stem.partition("-")
    return kind, number, suffix


def number_of(name: str) -> str:
    """As the paper prints it, such as "Lemma D.3" for lemma-D.3 and for lemma-D.3/sharp."""
    kind, number, _ = _parts(name)
    return f"{'App.' if kind == 'section' and number[0].isalpha() else WORDS[kind][0]} {number}"


def label(name: str) -> str:
    """What to call a claim. One of ours never goes by the paper's bare number."""
    if name in ITEMS or name in OWN_STATEMENTS:
        part = re.sub(_SURNAMES, lambda found: found[0].title(), _parts(name)[2].replace("-", " "))
        return ", ".join(filter(None, [number_of(name), part]))
    if name not in CLAIMS:
        return name
    number = re.sub(r"^Eq\.", "eq.", number_of(name))
    if name in REMARKS:
        return f"Our remark on {number}"
    if CLAIMS[name].place.endswith("sharpened"):
        return f"Sharper form of {number}"
    if any(
        name in claim.repairs for claim in CLAIMS.values() if number_of(claim.id) == number_of(name)
    ):
        return f"Repair of {number}"
    return f"Side statement on {number}"


def key(spelling: str) -> str:
    """Case, spaces and punctuation make no difference. `site.js` does the same."""
    return re.sub(r"[^a-z0-9]", "", spelling.lower())


def _spellings() -> Iterator[list[tuple[str, str]]]:
    """(spelling, item) in tiers: a later tier counts only where the earlier ones have nothing."""
    items = [(name, *_parts(name)) for name in dict.fromkeys([*ITEMS, *CLAIMS])]
    yield [(w + n + suffix, name) for name, kind, n, suffix in items for w in (kind, *WORDS[kind])]
    yield [(title, name) for name, titles in NAMES.items() for title in titles]
    items = [item for item in items if item[0] in ITEMS]
    yield [(w + n, name) for name, kind, n, _ in items for w in WORDS[kind]]
    # The paper's own cross-references call every statement a theorem.
    numbered = [(name, kind, n) for name, kind, n, suffix in items if not suffix]
    others = [(name, n) for name, kind, n in numbered if kind in _STATEMENTS]
    yield [(word + n, name) for name, n in others for word in WORDS["theorem"]]
    yield [(n, name) for name, _, n in sorted(numbered, key=lambda i: i[1] == "eq") if "." in n]


@functools.cache
def spellings() -> dict[str, list[str]]:
    """The items that each `key` may stand for, the likeliest first."""
    table: dict[str, list[str]] = {}
    for tier in _spellings():
        found: dict[str, dict[str, None]] = {}
        for spelling, name in tier:
            found.setdefault(key(spelling), {})[name] = None
        table = {spelled: list(names) for spelled, names in found.items()} | table
    return table


def items_spelled(text: str) -> list[str]:
    """A number in brackets is an equation's, and one after § a section's."""
    text = re.sub(r"^\s*\(([\w.]+)\)\s*$", r"eq \1", text.replace("§", "section"))
    return spellings().get(key(text), [])
