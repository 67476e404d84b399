import json
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "docs/examples"


def test_the_command_copies_the_examples_and_may_be_repeated(ole_command, tmp_path):
    folder = tmp_path / "new" / "folder"
    assert ole_command("examples", folder)[0] == 0
    files = json.loads(ole_command("examples", folder, "--json")[1])["files"]
    assert str(folder / "studies/riverswim.toml") in files
    assert (folder / "teas.csv").read_bytes() == (EXAMPLES / "teas.csv").read_bytes()


def test_an_edited_example_is_kept_and_nothing_is_written(ole_command, tmp_path):
    (tmp_path / "teas.csv").write_text("mine")
    status, _, error = ole_command("examples", tmp_path)
    assert status == 2
    assert "teas.csv exists and differs" in error
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
