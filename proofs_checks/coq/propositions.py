"""The statement of a claim as a Coq proposition, so that the two cannot drift apart."""

from collections.abc import Mapping, Sequence

import sympy as sp

from proofs_checks.coq.toolchain import Untranslatable
from proofs_checks.coq.translation import Translator, free_axes, is_whole
from proofs_checks.kernel.claims import Claim, CoqProof, Proof, Unsettled
from proofs_checks.kernel.statements import Relation, Statement

_HEADER = """(* Generated from the claim objects by proofs_checks.coq.propositions. *)
From Coq Require Import Reals.
From OLE Require Import Definitions.Functions Definitions.Laws Definitions.Coin.
Open Scope R_scope.
"""


def _at_every_point(words: Translator, text: str, *parts: sp.Expr) -> str:
    for axis in reversed(free_axes(*parts)):
        name = words.symbol(axis)
        if axis.size is not None:
            text = f"(1 <= {name} <= {words.symbol(axis.size)})%nat -> {text}"
        text = f"forall {name} : {words.type_of(axis)}, {text}"
    return f"({text})" if free_axes(*parts) else text


def _relation(words: Translator, line: object) -> str:
    if not isinstance(line, Relation):
        raise Untranslatable(f"the premise “{line}” is in words")
    text = f"{words.term(line.lhs)} {line.op.replace('!=', '<>')} {words.term(line.rhs)}"
    return _at_every_point(words, text, *line.parts)


def _bound(words: Translator, variables: Sequence[sp.Symbol]) -> tuple[list[str], list[str]]:
    """The binders of these variables, and what their kinds say of them."""
    binders, facts = [], []
    for variable in sorted(variables, key=words.symbol):
        name = words.symbol(variable)
        binders.append(f"({name} : {'nat' if is_whole(variable) else 'R'})")
        if is_whole(variable):
            facts.append(f"(1 <= {name})%nat")
        elif variable.sort == "positive":
            facts.append(f"0 < {name}")
    return binders, facts


def _quantified(quantifier: str, binders: Sequence[str], body: str) -> str:
    return f"{quantifier} {' '.join(binders)},\n  {body}" if binders else body


def propositions(
    statement: Statement, large: sp.Symbol | None = None, on_a_coin: bool = False
) -> tuple[str, str]:
    """What the statement says, and that its hypotheses can be met.

    With `large`, it says so only for all large values of that count, so that no small case can
    refute it. `on_a_coin` fixes every law: one that is left open need not be a measure.
    """
    if statement.introduces:
        raise Untranslatable("the statement introduces families of its own")
    words = Translator()
    hypotheses = [_relation(words, line) for line in statement.hypotheses]
    conclusions = [_relation(words, line) for line in statement.conclusions]
    # The ledger takes every expectation that it writes as finite.
    finite = [_at_every_point(words, f"has_mean {f}", e) for e, f in words.integrands.items()]
    constants, constant_facts = _bound(words, statement.constants)
    binders, facts = _bound(words, [v for v in words.variables if v not in statement.constants])
    laws = words.outcomes.values()
    if not on_a_coin:
        binders += [f"({space} : Type) ({law} : law {space})" for space, law in laws]
    binders += [f"({name} : {kind})" for name, kind in sorted(words.families.items())]
    named = "".join(f"let {name} := {body} in\n  " for name, body in words.definitions.items())
    given = [*facts, *hypotheses, *dict.fromkeys(finite)]
    implication = " ->\n  ".join([*given, " /\\\n  ".join(conclusions)])
    if large is None:
        says = _quantified("forall", binders, named + implication)
    else:
        own = f"({words.symbol(large)} : nat)"
        if own not in binders:
            raise Untranslatable(f"{large} grows, but is not a count of the statement")
        others = _quantified("forall", [b for b in binders if b != own], named + implication)
        says = f"for_large (fun {own} => {others})"
    if constants:
        says = _quantified("exists", constants, " /\\ ".join([*constant_facts, f"({says})"]))
    met = named + (" /\\\n  ".join([*constant_facts, *given]) or "True")
    coins = "".join(f"let {s} := bool in let {law} := fair_coin in\n  " for s, law in laws)
    fixed = coins if on_a_coin else ""
    return fixed + says, fixed + _quantified("exists", [*constants, *binders], met)


def _verdict(claim: Claim) -> tuple[str, str]:
    argument = claim.build()
    try:
        if isinstance(argument, Unsettled) or argument.statement is None:
            raise Untranslatable("it has no settled statement in symbols")
        if isinstance(argument, Proof | CoqProof):
            return propositions(argument.statement)
        says, met = propositions(argument.statement, argument.grows, on_a_coin=True)
        return f"~ ({says})", met
    except Untranslatable as error:
        raise Untranslatable(f"{claim.id} cannot be stated in Coq: {error}") from None


def ledger_file(claims: Mapping[str, Sequence[Claim]]) -> str:
    """For each theorem's name, the notations `name` and `name_hypotheses` of its claims."""
    blocks = [_HEADER]
    for name, stated in claims.items():
        verdicts = set(map(_verdict, stated))
        if len(verdicts) != 1:
            raise Untranslatable(f"the claims of {name} do not have one statement")
        says, met = verdicts.pop()
        blocks.append(f"Notation {name} := ({says}) (only parsing).\n")
        blocks.append(f"Notation {name}_hypotheses := ({met}) (only parsing).\n")
    return "\n".join(blocks)
