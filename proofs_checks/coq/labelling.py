"""Holding each theorem's label to the claims that it names, and their steps to the sources."""

from collections.abc import Collection, Mapping

from proofs_checks.coq.index import places_in, theorems_in
from proofs_checks.coq.pins import lemmas_named, pin_of
from proofs_checks.coq.sources import Sources
from proofs_checks.coq.toolchain import CoqFailure
from proofs_checks.kernel.claims import Claim, CoqProof, CoqRefutation, Unsettled


def check_labels(sources: Sources, claims: Mapping[str, Claim]) -> None:
    """Raise `CoqFailure` unless each label names settled claims, as they are stated now."""
    theorems = theorems_in(sources)
    generated = {id for theorem in theorems if theorem.generated for id in theorem.claims}
    for theorem in theorems:
        where = f"{theorem.name}, in {theorem.file},"
        for id in theorem.claims:
            if id not in claims:
                raise CoqFailure(f"{where} names {id}, which is not in the ledger")
            if isinstance(argument := claims[id].build(), Unsettled):
                raise CoqFailure(f"{where} names {id}, which is neither proved nor refuted")
            rests_on_coq = isinstance(argument, CoqProof | CoqRefutation)
            if rests_on_coq and argument.statement is not None and id not in generated:
                raise CoqFailure(
                    f"{where} is written out, but {id} has a statement in symbols: "
                    "prove `Ledger.NAME` too"
                )
        pin = pin_of([claims[id] for id in theorem.claims])
        if not theorem.generated and theorem.pin != pin:
            raise CoqFailure(
                f"{where} was not written for the present statement of "
                f"{', '.join(theorem.claims)}. Compare the two again, and if they agree, put "
                f"`Pin: {pin}` in its comment."
            )


def check_steps(sources: Sources, claim: Claim, used: Collection[str]) -> None:
    """Raise `CoqFailure` unless each lemma that a step names is one of those that are `used`."""
    places = places_in(sources)
    for lemma in lemmas_named(claim.build()):
        where, found = f"a step of {claim.id} names {lemma}", places.get(lemma, [])
        if len(found) != 1:
            raise CoqFailure(f"{where}, which is {'ambiguous' if found else 'not in the sources'}")
        if lemma not in used:
            raise CoqFailure(f"{where}, which its theorem does not use")
        if not found[0].commented:
            raise CoqFailure(f"{where}, which has no comment above it")
