"""Coq on the site: a page for each source, and statements whose names lead to their definitions."""

import re

from markupsafe import Markup, escape

from proofs_checks.coq.index import shipped_places
from proofs_checks.coq.sources import THEORIES, definition_files, shipped_sources

_NAME = re.compile(r"([A-Za-z_][\w']*)")
# Names after `forall`, `exists` or `fun`, up to their type; a further group of them; after `let`.
_BOUND = re.compile(r"(?:\b(?:forall|exists|fun|let) |\()\(?([\w' ]+) :")


def page_of(file: str) -> str:
    return "coq-" + re.sub(r"[^a-z0-9]+", "-", file.removesuffix(".v").lower())


def files() -> dict[str, str]:
    """The definitions in reading order, and then the rest."""
    sources = shipped_sources()
    first = [file.relative_to(THEORIES).as_posix() for file in definition_files()]
    return {file: sources[file] for file in (*first, *sources)}


def address(name: str) -> str:
    place = shipped_places()[name][0]
    return f"{page_of(place.file)}.html#L-{place.line}"


def linked(statement: str) -> Markup:
    """On one line, since a blank or indented one would end the block in Markdown."""
    bound = {name for names in _BOUND.findall(statement) for name in names.split()}

    def shown(word: str) -> Markup:
        places = [p for p in shipped_places().get(word, []) if p.file.startswith("Definitions/")]
        if word in bound or not places:
            return escape(word)
        target = f"{page_of(places[0].file)}.html#L-{places[0].line}"
        return Markup('<a href="{}">{}</a>').format(target, word)

    text = Markup("").join(map(shown, _NAME.split(statement))).replace("\n", Markup("&#10;"))
    return Markup('<div class="highlight coq"><pre>{}</pre></div>').format(text)
