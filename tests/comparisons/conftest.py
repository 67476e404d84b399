import pytest

from ole.comparisons import Columns
from ole.comparisons.reading import read_tally


@pytest.fixture
def read(tmp_path):
    def read(text, name="c.csv", encoding="utf-8", **columns):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_tally(tmp_path / name, Columns(**columns))

    return read


@pytest.fixture
def by_pair():
    def by_pair(tally):
        pairs = tally.without_sides()
        rows = zip(pairs.first, pairs.second, pairs.wins, pairs.games, strict=True)
        return {(tally.names[i], tally.names[j]): (round(w, 9), round(n, 9)) for i, j, w, n in rows}

    return by_pair


@pytest.fixture
def judge():
    def judge(result, truth):
        """The share of true scores that the intervals hold, and the root-mean-square error."""
        names, score, low, high = result.frame.select("name", "score", "low", "high")
        true = truth[names.cast(int).to_numpy()]
        true = true - true.mean()
        is_held = (low.to_numpy() < true) & (true < high.to_numpy())
        return is_held.mean(), (score.to_numpy() - true).std()

    return judge
