import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ole.io.store import write_atomically

KILLED_WHILE_WRITING = """
import os, sys
from pathlib import Path
from ole.io.store import write_atomically
os.fsync = lambda _: os._exit(9)
write_atomically(Path(sys.argv[1]), b"new")
"""


def killed_write(path):
    subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, path], check=False)
    (partial,) = path.parent.glob(f".{path.name}.*.partial")
    return partial


def test_the_next_write_clears_what_a_killed_one_left(tmp_path):
    path = tmp_path / "result"
    path.write_bytes(b"old")
    killed_write(path)
    assert path.read_bytes() == b"old"
    write_atomically(path, b"newer")
    assert list(tmp_path.iterdir()) == [path]


def test_other_partial_files_go_once_they_are_old_and_ours(tmp_path):
    old, recent = killed_write(tmp_path / "a"), killed_write(tmp_path / "b")
    foreign = tmp_path / ".download.partial"
    foreign.touch()
    for path in (old, foreign):
        os.utime(path, (0, 0))
    write_atomically(tmp_path / "c", b"")
    assert set(tmp_path.iterdir()) == {recent, foreign, tmp_path / "c"}


def test_writers_of_one_file_do_not_fail_each_other(tmp_path):
    contents = [bytes([number]) * 10_000 for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda content: write_atomically(tmp_path / "one", content), contents))
    assert [path.read_bytes() in contents for path in tmp_path.iterdir()] == [True]


def test_a_link_and_its_permissions_are_kept(tmp_path):
    target, link = tmp_path / ("t" * 250), tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    write_atomically(link, b"new")
    assert link.is_symlink() and target.read_bytes() == b"new"
    assert target.stat().st_mode & 0o777 == 0o600


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere/file"):
        write_atomically(tmp_path / "nowhere" / "file", b"")
