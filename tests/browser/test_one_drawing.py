"""The browser draws the same marks whether data were served, dropped, given to a component or exported."""

import numpy as np
import pandas as pd
import pytest
from trajlift_app.commands import main

from tests.driver import evaluate_as_json, panel_serve
from tests.figures import FIGURES
from tests.public_data import public

pytestmark = pytest.mark.browser
NUMBERS = [number for number, figure in FIGURES.items() if figure.draws != "model"]
# For each plot of a figure, the kind of each glyph and the columns that it is drawn from.
MARKS = """(number) => {
  const isOurs = ({ el, model }) => el?.isConnected && `${model.name}-`.startsWith(`figure-${number}-`);
  const plots = [...(window.Bokeh?.index?.all_views() ?? [])].filter(isOurs).map((view) => view.model);
  const marksOf = ({ glyph, data_source: source }) => {
    const fields = [...glyph].filter((one) => !one.is_unset).map((one) => one.get_value()?.field);
    const columns = fields.filter(Boolean).map((name) => [name, [...source.get_column(name)]]);
    return [glyph.type, Object.fromEntries(columns)];
  };
  return Object.fromEntries(plots.map((plot) => [plot.name, plot.renderers.map(marksOf)]));
}"""
COMPONENTS = """
import panel as pn
import trajlift_core as tl
from trajlift_app import Figure, State
from trajlift_core.files.graphs.reading import inspect_graph

files, data = {files!r}, {{}}
if files:
    hierarchy = tl.read_hierarchy(files["hierarchy"])
    data["recalls"] = tl.read_recalls(files["recalls"], hierarchy)
if "graph" in files:
    data["graph"] = inspect_graph(files["graph"], hierarchy).graph
state = State(**data)
pn.Column(*(Figure(number, state) for number in {numbers})).servable()
"""


def invented_ratings(folder):
    """Twelve words with a table of similarities, and recalls of them."""
    rng, words = np.random.default_rng(0), [f"word{letter}" for letter in "abcdefghijkl"]
    places = rng.normal(size=(12, 3)) + 2 * np.repeat(np.eye(3), 4, axis=0)
    said = [
        (f"P{k}", word, 1.5 * at + rng.random())
        for k in range(8)
        for at, word in enumerate(rng.permutation(words))
    ]
    files = {kind: folder / f"{kind}.csv" for kind in ("hierarchy", "recalls", "graph")}
    pd.DataFrame({"word": words, "category": np.repeat(["red", "green", "blue"], 4)}).to_csv(
        files["hierarchy"], index=False
    )
    pd.DataFrame(said, columns=["subject", "word", "onset"]).to_csv(files["recalls"], index=False)
    pd.DataFrame(places @ places.T, words, words).to_csv(files["graph"])
    return files


STUDIES = {
    "default": lambda folder: {},
    "catFR": lambda folder: {
        "hierarchy": public("catfr/catfr_hierarchy.csv"),
        "recalls": public("catfr/catfr_recalls.csv"),
    },
    "Troyer": lambda folder: {
        "hierarchy": public("fluency/troyernorms.csv"),
        "recalls": public("fluency/reed_animals_RTs.csv"),
    },
    "similarities": invented_ratings,
}


def drawn_in_article(reader, numbers):
    marks = {}
    for number in sorted(numbers, key=lambda number: FIGURES[number].pages[-1]):
        if (tab := reader.page.locator(f"#to-{FIGURES[number].pages[-1]}[aria-pressed=false]")).count():
            tab.click()
            reader.settle()
        if FIGURES[number].needs_training:
            reader.page.locator("#training-status", has_text="Trained.").wait_for()
        marks[number] = evaluate_as_json(reader.look_at(number).page, MARKS, number)
    return marks


def assert_same_marks(drawn, expected, where, tolerance=1e-9):
    assert expected and drawn.keys() == expected.keys(), where
    for plot in expected:
        assert [kind for kind, _ in drawn[plot]] == [kind for kind, _ in expected[plot]], f"{where}: {plot}"
        for (kind, columns), (_, expected_columns) in zip(drawn[plot], expected[plot], strict=True):
            for name, values in expected_columns.items():
                place = f"{where}: {plot}, {kind}.{name}"
                if values and isinstance(values[0], str):
                    assert columns[name] == values, place
                else:
                    found, wanted = np.array(columns[name], float), np.array(values, float)
                    np.testing.assert_allclose(found, wanted, tolerance, tolerance, err_msg=place)


@pytest.mark.parametrize("study", STUDIES)
def test_every_way_to_a_figure_draws_the_same(study, reader, visit, shared_server, coarse_exports, tmp_path):
    files = {kind: str(path) for kind, path in STUDIES[study](tmp_path).items()}
    options = [word for kind, path in files.items() for word in (f"--{kind}", path)]
    # Training on a long list takes minutes, and its figures have only one form.
    trains = study in ("default", "similarities")
    numbers = [number for number in NUMBERS if trains or not FIGURES[number].needs_training]
    page = visit("page=data")
    dropped = drawn_in_article(page.upload("study", [*files.values()]) if files else page, numbers)
    page.page.close()

    if files:  # with none, the page above was already the served one
        page = reader().open(shared_server(*options).url)
        for number, marks in drawn_in_article(page, numbers).items():
            assert_same_marks(marks, dropped[number], f"served figure {number}")
        page.page.close()

    (script := tmp_path / "figures.py").write_text(COMPONENTS.format(files=files, numbers=numbers))
    with panel_serve(script) as server:
        page = reader().page
        page.goto(server.url)
        for number in numbers:
            _wait_for_marks(page, number, dropped[number])
        page.close()

    exported = [number for number in numbers if not FIGURES[number].needs_training]
    path = tmp_path / "figures.html"
    assert main(["export", *options, "--figure", ",".join(map(str, exported)), "-o", str(path)]) == 0
    page = reader().open(path.as_uri())
    for number in exported:  # a tile is enlarged to its whole form
        marks = evaluate_as_json(page.click(f"#enlarge-{number}").page, MARKS, number)
        assert_same_marks(_anonymous(marks), _anonymous(dropped[number]), f"exported figure {number}", 1e-4)
        page.click(f"#enlarge-{number}")


def _anonymous(marks):
    """An offline file sorts the participants' means, and puts no ring around one of them."""
    if people := marks.get("figure-18-participants"):
        dots = [(kind, columns) for kind, columns in people if "within" in columns]
        dots = [(kind, {name: sorted(values) for name, values in columns.items()}) for kind, columns in dots]
        return marks | {"figure-18-participants": dots}
    return marks


def _wait_for_marks(page, number, expected):
    """A component says nowhere that it has finished."""
    for tries_left in range(300, -1, -1):
        try:
            return assert_same_marks(evaluate_as_json(page, MARKS, number), expected, f"component {number}")
        except AssertionError:
            if not tries_left:
                raise
            page.wait_for_timeout(200)
