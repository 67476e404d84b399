"""`RewardModel`: a posterior over rewards with its embedder, and what is asked of it."""

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from ole.io.archives import ArchiveFormat, Arrays, Facts
from ole.rewards.adapter import Particles, adapted
from ole.rewards.batches import choose_batch
from ole.rewards.embedding import Embedder
from ole.rewards.head import Head
from ole.rewards.layouts import SIDES
from ole.rewards.propagation import Progress
from ole.rewards.records import read_columns
from theory.errors import require, require_whole

MAX_RANK = 16


def _upgrade(facts: Facts, arrays: Arrays) -> None:
    """Format 1 held particles at every rank, and one unit for all columns."""
    if (facts["kind"], facts["format_version"]) == (MODEL_FILE.kind, 1):
        arrays["transform"] = np.ones_like(arrays["centre"]) / arrays.pop("unit")
        facts |= {"format_version": 2, "prefix": ""}


MODEL_FILE = ArchiveFormat("reward model", version=2, upgrade=_upgrade)


class Scores(NamedTuple):
    """Of each answer's reward, above that of the average answer that the model was fitted on."""

    mean: np.ndarray
    deviation: np.ndarray


class Predictions(NamedTuple):
    """For each pair, the chance `p` that `chosen` wins, and the logit with its 95% interval."""

    p: np.ndarray
    logit: np.ndarray
    low: np.ndarray
    high: np.ndarray
    log_loss: float

    @property
    def pairs(self) -> list[dict[str, float]]:
        """The same figures, as a record for each pair."""
        rows = np.transpose(self[:-1]).tolist()
        return [dict(zip(self._fields, row, strict=False)) for row in rows]


@dataclass
class Reader:
    """Turns a source into embeddings. The embedder is loaded when a text first needs it."""

    name: str | None = None
    with_prompts: bool = False
    prefix: str = ""
    fingerprint: np.ndarray | None = None
    embedder: Embedder | None = None

    def load(self) -> Embedder:
        require(self.name is not None, "texts need an embedder: name one with --embed when fitting")
        self.embedder = self.embedder or Embedder(str(self.name), self.prefix)
        require(
            self.fingerprint is None or self.embedder.matches(self.fingerprint),
            f"{self.name} is not the embedder that this model was fitted with",
        )
        self.name, self.fingerprint = self.embedder.name, self.embedder.fingerprint
        return self.embedder

    def read(
        self, source: Any, names: tuple[str, ...], progress: Progress | None, **options: Any
    ) -> list[np.ndarray]:
        width = None if self.fingerprint is None else len(self.fingerprint)
        columns = read_columns(source, names, width=width, **options)
        if not (chats := [chat for each in columns if isinstance(each, list) for chat in each]):
            return list(map(np.asarray, columns))
        if self.with_prompts and (bare := sum(not chat.prompt for chat in chats)):
            require(bare < len(chats), "answers are to go with prompts: add a column named prompt")
            warnings.warn(f"{bare:,} of {len(chats):,} answers have no prompt", stacklevel=3)
        texts = [chat.to_embed(self.with_prompts) for chat in chats]
        embeddings, warning = self.load().embed(texts, progress)
        if warning:
            warnings.warn(warning, stacklevel=3)
        return np.split(embeddings, len(names))


class RewardModel:
    """A Bayesian reward model on frozen embeddings. Make one with `fit`.

    Pairs have the columns `chosen` and `rejected`, or two answers and a `winner`, and perhaps
    `prompt`. They come as a path, a data frame, a dict of columns or a list of records, and hold
    embeddings, texts or chats. A text file that is not Unicode needs its `encoding`.
    """

    def __init__(self, belief: Head | Particles, pairs: int, reader: Reader) -> None:
        self.belief, self.reader, self.pairs = belief, reader, pairs

    @property
    def dimension(self) -> int:
        return len(self.belief.scaling.centre)

    @property
    def embedder(self) -> str | None:
        return self.reader.name

    @property
    def prior_scale(self) -> float:
        """The deviation of a typical pair's logit under the head's prior, as it was learnt."""
        return self.belief.prior_scale

    @classmethod
    def fit(
        cls,
        pairs: Any,
        embed: str | None = None,
        *,
        with_prompts: bool = False,
        prefix: str = "",
        rank: int = 0,
        seed: int = 0,
        encoding: str | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """`embed` names a sentence-transformers model, which sees answers alone or `with_prompts`.

        It sees each text after `prefix`, such as the "query: " of the E5 models. A `rank` above 0
        adds a low-rank adapter, whose particles start from `seed`.
        """
        require_whole("rank", rank, 0, MAX_RANK)
        require_whole("seed", seed, 0, 2**63)
        require(embed is not None or not prefix, "a prefix is for an embedder: name one too")
        reader = Reader(embed, bool(with_prompts), prefix)
        given = None if embed is None else len(reader.load().fingerprint)
        chosen, rejected = reader.read(pairs, SIDES, progress, labelled=True, encoding=encoding)
        require(
            given in (None, chosen.shape[1]),
            f"the pairs have {chosen.shape[1]} dimensions, and {embed} gives {given}",
        )
        if same := int((chosen == rejected).all(axis=1).sum()):
            require(
                same < len(chosen),
                "in every pair the two embeddings are the same, so nothing can be learnt",
            )
            warnings.warn(f"{same:,} pairs teach nothing: their embeddings are equal", stacklevel=2)
        won = np.ones(len(chosen))
        head, votes = Head.unfitted(chosen, rejected).fitted(chosen, rejected, won, progress)
        if not rank:
            return cls(head, len(chosen), reader)
        particles = adapted(head, *votes.by_winner(chosen, rejected), rank, seed, progress)
        return cls(particles, len(chosen), reader)

    def score(
        self,
        answers: Any,
        prompt: Any = None,
        progress: Progress | None = None,
        *,
        encoding: str | None = None,
    ) -> Scores:
        """`answers` is a matrix, a list of texts or chats for one `prompt`, or a table of them.

        A table has the column `answer`, and perhaps `prompt`.
        """
        is_table = isinstance(answers, list) and all(isinstance(row, dict) for row in answers)
        if isinstance(answers, np.ndarray | list | tuple) and not is_table:
            answers = {"answer": answers, "prompt": [prompt] * len(answers)}
        rewards = self.belief.logits(*self._read(answers, ("answer",), progress, encoding=encoding))
        return Scores(rewards.mean(), rewards.deviation())

    def predict(
        self, pairs: Any, progress: Progress | None = None, *, encoding: str | None = None
    ) -> Predictions:
        sides = self._read(pairs, SIDES, progress, labelled=True, encoding=encoding)
        logits = self.belief.logits(*sides)
        log_p, (low, high) = logits.log_chance(), logits.interval()
        return Predictions(np.exp(log_p), logits.mean(), low, high, float(-log_p.mean()))

    def next(
        self,
        pool: Any,
        pairs: int,
        progress: Progress | None = None,
        *,
        encoding: str | None = None,
    ) -> list[int]:
        """The rows of `pool`, from 0, that are most worth labelling together; the best first."""
        first, second = self._read(pool, SIDES, progress, encoding=encoding)
        require_whole("the number of pairs", pairs, 1, len(first))
        return choose_batch(*self.belief.factored(first, second), pairs)

    def _read(
        self, source: Any, names: tuple[str, ...], progress: Progress | None, **options: Any
    ) -> list[np.ndarray]:
        columns = self.reader.read(source, names, progress, **options)
        require(
            columns[0].shape[1] == self.dimension,
            f"the model takes {self.dimension} dimensions, and these have {columns[0].shape[1]}",
        )
        return columns

    def save(self, path: str | Path) -> None:
        MODEL_FILE.write(path, *self.stored())

    @classmethod
    def load(cls, path: str | Path, embed: str | None = None) -> Self:
        """`embed` says where the model's embedder is, if it has moved. Another one is refused."""
        with MODEL_FILE.read(path) as (facts, arrays):
            model = cls.restored(facts, arrays)
        if embed is not None:
            named = model.embedder is not None
            require(named, f"{path} was fitted on embeddings, and names no embedder")
            model.reader.name = embed
            model.reader.load()
        return model

    def stored(self) -> tuple[Facts, Arrays]:
        reader, arrays = self.reader, self.belief.arrays()
        if reader.fingerprint is not None:
            arrays["fingerprint"] = reader.fingerprint
        facts = {"with_prompts": reader.with_prompts, "prefix": reader.prefix}
        return {"pairs": self.pairs, "embedder": reader.name, **facts}, arrays

    @classmethod
    def restored(cls, facts: Facts, arrays: Arrays) -> Self:
        """From what `stored` gave. Arrays that do not fit together raise a ValueError."""
        belief = Particles.of(arrays) if "up" in arrays else Head.of(arrays)
        if not np.isfinite(belief.logits(belief.scaling.centre[None] + 1).deviation()).all():
            raise ValueError
        fingerprint = None if facts["embedder"] is None else arrays["fingerprint"]
        reader = Reader(facts["embedder"], facts["with_prompts"], facts["prefix"], fingerprint)
        return cls(belief, int(facts["pairs"]), reader)
