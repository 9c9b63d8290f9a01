"""Graph files, the options --graph and --phi, and the saved formats that hold both. The data are invented."""

import argparse
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from trajlift_app.commands import _opening, main

import trajlift_core as tl
from tests.oracle import Dense, from_similarities, stretch, with_second_category
from trajlift_core.files.graphs.reading import GraphOptions, inspect_graph

HERE = Path(__file__).parent
TREE = {"animals": ["dog", "wolf", "cat"], "fruit": ["apple"]}
WORDS = ["dog", "wolf", "cat", "apple"]
RATINGS = np.array([[1, 0.9, 0.5, 0.1], [0.9, 1, 0.6, 0.2], [0.5, 0.6, 1, 0.3], [0.1, 0.2, 0.3, 1]])
TABLE = pd.DataFrame(RATINGS, WORDS, WORDS)
SQUARE = TABLE.to_csv()
PAIRS = "dog,wolf,0.9\ndog,cat,0.5\ndog,apple,0.1\nwolf,cat,0.6\nwolf,apple,0.2\ncat,apple,0.3\n"
VECTORS = pd.DataFrame(np.linalg.cholesky(RATINGS), WORDS).to_csv(sep=" ", header=False)
RATED = Dense(TREE, 10, from_similarities(RATINGS))
BRIDGED = Dense(TREE, 10, with_second_category(TREE, "cat", "apple"))


def read(data, name="graph.csv", **options):
    data = data.encode() if isinstance(data, str) else data
    return inspect_graph((name, data), tl.Hierarchy(TREE), GraphOptions(**options)).graph


def workbook():
    TABLE.to_excel(stream := io.BytesIO())
    return stream.getvalue()


LAYOUTS = {
    "square": SQUARE,
    "a label in the corner": f"word{SQUARE}",
    "no corner": SQUARE[1:],
    "no names for the rows": TABLE.to_csv(index=False),
    "other order and case": TABLE.iloc[::-1].rename(columns=str.upper).to_csv(),
    "empty diagonal": TABLE.mask(np.eye(4, dtype=bool)).to_csv(),
    "decimal commas": TABLE.to_csv(sep=";", decimal=","),
    "a title, and UTF-16": f"Ratings\n\n{TABLE.to_csv(sep=chr(9))}".encode("utf-16"),
    "from R": TABLE.to_csv(sep=" ", index_label=False, quoting=2),
    "workbook": workbook(),
    "pairs": PAIRS,
    "pairs with a header": f"first,second,similarity\n{PAIRS}",
    "pairs both ways": f"{PAIRS}wolf,dog,0.9\ndog,dog,1\n",
    "pairs of further words": f"{PAIRS}dog,fox,5\n",
    "pairs with more columns": "n,w1,w2,pos,SD,Human (mean)\n"
    + "".join(f"{k},{row[:-4]},N,0.{k},{row[-3:]}\n" for k, row in enumerate(PAIRS.split())),
    "pairs with a column of remarks": PAIRS.replace("\n", ",noun\n"),
    "pairs between spaces, under a comment": f"# Ratings, from 0 to 1\n{PAIRS.replace(',', ' ')}",
    "one triangle": TABLE.where(np.tri(4, dtype=bool)).to_csv(),
    "negated distances": (TABLE - 1).to_csv(),
    "a column of remarks": TABLE.assign(remarks=["", "checked", "", ""]).to_csv(),
    "the words last": TABLE.assign(word=WORDS).to_csv(index=False),
    "numbered rows": TABLE.reset_index(names="word").to_csv(),
    "vectors in a table": pd.DataFrame(np.linalg.cholesky(RATINGS), WORDS).to_csv(),
    "vectors in a table with no header": VECTORS.replace(" ", ","),
    "vectors": VECTORS,
    "vectors with a header": f"4 4\n{VECTORS}",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_graph(layout):
    name = "graph.xlsx" if layout == "workbook" else "graph.txt"
    assert_allclose(read(LAYOUTS[layout], name).distances(), RATED.distance, atol=1e-6)


def test_a_misspelt_word_in_a_pair_gets_a_note():
    notes = inspect_graph(("g.csv", PAIRS.replace("dog,cat", "dgo,cat").encode()), tl.Hierarchy(TREE)).notes
    assert "not used: 1, such as 'dgo'" in notes[1] and "leaves out some pairs" in notes[2]


def test_omitted_pairs_have_the_least_similarity_only_on_request():
    text = "dog,wolf,4\ncat,apple,2\nwolf,cat,3\n"
    distances = read(text, values="similarities").distances()
    assert distances.tolist() == [[0, 1, 3, 3], [1, 0, 2, 3], [3, 2, 0, 3], [3, 3, 3, 0]]
    assert read(text).distances()[0, 2] == np.inf


@pytest.mark.parametrize(
    "text",
    [
        f"{PAIRS.replace('0.9', '1')}wolf,dog,0.8\n",
        SQUARE.replace("wolf,0.9", "wolf,0.8").replace("1.0,0.9", "1.0,1.0"),
    ],
)
def test_a_pair_with_two_values_gets_their_mean_and_a_note(text):
    graph, notes = inspect_graph(("g.csv", text.encode()), tl.Hierarchy(TREE))
    assert_allclose(graph.distances(), RATED.distance)
    assert any("their mean: 1, such as 'wolf – dog'" in note for note in notes)


@pytest.mark.parametrize(
    "text",
    [
        (1 - TABLE).to_csv(),
        (2 - TABLE).to_csv(),
        "Distances between words\n" + (1 - TABLE).mask(np.eye(4, dtype=bool)).to_csv(),
        (1 - TABLE).where(np.tri(4, dtype=bool)).to_csv(),
        (1 - TABLE).stack().to_csv(header=False),
        (1 - TABLE).mask(np.eye(4, dtype=bool)).rename_axis("Dissimilarity").to_csv(),
        (1 - TABLE).mask(np.tri(4, dtype=bool)).stack().dropna().rename("mean_distance").to_csv(),
    ],
)
def test_distances_are_refused_until_they_are_named(text):
    with pytest.raises(ValueError, match="--graph-values distances"):
        read(text)
    assert_allclose(read(text, values="distances").distances(), RATED.distance)


def test_the_options_of_any_table_apply():
    rows = "".join(f"{pair},{pos},7\n" for pair in PAIRS.split() for pos in "N")
    text = f"x,y,p,pos,q\n{rows}dog,wolf,0.1,V,7\n".replace(",", "~")
    options = {"separator": "~", "where": "pos=N", "encoding": "utf-16-le"}
    with pytest.raises(ValueError, match=r"'p', 'q'.*--graph-columns"):
        read(text.encode("utf-16-le"), **options)
    for columns in ("x,y,p", "2,1,3"):
        assert_allclose(
            read(text.encode("utf-16-le"), columns=columns, **options).distances(), RATED.distance
        )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE.iloc[:3].to_csv(), "not square: there is a column 'apple', but no such row"),
        (SQUARE.replace("0.5", ""), "gap in row 2, column 'cat'"),
        (SQUARE.replace("cat,0.5", "cat,-99"), "Row 4 gives the pair 'cat – dog' the value -99"),
        (PAIRS.replace("0.6", "999"), "Row 4 gives the pair 'wolf – cat' the value 999"),
        ("dog,wolf,2\ncat,apple,-0.5\n", "Row 2 .* cannot be negative"),
        (PAIRS.replace("dog,cat", "dog,"), "Row 2 lacks one of its two words"),
        (PAIRS.replace("0.9", "high"), "Row 1, column '3' has 'high'"),
        (SQUARE.replace("cat,0.5", "cat,high"), "Row 4, column 'dog' has 'high'"),
        ((TABLE * 0 + 2).to_csv(), "constant: every pair has 2"),
        (TABLE.iloc[:3, :3].to_csv(), "lacks 1 of the list's 4 words: 'apple'"),
        (f"{PAIRS}wolf,fox,often\n", "Row 7, column '3' has 'often'"),
        (PAIRS.replace(",", ";").replace("0.9", "1,234"), "Row 1 has '1,234', whose comma"),
        ("".join(VECTORS.splitlines(True)[:3]), "lacks 1 of the list's 4 words: 'apple'"),
        ("word,category\ndog,animals\n", "suggests a hierarchy or recalls"),
        ("", "graph.csv"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_place(text, message):
    with pytest.raises(ValueError, match=message) as refusal:
        read(text)
    assert "graph.csv" in str(refusal.value)


def test_a_table_of_too_many_words_is_refused():
    header = ",x,y,z"
    rows = "".join(f"w{k},1,2,3\n" for k in range(5001))
    with pytest.raises(ValueError, match="at most 5,000 words, but this one has 5,001"):
        inspect_graph(("big.csv", f"{header}\n{rows}".encode()), tl.hkllt(), own_words=True)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("h.csv").write_text(
        "word,category\ndog,animals\nwolf,animals\ncat,animals\napple,fruit\ncat,fruit\n"
    )
    Path("g.csv").write_text(SQUARE)
    Path("r.csv").write_text("subject,word,onset\nA,dog,1\nA,cat,3\nA,apple,8\n")

    def run(line, status=0):
        recalls = (
            " --recalls r.csv --onset onset" if line.startswith(("lift", "table", "summary", "train")) else ""
        )
        assert main((line + recalls).split()) == status, capsys.readouterr().err
        return capsys.readouterr()

    return run


GRAPHS = pytest.mark.parametrize(
    ("graph", "dense"), [("first", Dense(TREE, 10)), ("all", BRIDGED), ("g.csv", RATED)]
)


@GRAPHS
def test_lift_table_and_vectors_follow_graph_and_phi(run, graph, dense):
    options, meso = f"--hierarchy h.csv --graph {graph} --rho 10 --phi linear", dense.scale_times[1]
    stretched = dense.heat("dog", meso * stretch(2, phi="linear"))
    assert "phi linear" in run(f"lift {options} --p90 12 -o out.npz").out
    assert_allclose(np.load("out.npz")["modulated"][0, 1], stretched, atol=1e-7)
    run(f"table {options} --p90 12 -o out.csv")
    step = pd.read_csv("out.csv").iloc[0]
    assert_allclose(step["cosine_meso"], dense.cosines(meso)[0, 2])
    assert_allclose(step["residual_meso"], np.linalg.norm(stretched - dense.heat("dog", meso)))
    run(f"vectors {options} --tau 1 -o out.vec")
    assert_allclose(np.loadtxt("out.vec", skiprows=1, usecols=range(1, 5)), dense.kernel(1), atol=1e-6)


@GRAPHS
def test_export_follows_the_graph(run, graph, dense):
    run(f"export --hierarchy h.csv --graph {graph} --figure cosines --state tau=1 --state rho=10 -o out.csv")
    assert_allclose(pd.read_csv("out.csv")["cosine"], dense.cosines(1).ravel(), atol=1e-9)


@GRAPHS
def test_summary_saves_settings_that_other_commands_use(run, graph, dense):
    printed = run(f"summary --hierarchy h.csv --graph {graph} --phi sqrt --json --save-settings s.json").out
    best = json.loads(printed)["suggested"]
    cosines = Dense(TREE, best["rho"], dense.distance).cosines(best["scale_times"][-1])
    assert_allclose(best["across"], cosines[3, : 3 if graph == "first" else 2].mean())  # "cat" is a fruit too
    run("lift --hierarchy s.json --rho 10 --scale-times 1 --p90 12 -o out.npz")
    assert_allclose(
        np.load("out.npz")["modulated"][0, 0], dense.heat("dog", stretch(2, phi="sqrt")), atol=1e-7
    )

    _opening.add_arguments(parser := argparse.ArgumentParser())
    served = _opening.opening_state(parser.parse_args(["--hierarchy", "s.json"])).copy()
    assert served.phi == "sqrt"
    assert_allclose(served.dataset.diffusion(10.0).weights(), dense.weights)
    overridden = _opening.opening_state(
        parser.parse_args(["--hierarchy", "s.json", "--graph", "first", "--phi", "log"])
    )
    assert (overridden.phi, overridden.dataset.graph) == ("log", None)


def test_without_a_hierarchy_the_graph_gives_the_words(run):
    assert "own words are the list" in run("vectors --graph g.csv --tau 1 -o out.vec").err
    dog = np.loadtxt("out.vec", skiprows=1, usecols=range(1, 5))[0]
    assert_allclose(dog, [0.529423, 0.380218, 0.126374, 0.039953], atol=1e-6)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("lift --hierarchy h.csv --graph al -o out.npz", "first, all or a file"),
        ("table --hierarchy h.csv --graph g.csv -o g.csv", "g.csv is an input"),
        ("vectors --hierarchy uneven --graph g.csv --tau 1 -o out.vec", "The graph lacks"),
        ("vectors --graph-values weights --tau 1 -o out.vec", "--graph-values needs --graph FILE"),
        ("vectors --graph g.csv --dimensions 5 --tau 1 -o out.vec", "dimensions must be from 1"),
    ],
)
def test_a_command_refuses_and_writes_nothing(run, line, message):
    assert message in run(line, status=2).err
    assert Path("g.csv").read_text() == SQUARE and not [*Path().glob("out.*")]


def test_results_have_the_same_columns_at_any_settings(run):
    for options, names in (("--graph first", ("log", "tree")), ("--phi sqrt", ("sqrt", "categories"))):
        run(f"lift --hierarchy h.csv {options} -o out.npz")
        run(f"lift --hierarchy h.csv {options} -o out.csv")
        arrays, table = np.load("out.npz"), pd.read_csv("out.csv")
        assert arrays["format_version"] == 2 and (arrays["phi"], arrays["graph"]) == names
        assert (table.phi_name[0], table.graph_name[0]) == names


@pytest.mark.parametrize(("source", "dense"), [("categories", BRIDGED), ("similarities", RATED)])
def test_a_version_2_settings_file_still_opens(source, dense):
    lift = tl.Settings.load(HERE / f"settings-v2-{source}.json").to_lift()
    assert lift.phi_name == "sqrt"
    assert_allclose(lift.diffusion.weights(), dense.weights)


def test_lift_still_writes_the_version_2_files(run):
    for suffix in ("npz", "csv"):
        run(f"lift --hierarchy h.csv --graph g.csv --phi sqrt --scale-times 1 -o out.{suffix}")
    pd.testing.assert_frame_equal(pd.read_csv("out.csv"), pd.read_csv(HERE / "lift-v2.csv"))
    new, old = np.load("out.npz"), np.load(HERE / "lift-v2.npz")
    for name, array in old.items():
        (assert_allclose if array.dtype.kind == "f" else np.testing.assert_array_equal)(new[name], array)
    assert_allclose(old["graph_distances"] - np.eye(4), RATED.distance)


@pytest.mark.parametrize(
    "graph", [7, {}, {"source": "similarities"}, {"source": "similarities", "distances": "AAAA"}]
)
def test_a_damaged_graph_in_a_settings_file_is_refused(graph):
    saved = json.loads((HERE / "settings-v2-similarities.json").read_text()) | {"graph": graph}
    with pytest.raises(ValueError, match="saved graph is damaged"):
        tl.Settings.load(json.dumps(saved).encode())
