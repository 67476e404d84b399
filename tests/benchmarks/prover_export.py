"""How many answers on the lists of tests/prover are handed over to Coq, and compile.

python tests/benchmarks/prover_export.py [LIST ...]
"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from proofs_checks import write_coq

sys.path.append(str(Path(__file__).parents[1] / "prover"))
from lists import read_list


def main():
    for name in sys.argv[1:] or ("appendices", "appendices-held-out"):
        settled, compiled, slowest = Counter(), Counter(), 0.0
        for entry in read_list(name):
            answer = entry.answer()
            if answer["verdict"] == "unknown":
                continue
            started = time.perf_counter()
            with tempfile.TemporaryDirectory() as folder:
                written = write_coq(answer, Path(folder) / "answer.v")
            settled[answer["verdict"]] += 1
            compiled[answer["verdict"]] += written["coq_compiled"]
            if written["coq_compiled"]:
                slowest = max(slowest, time.perf_counter() - started)
            else:
                print(f"  {entry.statement}: {written['coq_note']}", flush=True)
        counts = ", ".join(f"{compiled[kind]} of {settled[kind]} {kind}" for kind in settled)
        print(f"{name}: {counts}; at most {slowest:.0f} s to write and compile", flush=True)


if __name__ == "__main__":
    main()
