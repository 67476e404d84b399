"""A formula pasted from a paper, as the text that `syntax` reads."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from pylatexenc import latexwalker
from pylatexenc.macrospec import LatexContextDb, MacroSpec
from sympy.printing.pretty.pretty_symbology import greek_unicode

from proofs_checks.prover.ambiguities import THOUSANDS, depths, refuse_readings, shown
from proofs_checks.prover.syntax import (
    FUNCTIONS,
    MAX_CHARACTERS,
    MAX_DEPTH,
    refuse_function,
)
from theory.errors import InputError, require

SIGNS = {
    "le": "<=", "leq": "<=", "leqslant": "<=", "ge": ">=", "geq": ">=", "geqslant": ">=",
    "lt": "<", "gt": ">", "ne": "!=", "neq": "!=", "cdot": "*", "times": "*", "{": "(", "}": ")",
    "lbrace": "(", "rbrace": ")", "lvert": " abs(", "rvert": ")", "vert": "|", "|": ",",
    "Vert": ",", "parallel": ",", "lceil": " ceil(", "rceil": ")", "lfloor": " floor(",
    "rfloor": ")",
}  # fmt: skip
FRACTIONS = ("frac", "dfrac", "tfrac", "cfrac", "nicefrac")
UPRIGHT = ("mathrm", "operatorname", "text", "mathsf", "textrm")
# What only sets the formula on the page.
_LAYOUT = re.compile(
    r"\$|&|\\[!\[\]()]|\\(?:begin|end|label|tag)\*?\{[^{}]*\}"
    r"|\\(?:left|right|middle|[bB]igg?[lrm]?|displaystyle|textstyle|nonumber|limits)(?![a-zA-Z])"
)
_THIN_SPACE, _GAP = r"\\,", r"\\\\|~|\\[;: ]|\\(?:q?quad|hfill|eqno)(?![a-zA-Z])"
# They stand for those spaces while the rest of the white space, which TeX ignores, is dropped.
_THIN, _WIDE = "\ue000", "\ue001"
_MIXED_NUMBER = "{} {}/{}", "{}*{}/{}", "{} + {}/{}"
_OPENING_BAR, _CLOSING_BAR = (
    rf"\\(?:{w}|[bB]igg?{w[0]})\s*(?:\||\\vert)" for w in ("left", "right")
)


def _check_numbers(source: str) -> None:
    e = r"(?:[eE]|\\(?:mathrm|text|textrm|rm)\s*\{[eE]\})"
    if found := re.search(rf"([0-9.]*[0-9]){e}\{{?([+-]?)\}}?([0-9]+)", source):
        factor, sign, power = found.groups()
        raise InputError(
            f"{found[0]} is ambiguous in LaTeX, where e is a letter: write "
            f"{factor} \\cdot 10^{{{sign}{power}}} or {factor} \\cdot e {sign} {power}"
        )
    require(not re.search(r"[0-9]\{[,.]\}[0-9]", source), THOUSANDS)
    require(not re.search(r"[0-9]%", source), "% starts a comment in LaTeX; write a fraction")


def _with_spaces_marked(source: str) -> str:
    source = re.sub(r"(?<=[0-9])\\,(?=[0-9]{3}(?![0-9]))", "", source)
    source = re.sub(_THIN_SPACE, _THIN, re.sub(_GAP, _WIDE, source))
    source = _LAYOUT.sub(" ", source)
    return re.sub(rf"^[\s{_THIN}{_WIDE}]+|[\s.,;{_THIN}{_WIDE}]+$", "", source)


def plain_text(source: str, variables: Collection[str]) -> str:
    require(len(source) <= MAX_CHARACTERS, f"the statement is over {MAX_CHARACTERS} characters")
    _check_numbers(source)
    source = re.sub(_CLOSING_BAR, r"\\rvert ", re.sub(_OPENING_BAR, r"\\lvert ", source))
    source = _with_spaces_marked(source)
    context = LatexContextDb()
    arguments = {**dict.fromkeys(FRACTIONS, "{{"), **dict.fromkeys(UPRIGHT, "{"), "sqrt": "[{"}
    context.add_context_category("prover", [MacroSpec(*pair) for pair in arguments.items()])
    try:
        walker = latexwalker.LatexWalker(source, context, tolerant_parsing=False)
        return _Translator(variables).text(walker.get_latex_nodes()[0])
    except latexwalker.LatexWalkerError as error:
        raise InputError(f"cannot read the LaTeX: {getattr(error, 'msg', error)}") from None
    except RecursionError:
        raise InputError(f"the statement is nested more than {MAX_DEPTH} deep") from None


def _group(text: str, is_argument: bool) -> str:
    """Braces do not print, so they may not group what the page shows apart."""
    outside = [c for c, depth in zip(text, depths(text), strict=True) if depth == 0]
    if outside == [")"] and text.startswith("("):
        return text
    if {"+", "-"} & set(outside[1:]) and not is_argument:
        raise InputError(f"the braces around {shown(text)} do not print; write brackets or none")
    return text and f"⟦{text}⟧"


class _Translator:
    def __init__(self, variables: Collection[str]) -> None:
        self.variables = variables

    def text(self, nodes: list[Any]) -> str:
        """In TeX each letter is a variable, and a script takes one letter or one group."""
        items: list[Any] = []
        for node in nodes:
            is_text = isinstance(node, latexwalker.LatexCharsNode)
            items += "".join(node.chars.split()) if is_text else [node]
        words: list[str] = []
        remaining = iter(items)
        for item in remaining:
            if isinstance(item, str) and item in "^_":
                script = next(remaining, None)
                require(bool(words) and script is not None, f"cannot read the LaTeX at {item}")
                if item == "^":
                    self.check_base(words, self.argument(script))
                words[-1] = self.scripted(words[-1], item, self.argument(script))
            elif getattr(item, "macroname", "") == "sum":
                words.append(self.series(remaining))
            elif words and isinstance(item, str) and re.fullmatch("[0-9.]+", words[-1] + item):
                words[-1] += item
            else:
                is_argument = bool(words) and self.named(words[-1].split("^")[0]) in FUNCTIONS
                words.append(self.word(item, is_argument))
        text = " ".join(self.named(word) for word in words if word and word != _THIN)
        if mixed := re.search(r"(?<![\w.])([0-9]+) ⟦\(([0-9]+)\)/\(([0-9]+)\)⟧", text):
            refuse_readings(*(form.format(*mixed.groups()) for form in _MIXED_NUMBER))
        text = re.sub(r"([<>!]) =", r"\1=", re.sub(" +", " ", text))
        return text.replace(_WIDE, " ")

    def argument(self, item: Any) -> str:
        is_group = isinstance(item, latexwalker.LatexGroupNode)
        return self.text(item.nodelist if is_group else [item])

    def series(self, remaining: Iterator[Any]) -> str:
        scripts = {str(next(remaining, "")): next(remaining, "") for _ in range(2)}
        whole = set(scripts) == {"_", "^"}
        index, _, first = self.argument(scripts["_"]).partition("=") if whole else ("", "", "")
        require(bool(first), "write a sum with both its limits, as \\sum_{t=1}^{T}")
        return f"∑({index}, {first}, {self.argument(scripts['^'])})"

    def check_base(self, words: list[str], exponent: str) -> None:
        """Braces are not seen in print, so `\\log{x}^2` looks like the logarithm of a square."""
        name, base = ["", *words][-2:]
        if self.named(name) in FUNCTIONS and re.fullmatch("⟦.*⟧", base):
            power = f"{base}^{exponent if exponent.isalnum() else f'({exponent})'}"
            outside, inside = f"{name}{power}", f"{name}({power})"
            refuse_readings(f"a power after {name} with no brackets", outside, inside)

    def scripted(self, word: str, mark: str, script: str) -> str:
        if mark == "^":
            return f"{self.named(word)}^({script})"
        script = re.sub(r"[\s⟦⟧]", "", script)
        require(bool(re.fullmatch(r"\w+", word + script)), f"cannot read the subscript of {word}")
        if word != "log":
            return word + script if word + script in self.variables else f"{word}_{script}"
        require(
            script in ("2", "10", "e"), f"write the logarithm to the base {script} as a quotient"
        )
        return "log" + script.strip("e")

    def named(self, word: str) -> str:
        """A Greek variable may have been given by its letter, and σ is else the sigmoid."""
        plain = word.removeprefix("var")
        for name in (word, plain, greek_unicode.get(plain)):
            if name in self.variables:
                return str(name)
        return "sigmoid" if word == "sigma" else word

    def word(self, item: Any, is_argument: bool) -> str:
        if isinstance(item, str):
            return item
        if isinstance(item, latexwalker.LatexGroupNode):
            return _group(self.text(item.nodelist), is_argument)
        if isinstance(item, latexwalker.LatexCommentNode):
            return ""
        if not isinstance(item, latexwalker.LatexMacroNode):
            raise InputError(f"cannot read the LaTeX at {item.latex_verbatim()!r}")
        name, given = item.macroname, item.nodeargd.argnlist if item.nodeargd else []
        if name in UPRIGHT and given:
            word = re.sub(r"[{}\s]", "", given[0].latex_verbatim())
            return word.lower() if word.lower() in FUNCTIONS else word
        parts = [part and f"({self.argument(part)})" for part in given]
        if name in FRACTIONS and parts:
            return f"⟦{parts[0]}/{parts[1]}⟧"
        if name == "sqrt" and parts:
            return f"⟦{parts[1]}^(1/{parts[0]})⟧" if parts[0] else f"sqrt{parts[1]}"
        is_letter = name.removeprefix("var") in (*greek_unicode, "ell")
        if not (is_letter or name in (*SIGNS, *FUNCTIONS)):
            refuse_function(name)
        return SIGNS.get(name, name)
