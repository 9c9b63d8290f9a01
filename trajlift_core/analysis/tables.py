"""Recalls as tables for statistics: a row per step, per sequence or per participant."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.defaults import scale_names
from ..common.messages import InputError
from ..lift import TrajLift
from ..recalls import Recalls
from ..recalls.findings import FINDINGS
from .study import Study
from .summary import cluster_starts

if TYPE_CHECKING:
    from pandas import DataFrame

UNITS = ("step", "sequence", "participant")


def tabulate(
    recalls: Recalls, per: str = "step", *, lift: TrajLift | None = None, participant: str | None = None
) -> "DataFrame":
    """Turn recalls into a table for a statistics program.

    Args:
        recalls: The recalls.
        per: What a row is: a "step" (two neighbouring words of the list), a "sequence" or a "participant".
        lift: Gives the graph, ρ, φ, the scales and δ90. By default `TrajLift`'s own, with δ90 from
            these recalls.
        participant: The column that names the participants. By default `Recalls.participant_columns`.

    Returns:
        A DataFrame that starts with the id columns and `Recalls.labels`. A table of participants has only
        those that are constant for each participant.

        A step then has ``position``, ``word``, ``next_word``, ``category``, ``next_category``, ``switch``,
        ``next_is_repeat``, ``pause_after_s`` and ``source_row``. For each scale it also has ``cosine_…``,
        the cosine between its two words, and ``residual_…``, the length ‖Δz‖ of its first word's residual.

        A sequence or a participant has counts (such as ``words``, ``switches`` and ``clusters``), the mean
        cluster size, the mean pauses within a category and at a switch, and the means of those cosines and
        residuals.

    Examples:
        >>> from trajlift_core import hkllt
        >>> said = Recalls.from_lists(hkllt(), [["desk", "lamp", "aunt"]], [[1, 12, None]])
        >>> tabulate(said, lift=TrajLift(hkllt()))[["next_word", "switch", "cosine_meso", "residual_meso"]]
          next_word  switch  cosine_meso  residual_meso
        0      lamp   False     0.737935       0.120125
        1      aunt    True     0.024706       0.233427
    """
    from pandas import DataFrame

    if per not in UNITS:
        raise InputError("per must be step, sequence or participant, not {value}.", value=repr(per))
    recalls.require_explained_times()
    if lift is None:
        lift = Study(recalls.hierarchy, recalls).lift
    if lift.hierarchy != recalls.hierarchy:
        raise InputError("The lift and the recalls must have the same words and groups.")
    ids = np.array(recalls.ids, object).reshape(len(recalls), len(recalls.id_columns))
    labels = dict(zip(recalls.id_columns, ids.T, strict=True))
    labels |= {name: np.array(values, object) for name, values in recalls.labels.items()}
    steps = recalls.steps()
    if per == "step":
        columns = _per_step(recalls, steps) | _per_scale(recalls, steps, lift)
        sequence_of_row = recalls.entries.sequence[steps]
    else:
        owner = recalls.participants(participant)[1] if per == "participant" else np.arange(len(recalls))
        sequence_of_row = np.unique(owner, return_index=True)[1]  # each owner's first sequence
        # Keep the labels that are the same in all of an owner's sequences.
        labels = {
            name: values
            for name, values in labels.items()
            if (values == values[sequence_of_row][owner]).all()
        }
        columns = {"sequences": np.bincount(owner)} if per == "participant" else {}
        columns |= _pooled(recalls, owner, _per_scale(recalls, steps, lift))
    carried = {
        f"id:{name}" if name in columns else name: values[sequence_of_row] for name, values in labels.items()
    }
    return DataFrame(carried | columns)


def _per_step(recalls: Recalls, steps: Ints) -> dict[str, Any]:
    """The columns that describe each step itself."""
    said = recalls.entries
    words = np.array(recalls.hierarchy.words, object)
    categories = np.array(recalls.category_names(), object)
    spoken = np.cumsum(said.findings & FINDINGS["no_word"] == 0)
    return {
        "position": 1 + spoken[steps] - spoken[np.searchsorted(said.sequence, said.sequence[steps])],
        "word": words[said.words[steps]],
        "next_word": words[said.words[steps + 1]],
        "category": categories[said.words[steps]],
        "next_category": categories[said.words[steps + 1]],
        "switch": ~recalls.stays(steps, steps + 1),
        "next_is_repeat": said.findings[steps + 1] & FINDINGS["repeat"] > 0,
        "pause_after_s": said.pauses[steps],
        "source_row": said.rows[steps],
    }


def _per_scale(recalls: Recalls, steps: Ints, lift: TrajLift) -> dict[str, Floats]:
    """For each step, the cosine between its words at τ, and ‖Δz‖, which is NaN without a pause."""
    first, second = recalls.entries.words[steps], recalls.entries.words[steps + 1]
    pauses = recalls.entries.pauses[steps]
    blocks = lift.diffusion.blocks
    names = scale_names(len(lift.scale_times))
    cosines = {}
    residuals = {}
    for name, tau, stretched in zip(names, lift.scale_times, lift.times(pauses).T, strict=True):
        cosine = lift.diffusion.block_similarity(tau)[blocks[first], blocks[second]]
        cosines[f"cosine_{name}"] = np.where(first == second, 1.0, cosine)
        lengths = lift.diffusion.change_lengths(first, tau, stretched)
        residuals[f"residual_{name}"] = np.where(pauses > 0, lengths, np.nan)
    return cosines | residuals


def totals(recalls: Recalls, owner: Ints, size: int) -> dict[str, Any]:
    """Counts and sums for each of ``size`` owners, such as participants. ``owner`` gives each sequence's."""
    said = recalls.entries
    steps = recalls.steps()
    stays = recalls.stays(steps, steps + 1)
    pauses = said.pauses[steps]
    owner_of_entry = owner[said.sequence]

    def count(at: Any, weights: Any = None) -> Any:
        return np.bincount(owner_of_entry[at], weights, size)

    within, switch = stays & (pauses > 0), ~stays & (pauses > 0)
    return {
        "sequences": np.bincount(owner, minlength=size),
        "words": count(said.words >= 0),
        "off_list": count(said.findings & FINDINGS["off_list"] > 0),
        "repeats": count(said.findings & FINDINGS["repeat"] > 0),
        "steps": count(steps),
        "switches": count(recalls.switches()),
        "clusters": count(cluster_starts(recalls)),
        "within_steps": count(steps[within]),
        "switch_steps": count(steps[switch]),
        "within_seconds": count(steps[within], pauses[within]),
        "switch_seconds": count(steps[switch], pauses[switch]),
    }


def ratio(sums: Any, counts: Any) -> Floats:
    """Sums divided by counts, and NaN where there is nothing to average."""
    return sums / np.where(counts > 0, counts, np.nan)


def _pooled(recalls: Recalls, owner: Ints, per_step: dict[str, Floats]) -> dict[str, Any]:
    """The columns of a table with a row for each owner: its counts, and the means over all its steps."""
    size = int(owner.max(initial=-1)) + 1
    sums = totals(recalls, owner, size)
    owner_of_step = owner[recalls.entries.sequence[recalls.steps()]]
    columns = {name: values for name, values in sums.items() if name != "sequences" and "seconds" not in name}
    columns["mean_cluster_size"] = ratio(sums["words"], sums["clusters"])
    for kind in ("within", "switch"):
        columns[f"mean_{kind}_pause_s"] = ratio(sums[f"{kind}_seconds"], sums[f"{kind}_steps"])
    for name, values in per_step.items():
        known = ~np.isnan(values)
        columns[f"mean_{name}"] = ratio(
            np.bincount(owner_of_step[known], values[known], size),
            np.bincount(owner_of_step[known], None, size),
        )
    return columns
