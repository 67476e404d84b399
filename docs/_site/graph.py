"""The paper's dependency graph, laid out by Graphviz: arrows run from left to right."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from xml.etree import ElementTree

import pygraphviz
from markupsafe import Markup

from _site import links
from proofs_checks.checking.reports import Report
from proofs_checks.kernel.claims import Claim
from proofs_checks.paper import catalogue, numbering
from proofs_checks.paper.ledger import CLAIMS

Reports = Mapping[str, Report]
FONT_SIZE = 12  # pixels at the least: the drawing scrolls rather than shrink below that
LINE = 10  # letters of a label, so that the longest chain of statements fits a laptop


def _laid_out(names: Sequence[str], reports: Reports, here: str) -> ElementTree.Element:
    graph = pygraphviz.AGraph(directed=True, rankdir="LR", nodesep=0.2, ranksep=0.2)
    graph.graph_attr["bgcolor"] = "transparent"
    graph.node_attr.update(shape="box", height=0.3, margin="0.05,0.04")
    graph.node_attr.update(fontname="Helvetica", fontsize=FONT_SIZE)
    graph.edge_attr.update(arrowsize=0.6)
    for name in names:
        look = links.look(reports[name])
        label = numbering.label(name).replace("Proposition", "Prop.").replace("Corollary", "Cor.")
        lines = textwrap.wrap(f"{links.SIGNS[look]} {label}", LINE, break_long_words=False)
        graph.add_node(
            name,
            label="\\n".join(lines),
            href=links.address(name),
            tooltip=f"{look}: {CLAIMS[name].title}",
            style="rounded" if look == "proved" else "solid",
            **{"class": look + " here" * (name == here)},
        )
    for name in names:
        for used in (used for used in CLAIMS[name].uses if used in names):
            graph.add_edge(used, name, **{"class": links.look(reports[used])})
    source = graph.draw(format="svg_inline", prog="dot").decode()
    return ElementTree.fromstring(re.sub(r' xmlns(:xlink)?="[^"]*"|xlink:', "", source))


def drawing(names: Sequence[str], reports: Reports, here: str = "") -> Markup:
    """Nodes and edges carry their claims' ids, for the script. The view opens on `here`."""
    svg = _laid_out(names, reports, here)
    for group in svg.iter("g"):
        group.attrib.pop("id", None)
        if (title := group.find("title")) is None:
            continue
        group.remove(title)
        name, kinds = title.text or "", group.get("class", "").split()
        if "node" in kinds:
            group.set("data-id", name)
        elif "edge" in kinds:
            group.attrib |= dict(zip(("data-from", "data-to"), name.split("->"), strict=True))
    for text in svg.iter("text"):
        text.set("class", "nohighlight")  # Sphinx's highlighter breaks on SVG.
    width = float(svg.attrib.pop("width").removesuffix("pt"))
    svg.attrib.pop("height")
    svg.attrib |= {"role": "group", "aria-label": "Dependency graph"}
    svg.set("style", f"min-width: {width + 1:.0f}px; max-width: {1.2 * width:.0f}px")
    # A blank line would end the HTML block of the Markdown page.
    html = re.sub(r">\s+<", "> <", ElementTree.tostring(svg, encoding="unicode"))
    return Markup('<div class="graph">{}</div>').format(Markup(html))


def neighbourhood(claim: Claim) -> list[str]:
    return [*claim.uses, claim.id, *catalogue.used_by(claim)]


def components() -> list[list[str]]:
    """The connected groups of two or more statements, the largest first."""
    groups: list[list[str]] = []
    for start in CLAIMS:
        if not any(start in group for group in groups):
            groups.append(group := [start])
            for name in group:
                group += [other for other in neighbourhood(CLAIMS[name]) if other not in group]
    return sorted((group for group in groups if len(group) > 1), key=len, reverse=True)
