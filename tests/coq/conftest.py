import pytest

from proofs_checks.coq import checking, toolchain
from proofs_checks.coq.sources import shipped_sources

ARGMAX = r"""
Lemma argmax_is n f a : (a < n)%nat ->
  (forall b, (b < n)%nat -> if b <? a then f b < f a else f b <= f a) -> argmax n f = a.
Proof.
  assert (inside : forall m, (argmax (S m) f <= m)%nat).
  { induction m; [cbn | remember (S m) as k; cbn [argmax]]; destruct Rlt_dec; lia. }
  induction n; intros Ha H; [lia|]; cbn [argmax]; destruct (Nat.eq_dec a n) as [->|].
  - destruct Rlt_dec as [|no]; [easy|]; destruct n; [easy|]; specialize (inside n).
    specialize (H (argmax (S n) f)); rewrite (proj2 (Nat.ltb_lt _ _)) in H by lia.
    now destruct no; apply H; lia.
  - rewrite IHn by (try lia; intros; apply H; lia); specialize (H n (le_n _)).
    rewrite (proj2 (Nat.ltb_ge _ _)) in H by lia; destruct Rlt_dec; [lra | easy].
Qed.
"""


@pytest.fixture(scope="session")
def coq(tmp_path_factory):
    """Skips the test without Coq. `.ci/run` fails earlier in that case."""
    try:
        toolchain.fingerprint(tmp_path_factory.mktemp("probe"))
    except toolchain.NotInstalled as missing:
        pytest.skip(str(missing))


@pytest.fixture(scope="session")
def sources():
    return checking.all_sources()


@pytest.fixture(scope="session")
def confirm(coq, tmp_path_factory):
    """Compiles a script against the definitions, and raises `CoqFailure` if Coq refuses it."""
    folder = tmp_path_factory.mktemp("definitions")
    (folder / "Definitions").mkdir()
    names = (
        "Functions Laws Gaussians Bandits Classes Agents PrintedBounds Ensembles Ole Contexts "
        "FiniteClasses LinearOle"
    )
    for name in names.split():
        file = f"Definitions/{name}.v"
        (folder / file).write_text(shipped_sources()[file], "utf-8")
        toolchain.compile_file(folder, file)
    header = """
        From Coq Require Import Reals List Lia Lra.
        From Interval Require Import Tactic.
        From OLE Require Import Definitions.Functions Definitions.Bandits Definitions.Agents.
        Import ListNotations. Open Scope R_scope.
    """

    def compile_script(*lines):
        (folder / "Script.v").write_text("\n".join([header, ARGMAX, *lines]) + "\n", "utf-8")
        toolchain.compile_file(folder, "Script.v")

    return compile_script
