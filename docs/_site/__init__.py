"""A Sphinx extension that checks the ledger, and then writes its pages into docs/generated."""

import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.errors import SphinxError

from _site import figures, pages
from proofs_checks.checking.runs import Run, second_process
from proofs_checks.evidence.simulations import story_curves
from proofs_checks.paper.ledger import CLAIMS


def generate(app: Sphinx) -> None:
    run, claims = Run(), list(CLAIMS.values())
    with second_process() as worker:
        run.start_simulations(claims, worker)
        story = worker.submit(story_curves, 0, False)
        reports = {report.id: report for report in run.reports(claims, mutants=True)}
        for name, report in reports.items():
            if report.problems:
                raise SphinxError(f"the claim {name} fails: {'; '.join(report.problems)}")
        texts = dict(pages.render_all(run, reports))
        numbers = pages.search_table(run, reports)
        curves = story.result()
    folder = Path(app.srcdir) / "generated"
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "parts").mkdir(parents=True)
    (static := Path(app.outdir) / "_static").mkdir(parents=True, exist_ok=True)
    (static / "numbers.js").write_text(numbers, encoding="utf-8")
    figures.draw_all(folder, curves)
    for name, text in texts.items():
        (folder / f"{name}.md").write_text(text, encoding="utf-8")


def add_numbers_to_search(app: Sphinx, page: str, *_: Any) -> None:
    if page == "search":
        app.add_js_file("numbers.js")


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("builder-inited", generate)
    app.connect("html-page-context", add_numbers_to_search)
    # The proof pages hold their formulas as HTML, where Sphinx does not look for mathematics.
    app.set_html_assets_policy("always")
    return {"parallel_read_safe": True}
