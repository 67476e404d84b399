"""The file of a saved learner."""

import numpy as np

from ole.io.archives import ArchiveFormat, Arrays, Facts


def _upgrade(facts: Facts, arrays: Arrays) -> None:
    """Formats 1 and 2 had a header of their own, which held every setting of its day."""
    if "kind" in facts or facts["format"] not in (1, 2):
        return
    facts |= {"kind": LEARNER_FILE.kind, "format_version": 3}
    facts["asked"], facts["comparisons"] = facts["counts"]
    if facts["features"] is not None:
        arrays["features"] = np.array(facts["features"])
    facts.setdefault("own_agent", False)
    if facts["own_agent"] or facts["setup"]["agent"] not in ("ole", "ole-paper", "ole-proved"):
        return
    # Format 1 knew only these two values. In format 2 the others gave way where they could not be
    # honoured, as did the gradient of an online update.
    settings = facts["settings"] = {"prior": "gaussian", "preconditioner": "bound"} | facts[
        "settings"
    ]
    for key, yielding in {"prior": "learned", "preconditioner": "curvature"}.items():
        settings[key] = "auto" if settings[key] == yielding else settings[key]
    settings["step_interval"] = 1
    if settings["update"] == "online":
        settings["gradient"] = "auto"
    # A plain step kept bounds that it never read, just before the last array.
    if not settings["preconditioned"] and settings["prior"] != "box":
        is_minibatch = facts["setup"]["dimension"] or settings["gradient"] == "minibatch"
        last = sum(name.startswith("arr_") for name in arrays) - 1
        unread = 2 if is_minibatch and settings["update"] == "replay" else 1
        *_, kept = (arrays.pop(f"arr_{number}") for number in range(last - unread, last + 1))
        arrays[f"arr_{last - unread}"] = kept


LEARNER_FILE = ArchiveFormat("saved learner", version=3, upgrade=_upgrade, compressed=True)
