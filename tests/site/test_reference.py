"""Each public name is in the API reference, with its arguments, result and a working example."""

import doctest
import inspect
import re
import runpy
from pathlib import Path

import pytest

import ole

ROOT = Path(__file__).parents[2]
REFERENCE = runpy.run_path(str(ROOT / "docs/_site/reference.py"))
MODULES = REFERENCE["public_modules"]()
PUBLIC = {name: getattr(module, name) for module in MODULES.values() for name in module.__all__}


def section(thing, title):
    found = re.search(rf"^{title}:\n((?:    .*\n?)+)", inspect.getdoc(thing) or "", re.MULTILINE)
    return found[1] if found else ""


def arguments(thing):
    return set(re.findall(r"^    (\w+):", section(thing, "Args"), re.MULTILINE))


def parameters(thing):
    return set(inspect.signature(thing).parameters) - {"self"}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_its_arguments_result_and_example(name):
    thing = PUBLIC[name]
    assert section(thing, "Example")
    parts = [thing]
    if inspect.isclass(thing):
        assert not arguments(thing) or arguments(thing) == parameters(thing)
        parts = REFERENCE["members"](thing).values()
    for part in parts:
        assert part.__doc__, part
        if not isinstance(part, property):
            assert arguments(part) == parameters(part), part
            returns = inspect.signature(part).return_annotation not in (None, "None")
            assert bool(section(part, "Returns")) == returns, part


def test_all_that_the_manual_imports_is_in_the_reference():
    pages = [ROOT / "README.md", *(ROOT / "docs/manual").glob("*.md")]
    text = "\n".join(page.read_text("utf-8") for page in pages)
    imports = re.findall(r"from (?:ole|theory|proofs_checks)(?!\.authoring)\S* import (.+)", text)
    names = {part.split()[0].strip("`") for line in imports for part in line.split(",")}
    names |= set(re.findall(r"\b(?:ole|proofs_checks)\.(\w+)\(", text))
    assert len(names) > 15
    listed = set(re.findall(r"\.\. auto\w+:: (\w+)", REFERENCE["api"]()))
    assert names <= listed == set(PUBLIC)


@pytest.mark.parametrize("module", MODULES)
def test_examples_run(module, tmp_path, monkeypatch):
    ole.copy_examples(tmp_path)
    monkeypatch.chdir(tmp_path)
    for name in MODULES[module].__all__:
        example = section(PUBLIC[name], "Example")
        test = doctest.DocTestParser().get_doctest(example, dict(PUBLIC), name, None, 0)
        assert not doctest.DocTestRunner().run(test).failed, name
