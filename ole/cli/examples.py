"""`ole examples`."""

from pathlib import Path
from typing import Annotated

import typer

from ole.cli.terminal import JsonFlag, console, print_json
from ole.io.examples import copy_examples


def examples(
    folder: Annotated[Path, typer.Argument(help="Where they go.")] = Path("examples"),
    as_json: JsonFlag = False,
) -> None:
    """Copy the files that the manual's commands use into a folder."""
    files = copy_examples(folder)
    if as_json:
        print_json({"files": [str(file) for file in files]})
    else:
        console().print(f"Copied {len(files)} files to {folder}. Run the manual's commands there.")
