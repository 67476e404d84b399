"""A claim in the terminal, in LaTeX and in HTML."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
import sympy as sp

from proofs_checks import errata_paper
from proofs_checks.exposition import latex, mathematics, tex
from proofs_checks.exposition.errata import grouped
from proofs_checks.exposition.outline import ORDER, Outline
from proofs_checks.exposition.plain import plain
from proofs_checks.kernel.cited.symbols import T, gap, t, x, y
from proofs_checks.kernel.terms import family, total
from proofs_checks.paper import numbering
from proofs_checks.paper.ledger import CLAIMS

pytestmark = pytest.mark.xdist_group("ledger")
AWKWARD = r"""
from proofs_checks.authoring import *
x = real("x_1%")
NOTATION = {"x_1%": "a share & <i>more</i>"}

@claim("my/50%_#1", "\x1b[2J <script>$5 \\input{a} {[~^]} 名前 \u202e")
def own():
    step = Step(le(0, x**2), by(), "\\end{document} \x07 </ol>")
    return Proof(Statement([], [le(0, x**2)]), [step], example={x: 0})
"""


@pytest.fixture(scope="module")
def outlines(ledger_run):
    return [Outline.of(claim, ledger_run) for claim in CLAIMS.values()]


@pytest.fixture
def show_own(ole_check, tmp_path):
    (file := tmp_path / "own.py").write_text(AWKWARD, "utf-8")
    return lambda *flags: ole_check("show", "my/50%_#1", "--claims", file, *flags)[1]


@pytest.fixture
def compiles(tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex: apt-get install texlive-latex-base lmodern")

    def check(source):
        (tmp_path / "a.tex").write_text(source, "ascii")
        command = ["pdflatex", "-no-shell-escape", "-halt-on-error", "a.tex"]
        done = subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True)
        log = (tmp_path / "a.log").read_text("latin-1")
        assert done.returncode == 0, log[-800:]
        assert not re.findall(r"Missing character.*|Overfull \\hbox \(\d\d.*", log)

    return check


@pytest.mark.parametrize(
    ("expression", "shown"),
    [
        (sp.sqrt(T) / 4, "√T/4"),
        (total(family("eta")(t), t), "Σₜ₌₁ᵀ ηₜ"),
        (sp.log(T) / gap**2, "ln(T)/Δ²"),
        (x / (2 * y), "x/(2y)"),
        (1 / (x + y), "1/(x + y)"),
        ((-x) ** y, "(−x)^y"),
        (x - (x + y) ** 2, "x − (x + y)²"),
        (family("m", r"\overline{\xi^2}")(t), "ξ\u0304²\u0304ₜ"),
    ],
)
def test_the_terminal_writes_mathematics(expression, shown):
    assert plain(expression) == shown


def test_formulas_break_only_between_terms():
    pieces = tex.pieces(r"N_+ + \frac{a - b}{c} - \left(x + y\right)")
    assert pieces == ["N_+ ", r"{}+ \frac{a - b}{c} ", r"{}- \left(x + y\right)"]


def test_verdict_idea_and_witness_come_before_the_formal_statement(ole_check):
    shown = ole_check("show", "Theorem", "5.1")[1]
    marks = "Theorem 5.1 (refuted)", "Why it fails", "The witness", "Steps for the", "In Coq"
    places = [shown.index(mark) for mark in marks]
    assert places == sorted(places) and not re.search("Delta|omega|>=|sqrt", shown[: places[-1]])


def test_every_symbol_of_the_ledger_has_a_meaning(outlines):
    unexplained = {
        (outline.claim.id, key)
        for outline in outlines
        for key in mathematics.symbols_of(outline.expressions())
        if not key.startswith("function ") and key not in outline.meanings
    }
    assert unexplained == set()


def test_every_claim_compiles(outlines, compiles):
    sections = [section for outline in outlines for section in outline.sections(ORDER).values()]
    compiles(latex.document(latex.sections(sections, "subsection*")))


def test_the_errata_compile_and_name_every_repair(compiles):
    paper = errata_paper()
    assert all(latex.prose(name) in paper for name in CLAIMS["theorem-5.1"].repairs)
    compiles(paper)


def test_the_errata_of_chosen_claims_hold_no_others(ole_check, compiles):
    status, paper, _ = ole_check("errata", "Eq. 3.4", "section-D.2/slope")
    assert status == 0 and paper.count(r"\subsection{") == 2 + sum(
        len(CLAIMS[name].repairs) for name in ("eq-3.4", "section-D.2/slope")
    )
    compiles(paper)
    status, _, error = ole_check("errata", "lemma-D.3")
    assert status == 2 and "has no erratum" in error


def test_the_summary_names_every_erratum_in_two_pages(compiles, tmp_path):
    paper = errata_paper(summary=True)
    for claim in (claim for claims in grouped().values() for claim in claims):
        assert latex.prose(numbering.label(claim.id)) in paper and latex.prose(claim.fix) in paper
    assert re.search(r"Theorem 3\.2[^\n]*\(refuted; basis words\)", paper)
    assert re.search(r"Theorem 5\.1} \(refuted; basis coq\)", paper)
    compiles(paper)
    assert re.search(r"\([12] pages?,", (tmp_path / "a.log").read_text("latin-1"))


def test_a_users_text_stays_text_in_latex(show_own, compiles):
    source = show_own("--format", "latex")
    assert r"\input" not in source and source.count(r"\end{document}") == 1
    compiles(source)


def test_a_users_text_stays_text_in_html(show_own):
    page = show_own("--format", "html")
    body = re.search("<body>.*</body>", page.replace("<wbr>", ""), re.DOTALL)[0]
    tags = {node.tag.rpartition("}")[2] for node in ElementTree.fromstring(body).iter()}
    assert "math" in tags and not tags & {"script", "i", "link", "img"}


def test_control_characters_never_reach_the_terminal(show_own, ole_check, tmp_path):
    outputs = show_own(), ole_check("run", "--claims", tmp_path / "own.py")[1]
    for output in (*outputs, ole_check("show", "\x1b[2J")[2]):
        assert r"\x1b" in output and not re.search("[\x00-\x09\x0b-\x1f\u202e]", output)
