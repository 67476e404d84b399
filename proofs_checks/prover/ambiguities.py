"""Texts that the grammar accepts, but that a reader may take another way. Each is refused by name.

One rule covers products. An exponent or an argument without brackets is open, and a factor that
could belong to it is ambiguous, whether it is a letter, bars, a root, a fraction or a bracket.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, NoReturn

from lark import Tree

from theory.errors import InputError, require

# White space to the lexer. It parts two words that were typed with no space between them.
TOUCH = "\x1f"
THOUSANDS = (
    "a mark between digits may be a thousands mark or a decimal comma: write 1000 or 0.5, and put "
    "a space after a comma that parts arguments"
)
_SIGNED = ("negative", "positive")
_LABEL = r"\(\s*(?:[A-Z]\s*\.\s*)?[0-9]+(?:\s*\.[0-9]+)*\s*[a-z']?\s*\)"
_GAP = re.compile(r"[^\S\x1f]{2,}|[\t\n]")


def depths(text: str) -> Iterator[int]:
    """How many brackets are open after each character."""
    return accumulate((c in "([⟦") - (c in ")]⟧") for c in text)


def shown(text: str) -> str:
    text = re.sub(rf"(?<=\w){TOUCH}+(?=\w)", " ", text).replace(TOUCH, "")
    return text.translate(str.maketrans("⟦⟧", "()")).strip()


def refuse_readings(text: str, first: str, second: str) -> NoReturn:
    raise InputError(f"{shown(text)} is ambiguous: write {shown(first)} or {shown(second)}")


def _refuse_second_statement(text: str) -> NoReturn:
    raise InputError(f"{shown(text)!r} is a second statement; give a condition with --assume")


def check_text(text: str, variables: Collection[str]) -> None:
    _check_labels(text.strip())
    _check_numbers(text, variables)
    levels = list(depths(text))
    for found in re.finditer(r"[,;]|\b(?:and|if|for|where|when)\b|\((?=[^()]*[<>=])", text):
        apart = text[: found.start()], text[found.end() :]
        is_outside = levels[found.start()] == (found[0] == "(") and found[0] not in variables
        if is_outside and all(re.search("[<>=]", part) for part in apart):
            _refuse_second_statement(apart[1].strip(") "))


def _check_labels(text: str) -> None:
    gap = f"(?:{_GAP.pattern})"
    last = re.search(rf"[\w)⟧|.,]{gap}({_LABEL})$", text)
    if found := last or re.match(rf"({_LABEL}){gap}[^<>=\s]", text):
        _refuse_equation_number(found[1])


def _refuse_equation_number(label: str) -> NoReturn:
    label = re.sub(r"\s", "", label)
    raise InputError(
        f"{label} looks like an equation number: leave it out, or write * for a product"
    )


def _check_numbers(text: str, variables: Collection[str]) -> None:
    for found in re.finditer(r"(?<![\w.])([0-9.]+)(\s*[eE]\s*[+-]\s*)([0-9]+)", text):
        factor, middle, power = found.groups()
        # Nobody writes 1·e, and a variable e is no exponent.
        if (factor == "1") if re.search(r"\s", middle) else middle[0] in variables:
            sign = middle.strip()[-1]
            refuse_readings(found[0], f"{factor}*10^({sign}{power})", f"{factor}*e {sign} {power}")
    grouped = r"(?<![\w.])[0-9]{1,3}(?:[ '’_\u00a0\u2009\u202f]|\.[0-9]{3}\.)[0-9]{3}(?![0-9])"
    require(not re.search(grouped, text), THOUSANDS)
    levels = list(depths(text))
    for found in re.finditer(r"(?<![\w.])[0-9]+,([0-9]+)", text):
        at = found.start(1) - 1
        start = max((n for n in range(at) if levels[n] < levels[at]), default=-1)
        end = next((n for n in range(at, len(text)) if levels[n] < levels[at]), len(text))
        others = [n for n in range(start + 1, end) if (text[n], levels[n]) == (",", levels[at])]
        others.remove(at)
        name = re.search(r"\w*\s*$", text[: start + 1])
        if name and name[0].strip() == "sum" and len(others) == 2:
            continue
        in_threes, unevenly = len(found[1]) == 3, any(text[n + 1 : n + 2] == " " for n in others)
        plain = not (unevenly or (in_threes and (others or found[1][0] == "0")))
        require(levels[at] > 0 and plain, THOUSANDS)


@dataclass(frozen=True)
class Source:
    """The text that a tree was parsed from."""

    text: str
    variables: Collection[str]

    def typed(self, first: Any, last: Any = None) -> str:
        return self.text[first.meta.start_pos : (last or first).meta.end_pos]

    def between(self, left: Any, right: Any) -> str:
        return self.text[left.meta.end_pos : right.meta.start_pos].replace(TOUCH, "")

    def letters(self, tree: Tree) -> set[str]:
        return {str(node.children[0]) for node in tree.find_data("name")} & set(self.variables)


def check_tree(tree: Any, source: Source) -> None:
    _check_ends(tree, source)
    _check_chain(tree, source)
    for node in tree.iter_subtrees():
        parts = node.children
        for left, sign, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            if node.data == "product" and sign == "/":
                _check_quotient(left, right, source)
        for left, right in pairwise(parts) if node.data == "beside" else ():
            _check_product(left, right, source)


def _factors(product: Any, at: int) -> list[Any]:
    """Those that stand side by side at one end of a product."""
    node = product.children[at]
    while node.data in _SIGNED:
        node = node.children[-1]
    return list(node.children) if node.data == "beside" else [node]


def _check_ends(statement: Any, source: Source) -> None:
    """A number alone in brackets is no factor at either end."""
    for at in (0, -1):
        factors = _factors(statement.children[at].children[at], at)
        if len(factors) > 1 and re.fullmatch(r"\(\s*[0-9.]+\s*\)", source.typed(factors[at])):
            _refuse_equation_number(source.typed(factors[at]))


def _check_chain(statement: Any, source: Source) -> None:
    """With no sign between them, `y ≤ 1  x ≥ 0` would be a chain with the link 1·x."""
    parts = statement.children
    for before, side, after in zip(parts[1::2], parts[2::2], parts[3::2], strict=False):
        turns = ("<" in before) != ("<" in after) or (">" in before) != (">" in after)
        for product in side.children[::2]:
            for at in range(0, len(product.children), 2):
                for left, right in pairwise(_factors(product, at)):
                    space = source.between(left, right)
                    needless = {source.typed(left), source.typed(right)} & {"0", "1"}
                    if _GAP.search(space) or (
                        space and (turns or needless or right.data == "number")
                    ):
                        _refuse_second_statement(source.text[right.meta.start_pos :])
        for left, sign, right in zip(*(side.children[n::2] for n in range(3)), strict=False):
            ahead, _, behind = source.between(left, right).partition(sign)
            if sign == "-" and (_GAP.search(ahead) or (ahead and not behind)):
                _refuse_second_statement(source.text[sign.start_pos :])


def _lacks_brackets(tree: Any) -> bool:
    """As in log x and log² x."""
    return tree.data == "bare" or (tree.data == "raised" and tree.children[-1].data != "bracket")


def _open_exponent(tree: Any) -> Any:
    is_open = tree.data == "power" and tree.children[1].data not in ("bracket", "group")
    return tree.children[1] if is_open else None


def _runs_on(exponent: Any) -> bool:
    """One that has a sign, a power or a function in it is being typed as a whole formula."""
    return exponent.data not in ("number", "name")


def _check_product(left: Any, right: Any, source: Source) -> None:
    whole, after = shown(source.typed(left, right)), shown(source.typed(right))
    two_numbers = source.typed(left)[-1].isdigit() and after[0].isdigit()
    require(
        right.data != "number" and not two_numbers,
        f"cannot read {whole!r}: a sign is missing before {after}",
    )
    if _lacks_brackets(left):
        # A function ends where it is written again, as in log x log y.
        if not re.match(rf"{left.children[0]}\b", after):
            _refuse_argument(left, "*", right, source)
    elif (exponent := _open_exponent(left)) is not None:
        letters = source.letters(left.children[0])
        # In x^2(1 - x) the base's variable comes again, as a further factor of a polynomial.
        again = (
            exponent.data == "number" and letters & source.letters(right) and after not in letters
        )
        if _runs_on(exponent) or not (source.between(left, right) or again):
            _refuse_exponent(left, "*", right, source)


def _check_quotient(left: Any, right: Any, source: Source) -> None:
    whole, below = source.typed(left, right), right
    while below.data in _SIGNED:
        below = below.children[-1]
    if below.data == "beside":
        first, *rest = below.children
        apart = f"({source.typed(left, first)})*{source.typed(rest[0], rest[-1])}"
        refuse_readings(whole, apart, f"{source.typed(left)}/({source.typed(right)})")
    while left.data in ("beside", *_SIGNED):
        left = left.children[-1]
    if _lacks_brackets(left):
        _refuse_argument(left, "/", right, source)
    exponent = _open_exponent(left)
    if exponent is not None and (_runs_on(exponent) or source.typed(exponent) == "1"):
        _refuse_exponent(left, "/", right, source)


def _refuse_argument(bare: Any, sign: str, right: Any, source: Source) -> NoReturn:
    last = bare.children[-1]
    name = source.text[bare.meta.start_pos : last.meta.start_pos].strip()
    argument, after = source.typed(last), source.typed(right)
    readings = f"{name}({argument}){sign}{after}", f"{name}({argument}{sign}{after})"
    refuse_readings(source.typed(bare, right), *readings)


def _refuse_exponent(power: Any, sign: str, right: Any, source: Source) -> NoReturn:
    (base, exponent), after = map(source.typed, power.children), source.typed(right)
    readings = f"({source.typed(power)}){sign}{after}", f"{base}^({exponent}{sign}{after})"
    refuse_readings(source.typed(power, right), *readings)
