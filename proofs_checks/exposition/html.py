"""An outline as HTML. A page of its own has MathML, and so needs no script and no network."""

import html
import re
from collections.abc import Sequence
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from proofs_checks.exposition import tex
from proofs_checks.exposition.blocks import (
    Block,
    Bullets,
    Clauses,
    CoqName,
    CoqSource,
    Formula,
    Line,
    Link,
    Math,
    Paragraph,
    ProofStep,
    Reasoning,
    Strong,
)
from proofs_checks.exposition.outline import ORDER, Outline

PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; }}
body {{ max-width: 46em; margin: 2em auto; padding: 0 1em; font: 1.05em/1.5 serif; }}
h1 {{ font-size: 1.5em; }} h2 {{ font-size: 1.15em; }} li {{ margin: .3em 0; }}
dl {{ display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: .5em 1em;
  align-items: baseline; }}
dt {{ font-weight: bold; }} dd {{ margin: 0; }} .formula {{ overflow-x: auto; padding: .2em 0; }}
.displayed {{ margin-left: 1.5em; }} pre {{ overflow-x: auto; font-size: .8em; }}
.reason {{ opacity: .75; font-size: .9em; }} .kind {{ font-variant: small-caps; }}
</style></head><body>
<h1>{title}</h1>
<p><code>{id}</code> {place}</p>
{body}
</body></html>
"""


def _each(template: str, items: Sequence[Markup]) -> Markup:
    return Markup("").join(Markup(template).format(item) for item in items)


class HtmlWriter:
    """The site overrides `math`, `link`, `kind` and `coq`."""

    def math(self, source: str) -> Markup:
        element = convert_to_element(source)
        for node in element.iter():  # The converter leaves character references in the text.
            node.text = node.text and html.unescape(node.text)
        return Markup(ElementTree.tostring(element, encoding="unicode"))

    def link(self, link: Link) -> Markup:
        is_code = isinstance(link.target, CoqName)
        return Markup("<code>{}</code>").format(link.text) if is_code else escape(link.text)

    def kind(self, kind: str) -> Markup:
        return Markup('<span class="kind">[{}]</span>').format(kind)

    def coq(self, text: str) -> Markup:
        return Markup("<pre>{}</pre>").format(text)

    def prose(self, text: str) -> Markup:
        lowered = tex.SUBSCRIPT.sub(lambda m: f"<sub>{m[1] or m[2]}</sub>", str(escape(text)))
        return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", lowered))

    def line(self, line: Line) -> Markup:
        return Markup("").join(map(self._part, line))

    def _part(self, part: str | Math | Formula | Link | Strong) -> Markup:
        if isinstance(part, Math | Formula):
            return Markup("<wbr>").join(map(self.math, tex.pieces_of(part)))
        if isinstance(part, Strong):
            return Markup("<strong>{}</strong>").format(part.text)
        return self.link(part) if isinstance(part, Link) else self.prose(part)

    def _formulas(self, lines: Sequence[Line]) -> Markup:
        return _each('<div class="formula">{}</div>', [self.line(line) for line in lines])

    def _step(self, step: ProofStep) -> Markup:
        if isinstance(step.formula, str):
            layout = '{}<div class="formula displayed">{}</div><div class="reason">{} {}</div>'
            why, formula = self.prose(step.why), self.prose(step.formula)
            return Markup(layout).format(
                why, formula, self.kind(step.kind), self.line(step.sources)
            )
        lines: list[Line] = [["Let ", *line, "."] for line in step.definitions]
        return Markup('{}<div class="reason">{} {} {}{}</div>').format(
            self._formulas([*lines, ["⋯" * step.formula.continued, step.formula]]),
            self.prose(step.why),
            self.kind(step.kind),
            self.line(step.sources),
            self.block(step.reasoning) if step.reasoning else "",
        )

    def block(self, block: Block) -> Markup:
        if isinstance(block, Paragraph):
            style = "formula reason" if block.aside else "formula"
            return Markup('<p class="{}">{}</p>').format(style, self.line(block.line))
        if isinstance(block, Reasoning):
            paragraph = Markup('<div class="formula" style="margin-left: {}em">{}</div>')
            parts = (paragraph.format(min(depth, 4), self.line(x)) for depth, x in block.paragraphs)
            return Markup("").join(parts)
        if isinstance(block, CoqSource):
            return self.coq(block.text)
        if isinstance(block, Bullets):
            items = _each('<li class="formula">{}</li>', [self.line(x) for x in block.lines])
            return Markup("<ul>{}</ul>").format(items)
        if isinstance(block, Clauses):
            clause = Markup("<dt>{}</dt><dd>{}</dd>")
            clauses = (clause.format(lead, self._formulas(lines)) for lead, lines in block.clauses)
            return Markup('<dl class="statement">{}</dl>').format(Markup("").join(clauses))
        steps = _each("<li>{}</li>", [self._step(step) for step in block.steps])
        return Markup('<ol class="steps">{}</ol>').format(steps)


def html_document(outline: Outline) -> str:
    writer, body = HtmlWriter(), []
    for section in outline.sections(ORDER).values():
        body += [Markup("<h2>{}</h2>").format(section.heading)] if section.heading else []
        body += map(writer.block, section.blocks)
    claim = outline.claim
    fields = {"title": outline.heading, "id": claim.id, "place": claim.place}
    return str(Markup(PAGE).format(**fields, body=Markup("\n").join(body)))
