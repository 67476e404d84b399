import numpy as np
import pytest

import ole
from ole.io.archives import read_arrays
from theory.errors import InputError

READERS = {
    "pairs": lambda path: ole.RewardModel.fit(path),
    "reward model": lambda path: ole.RewardModel.load(path),
    "learner": lambda path: ole.Learner.load(path),
    "process": lambda path: ole.make_environment("mdp", file=path),
}
# Offsets in an entry of a zip file's directory, and what an archiver would put there.
REPACKED = {"with a password": (8, 1), "by Deflate64": (10, 9)}


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("packed", REPACKED)
def test_an_archive_that_cannot_be_unpacked_is_refused_by_name(tmp_path, reader, packed):
    path = tmp_path / "repacked.npz"
    np.savez(path, chosen=np.ones((4, 2)), rejected=np.zeros((4, 2)))
    content, (offset, value) = bytearray(path.read_bytes()), REPACKED[packed]
    content[content.index(b"PK\x01\x02") + offset] = value
    path.write_bytes(content)
    with pytest.raises(InputError, match=r"repacked\.npz (cannot be unpacked|is not a)"):
        READERS[reader](path)


def test_the_limit_is_on_the_unpacked_size(tmp_path):
    path = tmp_path / "zeros.npz"
    np.savez_compressed(path, zeros=np.zeros(2**18))
    assert path.stat().st_size < 2**20
    assert read_arrays(path)["zeros"].nbytes == 2**21
    with pytest.raises(InputError, match="unpacks to more than 1 MiB"):
        read_arrays(path, max_bytes=2**20)
