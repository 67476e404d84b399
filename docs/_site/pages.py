"""The generated pages: the checker's findings, put through the templates."""

import inspect
import json
import re
from collections.abc import Iterator, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

import jinja2
import pygments
from markupsafe import Markup
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

import proofs_checks.kernel
from _site import coq, figures, graph, links, reference
from proofs_checks.checking import standing
from proofs_checks.checking.reports import Report
from proofs_checks.checking.runs import Run
from proofs_checks.coq.index import shipped_places
from proofs_checks.exposition import errata, mathematics
from proofs_checks.exposition.outline import ORDER, Outline, terms_of
from proofs_checks.kernel.cited import CITED
from proofs_checks.kernel.claims import Claim
from proofs_checks.paper import catalogue, inventory, numbering
from proofs_checks.paper.ledger import CLAIMS, TOPICS

LIBRARIES = {
    "sympy": "expands, factors and differentiates",
    "python-flint": "ball arithmetic (Arb)",
    "z3-solver": "decides the rule of arithmetic",
}


def _outline(claim: Claim, run: Run, reports: Mapping[str, Report]) -> Outline:
    return Outline(claim, run.checker.check(claim), reports[claim.id])


def _environment(run: Run, reports: Mapping[str, Report]) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    writer = links.SiteWriter(reports)
    environment.filters.update(
        slug=links.slug,
        link=links.link,
        address=links.address,
        badge=links.badge,
        look=links.look,
        prose=writer.prose,
        line=writer.line,
        block=writer.block,
        markdown=lambda text: Markup(re.sub(r"([\\`*_\[\]<>$])", r"\\\1", text)),
    )
    environment.globals.update(
        claims=CLAIMS,
        topics=TOPICS,
        reports=reports,
        inventory=inventory,
        standing=standing,
        signs=links.SIGNS,
        check=run.checker.check,
        catalogue=catalogue,
        coq_files={file: coq.page_of(file) for file in coq.files()},
        coq_rechecked=run.result(list(reports.values()))["coq_rechecked"],
        outline=lambda claim: _outline(claim, run, reports),
        order=ORDER,
        mathematics=mathematics,
        numbering=numbering,
        terms=terms_of,
        errata=errata,
        graph=graph,
        plots={
            name: (plot.__name__, caption)
            for plot, (caption, names) in figures.PLOTS.items()
            for name in names
        },
    )
    return environment


def _kernel_files() -> list[tuple[str, int, str]]:
    files = sorted(Path(proofs_checks.kernel.__file__).parent.glob("[a-z]*.py"))
    texts = {file.name: file.read_text(encoding="utf-8").splitlines() for file in files}
    return [(name, len(lines), lines[0].strip('"')) for name, lines in texts.items()]


def _highlighted(source: str, language: str) -> Markup:
    formatter = HtmlFormatter(lineanchors="L")
    return Markup(pygments.highlight(source, get_lexer_by_name(language), formatter))


def render_all(run: Run, reports: Mapping[str, Report]) -> Iterator[tuple[str, str]]:
    environment = _environment(run, reports)

    def render(template: str, **values: Any) -> str:
        return environment.get_template(f"{template}.j2").render(**values)

    modules = {}
    for claim in CLAIMS.values():
        module = inspect.getmodule(claim.build)
        assert module is not None
        modules[page := f"source-{links.slug(module.__name__.rpartition('.')[2])}"] = module
        source = f"{page}.html#L-{claim.build.__code__.co_firstlineno}"
        yield (
            links.slug(claim.id),
            render("claim", claim=claim, source=source, module=module),
        )
    for page, module in modules.items():
        code = _highlighted(inspect.getsource(module), "python")
        yield page, render("source", name=Path(inspect.getfile(module)).name, code=code)
    for file, text in coq.files().items():
        yield coq.page_of(file), render("source", name=file, code=_highlighted(text, "coq"))
    for topic, claims in TOPICS.items():
        yield links.slug(topic), render("topic", topic=topic, members=claims)
    lemmas = [result for result in run.checker.findings if not isinstance(result, Claim)]
    libraries = [(name, metadata.version(name), job) for name, job in LIBRARIES.items()]
    yield "lemmas", render("lemmas", lemmas=lemmas)
    for lemma in lemmas:
        yield links.address(lemma).removesuffix(".html"), render("lemma", lemma=lemma)
    yield "trust", render("trust", cited=CITED, files=_kernel_files(), libraries=libraries)
    yield "graph", render("graph")
    yield "errata", render("errata")
    yield "inventory", render("inventory")
    yield "commands", reference.commands()
    yield "api", reference.api()
    yield "parts/summary", render("summary", totals=standing.totals(reports.values()))
    yield "parts/table", render("table")


def search_table(run: Run, reports: Mapping[str, Report]) -> str:
    """A script with the page for each number and each name in Coq, which the search puts first."""

    def hit(item: str) -> list[str]:
        if item in inventory.NOT_JUDGED:
            title = f"{numbering.label(item)} (no verdict): {inventory.NOT_JUDGED[item]}"
            return ["generated/inventory", title, f"#{links.slug(item)}"]
        judge = inventory.JUDGED_BY[item]
        title = _outline(CLAIMS[judge], run, reports).heading
        title = title if judge == item else f"{numbering.label(item)}, under {title}"
        return [f"generated/{links.slug(judge)}", title, ""]

    table = {key: list(items) for key, items in numbering.spellings().items()}
    hits = {item: hit(item) for items in table.values() for item in items}
    for name, (place, *_) in shipped_places().items():
        title = f"{name}: {place.kind.lower()} in Coq, {place.file}"
        hits[name] = [f"generated/{coq.page_of(place.file)}", title, f"#L-{place.line}"]
        stated = [id for id, r in reports.items() if name in [t.name for t in r.theorems]]
        hits |= {id: hit(id) for id in stated}
        found = table.setdefault(numbering.key(name), [])
        found += [item for item in (*stated, name) if item not in found]
    return f"const SPELLINGS = {json.dumps(table)};\nconst HITS = {json.dumps(hits)};\n"
