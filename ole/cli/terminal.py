"""What every command of `ole` and `ole-check` shares: JSON output, errors and progress."""

import io
import json
import os
import re
import sys
import traceback
from collections.abc import Iterable
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import Progress
from rich.segment import Segment
from rich.table import Table

from theory.errors import InputError

# Statuses 0, 1 and 3 are verdicts, and Python's own status for an exception is 1.
BAD_INPUT, INTERNAL_FAILURE, BROKEN_PIPE = 2, 70, 141
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
EncodingOption = Annotated[
    str | None,
    typer.Option("--encoding", help="Encoding of a text file that is not Unicode, such as cp1252."),
]


def new_app(description: str) -> typer.Typer:
    return typer.Typer(
        help=description, no_args_is_help=True, add_completion=False, rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )  # fmt: skip


def printable(text: str) -> str:
    """Control characters could move the cursor or reorder the line, so they are spelled out."""
    return _CONTROLS.sub(lambda found: repr(found[0])[1:-1], text)


class _Console(Console):
    def render(self, *args: Any, **options: Any) -> Iterable[Segment]:
        for segment in super().render(*args, **options):
            yield segment if segment.control else segment._replace(text=printable(segment.text))


def console() -> Console:
    """Standard output. Markup is off, so that users' text stays text."""
    return _Console(markup=False, highlight=False, emoji=False)


def print_table(table: Table) -> None:
    """No label is cut: a terminal folds it, and a pipe or a file gets the table's full width."""
    out = console()
    for column in table.columns:
        column.overflow = "fold"
    if not out.is_terminal:
        out.width = out.measure(table, options=out.options.update_width(10**6)).maximum
    out.print(table)


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_document(text: str) -> None:
    """In UTF-8, as the document says of itself, whatever the terminal's encoding."""
    sys.stdout.flush()
    sys.stdout.buffer.write(printable(text).encode(errors="backslashreplace"))


def progress_bar() -> Progress:
    """A progress bar on standard error, shown on a terminal only."""
    return Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())


def print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False, indent=2))


def with_error(mean: float | None, error: float | None) -> str:
    if mean is None:
        return "none"
    decimals = 1 if mean >= 10 else 3
    return f"{mean:,.{decimals}f}" + ("" if error is None else f" ± {error:,.{decimals}f}")


def run_app(app: typer.Typer) -> None:
    """Run a command line. A mistake of the user's, or of ours, ends in one message."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Names and symbols may hold letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (InputError, OSError) as error:
        warn(f"error: {error}")
        sys.exit(BAD_INPUT)
    except SystemExit as leaving:
        # Typer and Rich exit with 1 when the reader of their output has gone.
        sys.exit(BROKEN_PIPE if isinstance(leaving.__context__, BrokenPipeError) else leaving.code)
    except Exception as error:
        if os.environ.get("OLE_TRACEBACK"):
            traceback.print_exc()
        warn(f"internal error: {type(error).__name__}: {error}")
        warn("This is our fault, and no verdict. OLE_TRACEBACK=1 shows where.")
        sys.exit(INTERNAL_FAILURE)
