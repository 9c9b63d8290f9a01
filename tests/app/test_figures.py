"""Every figure on awkward lists. The browser tests check the numbers on the usual ones."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from bokeh.models import CustomJS
from numpy.testing import assert_allclose
from trajlift_app import State
from trajlift_app.drawing.controls import describe, keys_with_controls
from trajlift_app.drawing.figure_plots import FigurePlots
from trajlift_app.drawing.scene import Scene
from trajlift_app.drawing.spec import merged
from trajlift_app.export.offline import offline_file
from trajlift_app.figures import figures_for
from trajlift_app.pages.figure_encoding import drawing, encode
from trajlift_app.pages.vectors.trainer import VectorTrainer
from trajlift_app.state import Dataset, link

import trajlift_core as tl
from tests.client import Client
from tests.figures import FIGURES
from tests.oracle import Dense, even_tree, random_tree
from tests.public_data import ROOT
from trajlift_core.classifier import load_model

pytestmark = pytest.mark.slow
TREES = {
    "two words": ["a", "b"],
    "flat": [f"w{k}" for k in range(90)],
    "one group": {"top": {"x": ["a", "b"], "y": ["c", "d"]}},
    "singletons": {"x": ["a"], "y": ["b"], "z": ["c"]},
    "uneven": random_tree(np.random.default_rng(3), 4, 4),
    "runs": even_tree(100, 3),
    "deep": {
        "a": {"b": {"c": {"d": {"e": ["p", "q"], "f": ["r"]}}}},
        "g": {"h": {"i": {"j": {"k": ["s", "t"]}}}},
    },
}


MODEL = ROOT / "tests/classifier/model-v1.safetensors"


def scene_of(dataset, query=""):
    state = State()
    state.history.use_upload(dataset)
    link.open_strictly(state, query)
    return Scene.of(state)


def trained(state):
    trainer = VectorTrainer()
    trainer.train_for(state)
    trainer.job.wait()
    assert not trainer.error
    return Scene.of(state, trainer.results())


def glyph_fields(glyph):
    specs = (glyph.lookup(name).get_value(glyph) for name in glyph.dataspecs())
    return {getattr(getattr(spec, "expr", spec), "field", None) for spec in specs} - {None}


def unfilled(figure, scene):
    """The columns that glyphs, tooltips or clicks read, and that neither the view nor a frame gives."""
    plots, frame = (
        FigurePlots(figure, scene, CustomJS()),
        merged([figure.frame(scene), figure.ghost_frame(scene)]),
    )
    assert len(plots.all) == len(figure.layout(scene))
    assert f"figure-{figure.number}" in [plot.name for plot in plots.all]
    missing = []
    for plot in plots.all:
        clicked = [
            renderer for tool in plot.tools if hasattr(tool, "behavior") for renderer in tool.renderers
        ]
        for renderer in plot.renderers:
            source = renderer.data_source
            given = frame.get(source.name, {}) if source.name in plots.sources else source.data
            needed = {*glyph_fields(renderer.glyph), *source.tags, *["pick"] * (renderer in clicked)}
            missing += [(source.name, column) for column in needed - given.keys()]
            assert len({len(column) for column in given.values()}) <= 1, source.name
    assert not re.search(r"\b(nan|inf|None)\b", frame["caption"] + frame.get("bend", "")), figure.number
    return missing


@pytest.mark.parametrize("name", TREES)
def test_every_figure_fills_every_column_that_it_draws(name):
    dataset = Dataset(tl.Hierarchy(TREES[name]))
    far = f"rho={dataset.rho_max}&scales=levels&position={len(dataset.example[0])}&pin=now"
    for query in ("rho=1&tau=0&r=1&first_order=1", far):
        scene = scene_of(dataset, query)
        for figure in figures_for(scene.dataset).values():
            if "vectors" not in figure.pages and figure.shown(scene) and not figure.slow:
                assert unfilled(figure, scene) == [], figure.number


@pytest.fixture(scope="module")
def full_scene():
    """One in which every figure has something to show."""
    return trained(State(classifier=load_model(MODEL)))


def test_the_slow_and_trained_figures_fill_their_columns_too(full_scene):
    assert [number for number, figure in FIGURES.items() if unfilled(figure, full_scene)] == []


def test_a_missing_column_is_noticed(full_scene):
    figure = FIGURES["cosines"]
    assert unfilled(replace(figure, parts=figure.parts[:-1] + FIGURES["weights"].parts[-1:]), full_scene) == [
        ("cells", "cosine")
    ]


@pytest.mark.parametrize("name", ["flat", "uneven", "runs"])
def test_collapsed_figures_are_means_and_sums_of_the_dense_ones(name):
    scene, dense = scene_of(Dataset(tl.Hierarchy(TREES[name])), "rho=7&tau=1.3"), Dense(TREES[name], 7)
    of, cosines = scene.marks.of, dense.cosines(1.3)
    assert scene.marks.collapsed
    different = ~np.eye(len(of), dtype=bool)
    pairs = [np.outer(of == a, of == b) & different for a in range(of[-1] + 1) for b in range(of[-1] + 1)]
    expected = [cosines[pair].mean() if pair.any() else 1 for pair in pairs]
    figures = figures_for(scene.dataset)
    assert_allclose(figures[4].frame(scene)["cells"]["cosine"], expected, atol=1e-12)
    heat = dense.heat(dense.words[0], 1.3)
    assert_allclose(
        figures[3].frame(scene)["bars"]["heat"], [heat[0], *np.bincount(of[1:], heat[1:])], atol=1e-12
    )


OTHER_VALUES = {
    "rho": 33.0,
    "tau": 4.0,
    "word": "aunt",
    "r": 2.0,
    "p90": 5.0,
    "position": 2,
    "scale": "macro",
    "replay": 5.0,
}
OTHER_VALUES |= {"first_order": True, "pauses": (9.0,) * 8, "variant": "st-xor-w", "probe_scales": ["meso"]}
OTHER_VALUES |= {
    "noise": 1.0,
    "shuffle": True,
    "corpus": "text",
    "misfiled": 0.5,
    "start": "heat",
    "context": 5,
}
OTHER_VALUES |= {
    "by": "trial",
    "pinned_sequence": 1,
    "learners": ["cbow"],
    "lookup": "lamps",
    "metric": "dot",
    "step": 3,
    "page": "vectors",
    "figure": (2,),
    "controls": False,
    "enlarged": 2,
    "talk": "method",
    "each": State(each="rho:2,3").each,
    "participant": "trial",
    "cap": 5,
}


def other_value(name, scene):
    """For a key that `OTHER_VALUES` lacks, the last value of its control that is not the scene's."""
    control, key = describe(name, scene), State.declared()[name]
    texts = control.stops or [text for text, _ in control.options] or ["0", "1"]
    return next(value for text in reversed(texts) if (value := key.read(text, State())) != scene[name])


@pytest.mark.parametrize("number", FIGURES)
def test_a_figure_reads_no_key_that_it_does_not_follow(number, full_scene):
    """Otherwise it would go stale, live and offline."""
    figure, others = FIGURES[number], dict(OTHER_VALUES)
    redrawn = {"lang", "theme", "large", "scales", "list", "hierarchy", "recalls", "classifier"}
    redrawn |= {"moved", "also", "graph", "recorded"}
    for name in keys_with_controls().keys() & State.declared().keys() - {
        *others,
        *redrawn,
        "sequence",
        "latency",
    }:
        others[name] = other_value(name, full_scene)
    assert {*others, *redrawn, "sequence", "latency", "pin"} == State.declared().keys()
    for part in figure.parts:
        followed = {*part.follows, *figure.drawn_for, *["pauses"] * ("latency" in part.follows)}
        changed = {key: value for key, value in others.items() if key not in followed}
        if not followed & {"sequence", "position"}:  # a new sequence comes with a new position and pauses
            changed["sequence"] = 2
        assert encode(part.compute(full_scene.replace(**changed))) == encode(part.compute(full_scene))
    scenes = full_scene, full_scene.replace(**{k: v for k, v in others.items() if k not in figure.drawn_for})
    fixed = [
        [
            repr(r.data_source.data)
            for plot in FigurePlots(figure, scene, CustomJS()).all
            for r in plot.renderers
        ]
        for scene in scenes
    ]
    assert fixed[0] == fixed[1] and drawing(figure, scenes[0]) is drawing(figure, scenes[1])


def test_a_long_sequence_is_drawn_a_window_at_a_time():
    h = tl.Hierarchy(even_tree(5, 6))
    rows = "id,word,onset\n" + "".join(f"A,{word},{k * k / 10}\n" for k, word in enumerate(h.words))
    scene = scene_of(
        Dataset(h, recalls=tl.read_recalls(("r.csv", rows.encode()), h, onset="onset")), "position=26"
    )
    frame = FIGURES["pause"].frame(scene)
    assert_allclose(frame["steps"]["pause"], [4.9, 5.1, 5.3, 5.5, 5.7, np.nan])
    assert "Positions 25 to 30 of 30" in frame["caption"]


def test_only_what_changed_is_sent_and_a_bad_request_gets_a_reply():
    client = Client().ask(mount=[2, 4], want=[2, 4])
    frames = client.ask(set=[["tau", "2"]], want=[2, 4]).reply["frames"]
    assert frames["2"] == [] and list(frames["4"][0]["cells"]) == ["cosine"]
    assert client.visitor.answer({"want": [99]})["failed"] and client.visitor.answer({"set": 7})["failed"]
    assert client.ask(set=[["tau", "3"]], want=[4]).reply["frames"]["4"]


def unpacked(file):
    import base64
    import gzip

    boot = json.loads(re.search(r'id="boot">(.*?)</script>', file.decode())[1])
    tables = gzip.decompress(base64.b64decode(boot["packed"])).decode()
    (view,) = json.loads(tables)["views"].values()
    return view, tables


def test_an_offline_file_holds_only_the_sequence_shown():
    h = tl.Hierarchy(even_tree(2, 2))
    rows = b"id,word,gap\nPERSON-A,w0-0,1.25\nPERSON-A,w1-1,\nPERSON-B,w0-1,7.4321\nPERSON-B,w1-0,\n"
    file = offline_file(
        scene_of(Dataset(h, recalls=tl.read_recalls(("r.csv", rows), h, pause_after="gap"))), [9]
    )
    view, frames = unpacked(file)
    assert view["pauses"] == ["1.25", ""]
    assert not re.search(r"PERSON|7\.4321", file.decode() + frames)


def test_a_large_list_gets_a_coarser_grid_or_a_refusal():
    file = offline_file(scene_of(Dataset(tl.Hierarchy(even_tree(60, 5)))), [4])
    assert len(file) <= 5e6 and "word" not in unpacked(file)[0]["grid"]
    huge = Dataset(tl.Hierarchy(even_tree(1000, 2)))
    huge.suggestion = tl.Suggestion(10, (1, 1), (True, True), None, None)
    with pytest.raises(ValueError, match="too large for an offline file"):
        offline_file(scene_of(huge))
