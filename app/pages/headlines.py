"""The few numbers that the page "Your data" gives first about a visitor's recalls."""

from typing import NamedTuple

import numpy as np

from trajlift_core.analysis.summary import step_pauses

from ..drawing.scene import Scene, cached_by
from ..text import Count


class Headline(NamedTuple):
    number: str
    meaning: str


@cached_by("lang")
def headlines(scene: Scene) -> list[Headline]:
    t, dataset = scene.t, scene.dataset
    recalls = dataset.recalls
    steps = step_pauses(recalls, participant=dataset.participant)
    people = Count(len(recalls.participants(dataset.participant)[0]))
    found = [
        Headline(
            f"{int(recalls.lengths.sum()):,}",
            t("headline.words", sequences=Count(len(recalls)), people=people),
        )
    ]
    for kind, pauses in (("within", steps.within), ("switch", steps.switch)):
        if pauses.size:
            found.append(Headline(t("ui.seconds", value=f"{pauses.mean():.2f}"), t(f"headline.{kind}")))
    slowing = steps.participant_switch - steps.participant_within
    if with_both_kinds := np.count_nonzero(~np.isnan(slowing)):
        share = t("headline.share", some=np.count_nonzero(slowing > 0), all=with_both_kinds)
        found.append(Headline(share, t("headline.slower")))
    return found
