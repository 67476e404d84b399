"""Texts to embeddings, by sentence-transformers."""

import importlib.util
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from ole.rewards.propagation import Progress
from theory.errors import InputError, require

TEXTS_AT_ONCE = 64
# Its embedding tells one embedder from another, whatever they are called.
PROBE = "Which of these two answers would a careful reader prefer?"


class Embedder:
    """`name` is that of a model on the Hugging Face hub, or a folder. `prefix` opens each text."""

    def __init__(self, name: str, prefix: str = "") -> None:
        require(
            importlib.util.find_spec("sentence_transformers") is not None,
            "embedding texts needs the extra: pip install '.[embed]'",
        )
        from sentence_transformers import SentenceTransformer

        self.name = str(Path(name).resolve()) if Path(name).is_dir() else name
        self._prefix = prefix
        with _failing_as(f"cannot load the embedder {name}"):
            self._model = SentenceTransformer(self.name, trust_remote_code=False)
        self.fingerprint = self._encode([prefix + PROBE])[0]

    def matches(self, fingerprint: np.ndarray) -> bool:
        """To within the rounding of another processor."""
        return fingerprint.shape == self.fingerprint.shape and bool(
            np.linalg.norm(fingerprint - self.fingerprint) < 0.02 * np.linalg.norm(fingerprint)
        )

    def embed(
        self, texts: Sequence[str], progress: Progress | None
    ) -> tuple[np.ndarray, str | None]:
        """A row for each text, and a warning if any was cut short."""
        # In order of length, so that little of a batch is padding.
        texts = [self._prefix + text for text in texts]
        distinct = sorted(dict.fromkeys(texts), key=len, reverse=True)
        limit, parts, cut = self._model.max_seq_length, [], 0
        for start in range(0, len(distinct), TEXTS_AT_ONCE):
            parts.append(self._encode(batch := distinct[start : start + TEXTS_AT_ONCE]))
            if callable(tokenizer := self._model.tokenizer):  # Static embedders take any length.
                cut += sum(len(ids) > limit for ids in tokenizer(batch, verbose=False)["input_ids"])
            if progress is not None:
                progress(start + len(batch), len(distinct))
        row = {text: number for number, text in enumerate(distinct)}
        warning = f"{cut:,} of {len(distinct):,} distinct texts were cut short, at {limit} tokens"
        return np.concatenate(parts)[[row[text] for text in texts]], warning if cut else None

    def _encode(self, texts: list[str]) -> np.ndarray:
        with _failing_as(failure := f"the embedder {self.name} cannot encode texts"):
            rows = np.asarray(self._model.encode(texts, show_progress_bar=False), np.float32)
        require(rows.ndim == 2 and bool(np.isfinite(rows).all()), f"{failure} as finite vectors")
        return rows


@contextmanager
def _failing_as(what: str) -> Iterator[None]:
    """A model that is no embedder can fail in any way, deep in its library."""
    try:
        yield
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{what}: {type(error).__name__}: {cause}") from None
