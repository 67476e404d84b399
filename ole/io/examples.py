"""The manual's example files, as a user gets them."""

from pathlib import Path

from ole.io.store import write_atomically
from theory.errors import require

_PACKAGE = Path(__file__).parents[1]
# A wheel carries them inside the package; a checkout has them beside the manual.
_PLACES = (_PACKAGE / "examples", _PACKAGE.parent / "docs" / "examples")


def copy_examples(folder: str | Path) -> list[Path]:
    """Copy out the files that the manual's commands use. A file that differs is never replaced.

    Args:
        folder: Where they go. It is made if it is missing.

    Returns:
        The path of each copy.

    Example:
        >>> "teas.csv" in [path.name for path in copy_examples("examples")]
        True
    """
    source = next(place for place in _PLACES if place.is_dir())
    files = [file for file in sorted(source.rglob("*.*")) if file.suffix != ".pyc"]
    copies = {Path(folder) / file.relative_to(source): file.read_bytes() for file in files}
    for path, content in copies.items():
        unchanged = not path.exists() or path.read_bytes() == content
        require(unchanged, f"{path} exists and differs from the example: name another folder")
    for path, content in copies.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
    return list(copies)
