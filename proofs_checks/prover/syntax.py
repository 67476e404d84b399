"""From text as people type it to a tree with every product and bracket explicit, and back.

Nothing in the text is ever evaluated as Python. A text with two readings is refused with both.
"""

import difflib
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any, NoReturn

import lark
from lark import Token, Tree

from proofs_checks.prover import ambiguities
from proofs_checks.prover.ambiguities import TOUCH, Source, refuse_readings
from theory.errors import InputError, require

MAX_CHARACTERS, MAX_DEPTH, MAX_BARS = 2_000, 40, 24
NAME = r"[^\W\d]\w*"
RESERVED = (
    *("exp", "log", "sqrt", "abs", "min", "max", "cosh", "sinh", "tanh", "sigmoid", "softplus"),
    *("kl", "pi"),
)
# Each stands for a formula in x.
SHORTHANDS = {
    "ln": "log(x)", "log1p": "log(1 + x)", "expm1": "exp(x) - 1", "log2": "log(x)/log(2)",
    "log10": "log(x)/log(10)", "logit": "log(x/(1 - x))", "ceiling": "ceil(x)",
}  # fmt: skip
FUNCTIONS = (*RESERVED[:-1], "ceil", "floor", "sum", *SHORTHANDS)
# ⟦…⟧ is a fraction or a group of TeX: it holds together, but shows no brackets.
_GRAMMAR = rf"""
start: sum (COMPARISON sum)*
sum: product ((PLUS | MINUS) product)*
product: signed ((TIMES | OVER) signed)*
?signed: beside | MINUS signed -> negative | PLUS signed -> positive
?beside: power+
?power: atom | atom _POWER exponent
    | FUNCTION power -> bare | FUNCTION _POWER atom argument -> raised
    | "∑" "(" sum "," sum "," sum ")" product -> series
?argument: "(" sum ")" -> bracket | "⟦" sum "⟧" -> group | NAME -> name
?exponent: power | MINUS exponent -> negative | PLUS exponent -> positive
?atom: NUMBER -> number | argument | CALL "(" sum ("," sum)* ")" -> call
COMPARISON: "<=" | ">=" | "<" | ">" | "=" | "!="
_POWER.2: "^" | "**"
PLUS: "+"
MINUS: "-"
TIMES: "*"
OVER: "/"
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?/
NAME: /{NAME}/
%declare CALL FUNCTION
%ignore /\s+/
"""
TYPESET = {
    "≤": "<=", "≥": ">=", "⩽": "<=", "⩾": ">=", "≠": "!=", "==": "=", "−": "-", "–": "-", "·": "*",
    "⋅": "*", "×": "*", "[": "(", "]": ")", "²": "^(2)", "³": "^(3)", "⌉": ")", "⌋": ")",
    "√": f"{TOUCH}sqrt{TOUCH}", "π": f"{TOUCH}pi{TOUCH}",
    "⌈": f"{TOUCH}ceil(", "⌊": f"{TOUCH}floor(",
}  # fmt: skip
_HINT = "write LHS <= RHS with one of < <= > >="


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr", lexer="basic", propagate_positions=True)


def parse(text: str, variables: Collection[str], stored: bool = False) -> Tree:
    """A tree `start` of sums and the comparisons between them.

    A `stored` certificate proves what the grammar makes of its text, so none is ambiguous.
    """
    require(len(text) <= MAX_CHARACTERS, f"the statement is over {MAX_CHARACTERS} characters")
    require("\\" not in text, "the statement has a backslash; for LaTeX, add --latex")
    require(not re.search(r"[²³]\s*[²³]", text), "write an exponent of several digits with ^")
    for sign, plain in TYPESET.items():
        text = text if any(sign in name for name in variables) else text.replace(sign, plain)
    if not stored:
        ambiguities.check_text(text, variables)
    text = _without_bars(text)
    nesting = max(ambiguities.depths(text), default=0)
    require(nesting <= MAX_DEPTH, f"the statement is nested more than {MAX_DEPTH} deep")
    try:
        parser = _parser().parse_interactive()
        for token in _tokens(text, variables):
            parser.feed_token(token)
        tree = parser.feed_eof()
    except lark.UnexpectedInput as error:
        if isinstance(error, lark.UnexpectedToken) and error.token.type == "$END":
            raise InputError(f"the statement ends too soon; {_HINT}") from None
        at = error.pos_in_stream or 0
        rest = ambiguities.shown(text[at : at + 12])
        raise InputError(f"cannot read {rest!r} at column {at + 1}; {_HINT}") from None
    explicit = _Explicit(variables).of(tree)
    if not stored:
        ambiguities.check_tree(tree, Source(text, variables))
    return explicit


def _tokens(text: str, variables: Collection[str]) -> Iterator[Token]:
    indices = (
        re.findall(rf"(?:,|∑\()\s*({NAME})\s*(?=,)", text) if "sum" in text or "∑" in text else []
    )
    for token in _parser().lex(text):
        called = token.type == "NAME" and text[token.end_pos :].lstrip().startswith("(")
        if token in FUNCTIONS and (called or token not in variables):
            token = token.update("CALL" if called else "FUNCTION")
        elif called and token not in (*variables, *indices, "e", "pi"):
            refuse_function(token)
        yield token


def refuse_function(name: str) -> NoReturn:
    nearest = difflib.get_close_matches(name.lower(), FUNCTIONS, cutoff=0.7)
    hint = f" (did you mean {nearest[0]}?)" if nearest and nearest[0] != f"{name}h" else ""
    raise InputError(
        f"there is no function {name}{hint}. The prover knows {', '.join(FUNCTIONS)}. If {name} "
        "is a variable, give its range with --for. For expectations, write a claim of your own "
        "and check it with `ole-check run --claims FILE.py`"
    )


def _bar_readings(pieces: Sequence[str], done: str, open_bars: int) -> Iterator[str]:
    """`pieces` are the texts between the bars that are left."""
    done, (*rest,) = done + pieces[0], pieces[1:]
    if not rest:
        yield from [done] * (open_bars == 0)
        return
    closes = open_bars > 0 and bool(re.search(r"[\w.)⟧]\s*$", done))
    if closes:
        yield from _bar_readings(rest, done + ")", open_bars - 1)
    # Before a sign, as in |x| - 2|y|, a bar that can close does so.
    begins = re.match(r"\s*([\w.(⟦∑]|$)" if closes else r"\s*([\w.(⟦∑+-]|$)", rest[0])
    if begins and open_bars < len(rest) - 1:
        yield from _bar_readings(
            rest, done + TOUCH * bool(re.search(r"\w$", done)) + "abs(", open_bars + 1
        )


def _without_bars(text: str) -> str:
    require(text.count("|") <= MAX_BARS, f"the statement has over {MAX_BARS} bars; write abs(…)")
    readings = list(islice(filter(_is_paired, _bar_readings(text.split("|"), "", 0)), 2))
    if len(readings) == 2:
        refuse_readings(text, *readings)
    require(bool(readings) or "|" not in text, "the bars |…| do not pair up; write abs(…)")
    return readings[0] if readings else text


def _is_paired(text: str) -> bool:
    """No bracket spans a comparison, or the end of a group."""
    sides = re.split("[<>=]", text)
    return all(side.count("(") == side.count(")") for side in sides) and not re.search(
        r"⟦[^()⟦⟧]*\)|\([^()⟦⟧]*⟧", text
    )


class _Explicit:
    """Leaves only the kinds number, name, call, power, negative, positive, product and sum."""

    def __init__(self, variables: Collection[str]) -> None:
        self.variables = variables

    def of(self, tree: Tree, depth: int = 0) -> Tree:
        require(depth <= MAX_DEPTH, f"the statement is nested more than {MAX_DEPTH} deep")
        deeper = depth + (len(tree.children) > 1 and tree.data != "start")
        parts: list[Any] = [self.of(c, deeper) if isinstance(c, Tree) else c for c in tree.children]
        if tree.data in ("bracket", "group"):
            return parts[0]
        if tree.data == "series":
            return self.call("sum", [parts[3], *parts[:3]])
        if tree.data == "beside":
            times = Token("TIMES", "*")
            return Tree("product", [each for part in parts for each in (times, part)][1:])
        if tree.data == "raised":
            name, exponent, argument = parts
            whole = re.fullmatch("[1-9][0-9]*", written(exponent))
            require(bool(whole), f"write the power of {name} after its brackets")
            return Tree("power", [self.call(name, [argument]), exponent])
        if tree.data in ("call", "bare"):
            return self.call(parts[0], parts[1:])
        if tree.data == "power" and self.is_eulers(tree.children[0]):
            return self.call("exp", parts[1:])
        if self.is_eulers(tree):
            return self.call("exp", [Tree("number", [Token("NUMBER", "1")])])
        return Tree(tree.data, parts)

    def is_eulers(self, tree: Tree) -> bool:
        return tree.data == "name" and tree.children == ["e"] and "e" not in self.variables

    def call(self, name: Any, arguments: list[Any]) -> Tree:
        if name not in SHORTHANDS:
            return Tree("call", [Token("CALL", name), *arguments])
        require(len(arguments) == 1, f"{name} takes 1, not {len(arguments)} arguments")
        formula = parse(SHORTHANDS[name], ["x"]).children[0]
        for node in list(formula.find_data("name")):
            node.data, node.children = "sum", arguments
        return formula


_BINDING = {"start": 0, "sum": 1, "negative": 2, "positive": 2, "product": 2, "power": 3}


def written(tree: Any, least: int = 0) -> str:
    """Text that `parse` reads as the same formula. It has brackets if it binds below `least`."""
    kind, parts = tree.data, tree.children
    if kind in ("sum", "product", "start") and len(parts) == 1:
        return written(parts[0], least)
    if kind == "call":
        return f"{parts[0]}({', '.join(map(written, parts[1:]))})"
    if kind == "power":
        text = "^".join(written(part, 4) for part in parts)
    elif kind in ("negative", "positive"):
        text = parts[0] + written(parts[1], 2)
    elif kind in _BINDING:
        text, gap = written(parts[0], _BINDING[kind]), " " * (kind != "product")
        for sign, part in zip(parts[1::2], parts[2::2], strict=True):
            text += f"{gap}{sign}{gap}{written(part, _BINDING[kind] + 1)}"
    else:
        return str(parts[0])
    return f"({text})" if _BINDING[kind] < least else text
