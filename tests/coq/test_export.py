"""`--coq` and `--format latex`: the file says what was asked, and Coq accepts it only if true."""

import json
import math
import operator
import random
import re
import shutil
import subprocess
from dataclasses import replace
from fractions import Fraction

import lark
import pytest

from proofs_checks import proof_document, prove, write_coq
from proofs_checks.coq import handover, toolchain
from proofs_checks.coq.export import files, rules
from proofs_checks.evidence.answers import Evidence
from proofs_checks.evidence.confirmation import _opinions
from proofs_checks.exposition import latex
from proofs_checks.exposition.inequalities import document_of
from proofs_checks.kernel import certificates
from proofs_checks.kernel.no_floats import no_floats
from proofs_checks.prover.certificates import Argument, checked
from proofs_checks.prover.definedness import in_a_defined_order
from proofs_checks.prover.problems import read_problem
from proofs_checks.prover.questions import Question
from proofs_checks.prover.search import Budget
from proofs_checks.prover.strategy import settle

from ..prover.lists import read_list

needs_coq = pytest.mark.skipif(not toolchain.is_installed(), reason="needs Coq")
LINE, RAY, OPEN, UNIT = "(-inf,inf)", "[0,inf)", "(0,inf)", (0, 1)
# Each proof starts with this rule. The search proves what it leaves.
SAMPLES = [
    (["interval"], "exp(x) + x >= 0.9", {"x": UNIT}),
    (["series", 3], "exp(x) >= 1.1*x + 0.9", {"x": (0, 0.5)}),
    (["exact"], "log(4*x^2) >= 2*log(2*x)", {"x": (1, 2)}),
    (["arithmetic", 1], "x*log(x) >= x - 1", {"x": OPEN}),
    (["split", "x", "1"], "exp(x) >= 2*x + 0.5", {"x": (0, 2)}),
    (["cases", "x"], "x*exp(x) >= x", {"x": LINE}),
    (["around", "n", "3"], "n^2 <= 2^n", {"n": RAY}, ["n"], ["n != 3"]),
    (["kink", 0, 0], "exp(x) >= max(1, 1 + x)", {"x": RAY}),
    (["forget"], "exp(x) >= 1 + x", {"x": "(0,1)"}),
    (["keep", []], "exp(x) >= 1 + x", {"x": "(0,1)"}),
    (["factor", [1, -1]], "x*exp(x) >= x + x^2", {"x": RAY}),
    (["square", 0, 1], "sqrt(1 + x^2) >= 1 + x^2/3", {"x": UNIT}),
    (["logarithm"], "exp(x) >= x^2", {"x": (1, 3)}),
    (["logarithms", ["exp", "x"]], "exp(x) >= x^2", {"x": (1, 3)}),
    (["exponential", 1], "log(1 + exp(x)) >= x", {"x": (-20, 20)}),
    (["rewrite", "x", ["+", ["exp", "x"], "-1"]], "x*exp(x) >= x", {"x": OPEN}),
    (["combine", 2, "1/2"], "x >= a*log(x)", {"x": OPEN, "a": OPEN}, [], ["x >= 2*a*log(a)"]),
    (["weaken", 0, ["+", "y", "-1", ["*", "-1", "x"]]], "x + 1 <= y",
     {"x": LINE, "y": LINE}, [], ["exp(x) <= y"]),
    (["quadratic", "y"], "y^2 - 2*y*x + exp(x) - 1 >= 0", {"x": UNIT, "y": LINE}),
    (["substitute", "x", ["log", "x"], ["exp", "x"], ["0", None]],
     "x >= 1 + log(x) + log(x)^2/2", {"x": "[1,inf)"}),
    (["round", 0], "floor(x) >= x/2", {"x": "[1,inf)"}),
    (["whole", 0], "m + 1 <= 2^h", {"m": RAY, "h": RAY}, ["m", "h"], ["m < 2^h"]),
    (["segment", "x", "0", 1, [], 1, 0], "log(1 + x) >= x - x^2/2", {"x": RAY}),
    (["taylor", "x", "0", 2, 0, []], "exp(x) >= 1 + x + x^2/6", {"x": (-1, 1)}),
]  # fmt: skip


def argument_by(rule, *question):
    problem, defined = in_a_defined_order(read_problem(Question(*question)), Budget(9_999))
    parts = [settle(part, Budget(9_999)) for part in certificates.subgoals(problem.goals[0], rule)]
    return checked(
        problem, {"defined": defined, "rules": [rule, *(r for part in parts for r in part)]}
    )


def compiled(text, folder):
    (folder / "Sample.v").write_text(text)
    return toolchain.compile_file(folder, "Sample.v")


def in_modules(texts):
    parts = (f"Module M{n}.\n{text}\nEnd M{n}.\n" for n, text in enumerate(texts))
    return "From Interval Require Import Tactic.\n" + "".join(parts)


@needs_coq
def test_a_sample_of_each_rule_compiles(tmp_path, monkeypatch):
    assert set(certificates._RULES) - {rule[0] for rule, *_ in SAMPLES} == {"limit", "induction"}
    theorems, proved = [], rules.Place.proved
    for n, sample in enumerate(SAMPLES):
        with no_floats():
            argument = argument_by(*sample)
            # With no short cut, and no other proof in its place.
            monkeypatch.setattr(
                rules.Place, "proved",
                lambda place, root=argument.goals[0]: (
                    place.by_its_rule() if place.step is root else proved(place)
                ),
            )  # fmt: skip
            theorems.append(files.statement_theorem(argument).replace("statement :", f"s{n} :"))
    audit = "".join(f"Print Assumptions s{n}.\n" for n in (0, len(SAMPLES) - 1))
    text = files.file_of(*theorems)
    assert not re.search(r"\b(Axiom|Admitted|admit|Parameter|Hypothesis|Variable)\b", text)
    assert "Sample." not in compiled(text + audit, tmp_path)


@needs_coq
def test_a_planted_false_statement_does_not_compile(tmp_path, monkeypatch):
    answer, path = prove("log(1+x) >= x - x^2/2", {"x": RAY}), tmp_path / "proof.v"
    assert write_coq(answer, path) == {"coq": str(path), "coq_compiled": True, "coq_note": None}
    true = path.read_text()
    false = true.replace("ln (1 + x) >= x - x ^ 2 / 2.", "ln (1 + x) >= x - x ^ 2 / 3.")
    assert false != true
    monkeypatch.setattr(handover, "_text", lambda _: (false, None))
    assert "Coq rejected" in write_coq(answer, path)["coq_note"]
    assert path.read_text() == true


@needs_coq
@pytest.mark.parametrize(
    ("arguments", "status", "theorems"),
    [
        (["prove", "x^(1/10) <= 100*log(x)", "--for", "x>=2"], 1, ["counterexample"]),
        (["prove", "0 <= floor(in) < in", "--for", "in=0:2"], 1, ["counterexample"]),
        (["best", "x <= C*(1-e^-x)", "--constant", "C", "--for", "x=(0,1]"], 0,
         ["counterexample", "statement"]),
    ],
)  # fmt: skip
def test_the_commands_write_and_compile(arguments, status, theorems, ole_check, tmp_path):
    code, out, _ = ole_check(*arguments, "--coq", path := tmp_path / "answer.v")
    assert code == status and "which Coq has compiled" in out
    assert re.findall(r"^Theorem (\w+)", path.read_text(), re.MULTILINE) == theorems


@needs_coq
def test_every_refutation_of_the_lists_compiles(tmp_path):
    names = ("samples", "appendices", "appendices-held-out", "textbook", "reach")
    false = [entry for name in names for entry in read_list(name) if entry.verdict == "refuted"]
    texts = [handover._text(entry.answer()) for entry in false]
    assert len(texts) > 10 and [note for _, note in texts if note] == []
    compiled(in_modules(text for text, _ in texts), tmp_path)


@needs_coq
def test_a_sum_has_its_value_in_a_counterexample(tmp_path):
    statements = [
        # Each pair is false only if the sum has exactly this value.
        "sum(t^3, t, -2, T) < (T*(T+1)/2)^2 - 9",
        "sum(t^3, t, -2, T) > (T*(T+1)/2)^2 - 9",
        "sum(1/t, t, 9, T) < 0",
        "sum(1/t, t, 9, T) > 0",
        "sum(1/sqrt(in), in, 1, T) <= sum(2^-t, t, 0, ceil(T/2))^2/2",
    ]
    texts = [handover._text(prove(x, {"T": (6, 7)}, integer=["T"]))[0] for x in statements]
    assert "~ (sum (- 2) T (fun t => t ^ 3) <" in texts[0]
    assert "(forall t : R, whole t -> 9 <= t -> t <= T -> t <> 0)" in texts[2]
    compiled(in_modules(texts), tmp_path)
    with pytest.raises(toolchain.CoqFailure):
        compiled(texts[0].replace("~ (sum (- 2) T", "~ (sum (- 3) T"), tmp_path)


def test_without_coq_the_file_is_written_and_said_to_be_unchecked(ole_check, tmp_path, monkeypatch):
    monkeypatch.setattr(toolchain, "is_installed", lambda: False)
    ole_check("prove", "exp(x) >= 1 + x", "--for", "x=-1:1", "--certificate", tmp_path / "c.json")
    code, out, _ = ole_check("replay", tmp_path / "c.json", "--coq", tmp_path / "c.v", "--json")
    answer = json.loads(out)
    assert (code, answer["coq"], answer["coq_compiled"]) == (0, str(tmp_path / "c.v"), False)
    assert "not installed" in answer["coq_note"]


@pytest.mark.parametrize(
    ("arguments", "status", "note"),
    [
        (["sum(t, t, 1, T) >= T", "--for", "T>=1", "--integer", "T"], 0, "induction"),
        (["exp(x) >= 1 + x", "--for", "x=-1:1", "--cells", "1"], 3, "neither"),
    ],
)
def test_where_there_is_no_translation_there_is_no_file(
    arguments, status, note, ole_check, tmp_path
):
    code, out, _ = ole_check("prove", *arguments, "--coq", tmp_path / "p.v", "--json")
    assert (code, json.loads(out)["coq"], list(tmp_path.iterdir())) == (status, None, [])
    assert note in json.loads(out)["coq_note"]


def test_a_name_that_coq_would_refuse_is_refused_first(ole_check, tmp_path):
    code, _, err = ole_check("prove", "1 > 0", "--coq", tmp_path / "my-proof.v")
    assert code == 2 and "my_proof.v" in err


# Coq's own precedences, written apart from the printer's.
COQ = lark.Lark(r"""
?start: both | both "->" start -> implies
?both: fact | fact "/\\" both -> both
?fact: sum SIGN sum -> compare | "whole" atom -> whole | "(" both "->" start ")" -> implies
?sum: product | sum "+" product -> add | sum "-" product -> sub
?product: signed | product "*" signed -> mul | product "/" signed -> truediv
?signed: power | "-" signed -> neg
?power: call | call "^" atom -> pow
?call: atom | NAME atom+ -> call
?atom: INT -> number | NAME -> name | "(" sum ")"
SIGN: "<=" | ">=" | "<>" | "<" | ">" | "="
NAME: /(?!whole)\w*[A-Za-z]\w*/
%import common.INT
%ignore /\s+|\(\*.*?\*\)/
""")
FUNCTIONS = {
    "ln": math.log, "Rabs": abs, "Rmin": min, "Rmax": max, "Rpower": pow, "power": pow,
    "sigmoid": lambda x: 1 / (1 + math.exp(-x)), "softplus": lambda x: math.log1p(math.exp(x)),
    "kl": lambda p, q: p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q)),
}  # fmt: skip


def coq_value(tree, point):
    kind, parts = tree.data, tree.children
    if kind in ("number", "name"):
        return int(parts[0]) if kind == "number" else {"PI": math.pi, **point}[parts[0]]
    values = [coq_value(part, point) for part in parts if isinstance(part, lark.Tree)]
    if kind == "call":
        return (FUNCTIONS.get(parts[0]) or getattr(math, parts[0]))(*values)
    if kind == "compare":
        sign = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "=": "eq", "<>": "ne"}[parts[1]]
        return getattr(operator, sign)(*values)
    if kind == "whole":
        return values[0] == int(values[0])
    return getattr(operator, kind)(*values)


def unrolled(tree, point):
    """The hypotheses' truth, and then that of each conclusion, read no further than they hold."""
    if tree.data not in ("implies", "both"):
        return coq_value(tree, point)
    first = unrolled(tree.children[0], point)
    if not first:
        return None if tree.data == "implies" else False
    return unrolled(tree.children[1], point)


@pytest.mark.parametrize(
    ("statement", "integer", "assume"),
    [
        ("-x^2 + y/2/x - (x - y) >= -2^x*0.3", [], []),
        ("x^-2*y^(3/2) <= 2^(x*y) + x^(1/3) - pi/e", [], ["y/x < 3"]),
        ("0.1 < min(x, y, 1)*|x - y| <= max(x, 1/2)*tanh(y)", [], ["log(x) != 0", "x >= y/4"]),
        ("kl(x/4, y/4) + sigmoid(-x) > softplus(x - y) - log2(y)", [], []),
        ("ceil(x*y) - floor(y) >= cosh(x/2) + sqrt(y)*sinh(-x)^2/9", ["x"], []),
    ],
)
def test_the_written_statement_is_the_parsed_one(statement, integer, assume, monkeypatch):
    problem = read_problem(Question(statement, {"x": "(0,3]", "y": "[1/2,x+1)"}, integer, assume))
    monkeypatch.setattr(files._Theorem, "proof_of", lambda *_: "I")
    text = files.statement_theorem(Argument(replace(problem, owners=()), [], []))
    tree = COQ.parse(re.search(r"forall x y : R,(.*?)\.\nProof", text, re.DOTALL)[1])
    rng, seen = random.Random(0), set()
    for _ in range(300):
        x = Fraction(rng.randint(-1, 4)) if integer else Fraction(rng.randint(-99, 3500), 997)
        point = {"x": x, "y": Fraction(rng.randint(0, 4000), 1009)}
        inside = (
            0 < x <= 3
            and point["y"] >= 0.5
            and not any(o.objection for o in _opinions(problem.conditions, point))
        )
        meant = (
            not any(o.objection for o in _opinions([problem.statement], point)) if inside else None
        )
        assert unrolled(tree, {name: float(at) for name, at in point.items()}) == meant, point
        seen.add(meant)
    assert seen == {None, True, False}


def test_the_proof_in_words_names_the_point_and_the_derivative():
    document = proof_document(prove("log(1+x) >= x - x^2/2", {"x": RAY}))
    assert re.search(r"it vanishes, as .* derivative is .*x \+ 1.* Taylor's theorem", document)
    boxes = proof_document(prove("exp(x) >= 2*x + 0.61", {"x": (-9, 9)}))
    assert len(re.findall(r"interval arithmetic on [0-9]+ boxes", boxes)) == 1


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdfLaTeX")
def test_the_words_for_each_rule_compile(tmp_path, ole_check):
    with no_floats():
        arguments = [argument_by(*sample) for sample in SAMPLES]
        texts = [document_of(Evidence(each.problem, each, None)) for each in arguments]
    for statement in ("sum(1/t, t, 1, λ_1) <= 1 + log(λ_1)", "log(λ_1) <= 2"):
        texts.append(
            ole_check(
                "prove", statement, "--for", "λ_1>=1", "--integer", "λ_1", "--format", "latex"
            )[1]
        )
    bodies = [text.split(r"\begin{document}")[1].split(r"\end{document}")[0] for text in texts]
    (tmp_path / "all.tex").write_text(latex.document(bodies))
    command = ["pdflatex", "-interaction=nonstopmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]


def test_a_claims_page_tells_the_argument_under_a_certified_step(ole_check):
    out = ole_check("show", "my/exponential", "--claims", "docs/examples/my_claims.py")[1]
    assert re.search(r"The difference is.*vanishes", out, re.DOTALL)
