"""An outline in the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from proofs_checks.checking import standing
from proofs_checks.exposition.blocks import (
    Block,
    Bullets,
    Clauses,
    CoqSource,
    Formula,
    Line,
    Link,
    Math,
    Paragraph,
    Reasoning,
    Strong,
)
from proofs_checks.exposition.outline import Outline
from proofs_checks.exposition.plain import plain, plain_relation
from proofs_checks.exposition.tables import style_of

ORDER = (
    *("grounds", "says", "idea", "witness", "repair", "formal", "symbols", "words", "reading"),
    *("steps", "coq", "relatives", "paper"),
)


def _text(line: Line) -> Text:
    text = Text()
    for part in line:
        match part:
            case Math(expression):
                text.append(plain(expression))
            case Formula(relation, continued):
                text.append(" " * (continued and bool(text)) + plain_relation(relation, continued))
            case Link(_, words) | Strong(words):
                text.append(words, "bold" if isinstance(part, Strong) else None)
            case _:
                text.append(part)
    return text


def _hanging(rows: Sequence[tuple[str, RenderableType]]) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for lead, text in rows:
        grid.add_row(Text(lead), text)
    return grid


def _block(block: Block) -> RenderableType:
    if isinstance(block, Paragraph):
        return _text(block.line)
    if isinstance(block, Reasoning):
        return Group(*(Padding(_text(x), (0, 0, 0, 2 * min(n, 8))) for n, x in block.paragraphs))
    if isinstance(block, CoqSource):
        return Text(block.text, "cyan")
    if isinstance(block, Bullets):
        return _hanging([("•", _text(line)) for line in block.lines])
    if isinstance(block, Clauses):
        newline = Text("\n")
        return _hanging([(lead, newline.join(map(_text, lines))) for lead, lines in block.clauses])
    rows = []
    for number, step in enumerate(block.steps, start=1):
        if isinstance(step.formula, str):
            source = Text(f"[{step.kind}] {_text(step.sources)}", "dim")
            shown = Padding(Text(step.formula), (0, 0, 0, 4))
            rows.append((f"{number}.", Group(Text(step.why), shown, source)))
            continue
        lines = [_text(["Let ", *line, "."]) for line in step.definitions]
        lines.append(_text(["…" * step.formula.continued, step.formula]))
        reason = _text([f"{step.why} [{step.kind}] ".lstrip(), *step.sources])
        reason.stylize("dim")
        told = [_block(step.reasoning)] if step.reasoning else []
        rows.append((f"{number}.", Group(*lines, reason, *told)))
    return _hanging(rows)


def _renderables(outline: Outline) -> Iterator[RenderableType]:
    yield Text(outline.heading, style_of(outline.report))
    yield Text(" · ".join(filter(None, [outline.claim.id, outline.claim.place])))
    for section in outline.sections(ORDER).values():
        yield Text("\n" + section.heading, "bold") if section.heading else Text()
        indent = (0, 0, 0, 2 * bool(section.heading))
        yield from (Padding(_block(block), indent) for block in section.blocks)
    if note := standing.coq_note([outline.report]):
        yield Text(f"\n{note}", "dim")


def print_outline(outline: Outline, console: Console) -> None:
    for segments in console.render_lines(Group(*_renderables(outline))):
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()  # Rich pads every line to the full width.
        console.print(line, soft_wrap=True)
