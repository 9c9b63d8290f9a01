"""The labels that a reader sees in a figure's plots, as tests/printed.py reads those of a PDF."""

import itertools
import json
from pathlib import Path

import numpy as np

SLACK = 1  # pixels, by which ink may touch other ink or an edge


def watch_canvases(reader):
    """Call it before the reader opens a page."""
    reader.page.add_init_script(f"(() => {{ {Path(__file__).with_name('canvas_text.js').read_text()} }})()")
    return reader


class OnScreen:
    def __init__(self, reader, number):
        plots = reader.look_at(number).frame.locator(f"#figure-{number} .plots")
        reader.frame.evaluate("Promise.all([...Bokeh.index].map((view) => view.ready))")
        found = json.loads(plots.evaluate("(plots) => JSON.stringify(textsDrawnIn(plots))"))
        texts = [(one["text"], np.array(one["corners"]), np.array(one["room"])) for one in found]
        self.texts = [
            (text, at, room)
            for text, at, room in texts
            if (at.max(0) > room[0]).all() and (at.min(0) < room[1]).all()
        ]

    def cut_words(self):
        return [
            text
            for text, corners, room in self.texts
            if (corners < room[0] - SLACK).any() or (corners > room[1] + SLACK).any()
        ]

    def overlapping_words(self):
        return [
            (first, second)
            for (first, one, _), (second, other, _) in itertools.combinations(self.texts, 2)
            if _overlap(one, other) and not (first == second and np.allclose(one, other))
        ]


def _overlap(one, other):
    """Two rectangles, at any angle, overlap unless the direction of one of their sides parts them."""
    for side in (*np.diff(one[:3], axis=0), *np.diff(other[:3], axis=0)):
        first, second = (corners @ side / max(np.linalg.norm(side), 1e-9) for corners in (one, other))
        if min(first.max(), second.max()) - max(first.min(), second.min()) <= SLACK:
            return False
    return True
