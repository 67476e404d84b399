"""An outline as LaTeX, for pdfLaTeX and the packages that every distribution has."""

import re
import unicodedata
from collections.abc import Iterable

from pylatexenc.latexencode import unicode_to_latex

from proofs_checks.exposition import tex
from proofs_checks.exposition.blocks import (
    Block,
    Bullets,
    Clauses,
    CoqName,
    CoqSource,
    Formula,
    Line,
    Link,
    Math,
    Paragraph,
    ProofStep,
    Reasoning,
    Section,
    Strong,
)
from proofs_checks.exposition.outline import ORDER, Outline

PREAMBLE = r"""\documentclass[10pt]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern, amsmath, amssymb, graphicx}
\usepackage[margin=2.5cm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}
\setlength{\lineskip}{0.3em}
\raggedright
% One piece of a formula. A line may break between pieces; one wider than the line is shrunk.
\newsavebox{\piecebox}
\newcommand{\piece}[1]{\sbox{\piecebox}{$#1$}\ifdim\wd\piecebox>\linewidth
  \resizebox{\linewidth}{!}{\usebox{\piecebox}}\else\usebox{\piecebox}\fi}
\newcommand{\within}[2]{{\advance\leftskip by #1em \advance\linewidth by -#1em #2\par}}
\newenvironment{clauses}{\begin{list}{}{\setlength{\labelwidth}{5em}\setlength{\leftmargin}{5.5em}
  \setlength{\itemsep}{0pt}}}{\end{list}}
"""
_SYMBOLS = {
    "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "∈": r"\in", "∞": r"\infty",
    "→": r"\to", "⇒": r"\Rightarrow", "·": r"\cdot", "×": r"\times", "±": r"\pm", "−": "-",
    "√": r"\surd", "∇": r"\nabla", "∂": r"\partial", "‖": r"\|", "′": "'", "″": "''",
    "⋯": r"\cdots", "…": r"\ldots", "∼": r"\sim", "ℓ": r"\ell", "∏": r"\prod", "Σ": r"\Sigma",
    "Π": r"\Pi", "∫": r"\int", "⌈": r"\lceil", "⌉": r"\rceil", "⌊": r"\lfloor", "⌋": r"\rfloor",
    "⟨": r"\langle", "⟩": r"\rangle", "𝒩": r"\mathcal{N}", "ℝ": r"\mathbb{R}", "𝔼": r"\mathbb{E}",
    "ς": r"\varsigma", "ϕ": r"\phi", "⊂": r"\subset", "Ω": r"\Omega",
    "←": r"\leftarrow", "∓": r"\mp", "∝": r"\propto", "⁎": "_*",
}  # fmt: skip
_ACCENTS = {"\u0302": "hat", "\u0304": "bar", "\u0303": "tilde"}
_LETTERS = re.compile(r"[ -~À-ÏÑ-Öà-ïñ-öø-ýØ-ÝßąćčęěłńňőřśšůűźżžΓΔΘΛΞΦΨα-ξπ-ω½¼¾§–—‘’“”†‡]")


def _letter(letter: str) -> str:
    """A letter that the fonts lack is written as its code point."""
    if letter in _SYMBOLS:
        return rf"\ensuremath{{{_SYMBOLS[letter]}}}"
    if _LETTERS.fullmatch(letter):
        return f"{{{letter}}}" if letter in "[]" else str(unicode_to_latex(letter))
    decomposition = unicodedata.decomposition(letter)
    for mark, command in (("<sub>", "textsubscript"), ("<super>", "textsuperscript")):
        if decomposition.startswith(mark):
            return rf"\{command}{{{prose(unicodedata.normalize('NFKC', letter))}}}"
    return " " if letter.isspace() else rf"\texttt{{U+{ord(letter):04X}}}"


def prose(text: str) -> str:
    def token(found: re.Match[str]) -> str:
        if found[1] or found[2]:
            return rf"\textsubscript{{{prose(found[1] or found[2])}}}"
        if found["accent"]:
            base = _letter(found[0][0])
            return rf"\ensuremath{{\{_ACCENTS[found['accent']]}{{{base}}}}}"
        return _letter(found[0])

    accented = r"[A-Za-zα-ω](?P<accent>[\u0302\u0303\u0304])"
    text = text.replace("`", "").replace("ĝ", "g\u0302")
    return re.sub(f"{tex.SUBSCRIPT.pattern}|{accented}|.", token, text, flags=re.DOTALL)


def in_ascii(formula: str) -> str:
    return re.sub(r"[^ -~]", lambda found: rf"\text{{{prose(found[0])}}}", formula)


def line(parts: Line) -> str:
    texts = []
    for part in parts:
        if isinstance(part, Math | Formula):
            pieces = map(in_ascii, tex.pieces_of(part))
            texts.append(r"\allowbreak".join(rf"\piece{{{piece}}}" for piece in pieces))
        elif isinstance(part, Strong):
            texts.append(rf"\textbf{{{prose(part.text)}}}")
        elif isinstance(part, Link) and isinstance(part.target, CoqName):
            texts.append(rf"\texttt{{{unicode_to_latex(part.text)}}}")
        else:
            texts.append(prose(part if isinstance(part, str) else part.text))
    return "".join(texts)


def _environment(name: str, items: Iterable[str]) -> str:
    return "\n".join(
        [rf"\begin{{{name}}}\setlength{{\parskip}}{{0pt}}", *items, rf"\end{{{name}}}"]
    )


def _step(step: ProofStep) -> str:
    if isinstance(step.formula, str):
        source = line([f"[{step.kind}] ", *step.sources])
        shown = rf"\within{{2}}{{{prose(step.formula)}}}"
        return r"\item " + "\n\n".join([prose(step.why), shown, rf"{{\small {source}\par}}"])
    lines = [line(["Let ", *definition, "."]) for definition in step.definitions]
    reason = line([f"{step.why} [{step.kind}] ", *step.sources])
    told = [rf"{{\small {block(step.reasoning)}}}"] if step.reasoning else []
    formula = line(["⋯" * step.formula.continued, step.formula])
    return r"\item " + "\n\n".join([*lines, formula, rf"{{\small {reason}\par}}", *told])


def block(part: Block) -> str:
    if isinstance(part, Paragraph):
        return rf"{{\small {line(part.line)}\par}}" if part.aside else line(part.line)
    if isinstance(part, Reasoning):
        return "\n\n".join(
            rf"\within{{{min(depth, 8)}}}{{{line(each)}}}" for depth, each in part.paragraphs
        )
    if isinstance(part, CoqSource):
        return f"{{\\scriptsize\\begin{{verbatim}}\n{part.text}\n\\end{{verbatim}}}}"
    if isinstance(part, Bullets):
        return _environment("itemize", (rf"\item {line(each)}" for each in part.lines))
    if isinstance(part, Clauses):
        return _environment(
            "clauses",
            (
                rf"\item[\textbf{{{lead}}}] " + "\n\n".join(map(line, lines))
                for lead, lines in part.clauses
            ),
        )
    return _environment("enumerate", map(_step, part.steps))


def sections(parts: Iterable[Section], command: str) -> list[str]:
    """`command` is the LaTeX that sets each heading, such as `section*`."""
    texts = []
    for section in parts:
        texts += [rf"\{command}{{{prose(section.heading)}}}"] if section.heading else []
        if command == "paragraph" and not isinstance(section.blocks[0], Paragraph):
            texts.append(r"\leavevmode")  # Else the heading would run into the list's first item.
        texts += map(block, section.blocks)
    return texts


def document(body: Iterable[str]) -> str:
    return "\n\n".join([PREAMBLE, r"\begin{document}", *body, r"\end{document}"]) + "\n"


def latex_document(outline: Outline) -> str:
    claim = outline.claim
    opening = [
        rf"\section*{{{prose(outline.heading)}}}",
        rf"\texttt{{{prose(claim.id)}}}\quad {prose(claim.place)}",
    ]
    return document([*opening, *sections(outline.sections(ORDER).values(), "subsection*")])
