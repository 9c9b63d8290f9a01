import gzip
import io
import tracemalloc

import numpy as np
import pytest
from trajlift_app.commands import main

import trajlift_core as tl
from tests.oracle import Dense
from trajlift_core import vectors as tv

BODY = "cat 1 0\n黄瓜 -0.5 2e-1\n"


def read(content, words=None):
    return tv.read_vectors(io.BytesIO(content.encode() if isinstance(content, str) else content), words)


@pytest.mark.parametrize(
    "content",
    [
        BODY,
        "2 2\n" + BODY,
        ("2 2\n" + BODY).replace("\n", " \n"),
        ("2 2\n" + BODY).replace("\n", "\r\n").encode("utf-8-sig"),
        ("2 2\n" + BODY).encode("utf-16"),
        BODY.replace("\n", "\r"),
        BODY.replace(" ", "\t"),
        "\n " + BODY.replace(" ", "   ").replace("\n", "\n\n").strip(),
    ],
)
def test_formats(content):
    table, coverage, notes = read(content)
    assert table.index_to_key == ["cat", "黄瓜"] and table.vectors.tolist() == [[1, 0], [-0.5, 0.2]]
    assert coverage.by_type == 1 and not notes


def test_odd_words_stay_text():
    words = ["1984", "nan", ". . .", "\xa0", "a\u2028b", "007", "_", "ice cream"]
    assert read("".join(f"{word} 1 2\n" for word in words)).table.index_to_key == words


def test_coverage_and_the_best_spelling():
    content = "Apple 1\napple 2\nbe_an 3\nbean 4\nmustard_greens 5\nIndia 6\nindia 7\nunwanted 8\n"
    wanted = {"apple": 4, "yam": 1, "BEAN": 1, "mustard greens": 1, "INDIA": 1, "fig": 2}
    table, coverage, _ = read(content, wanted)
    assert table.index_to_key == ["apple", "BEAN", "mustard greens", "INDIA"]
    assert table.vectors.ravel().tolist() == [2, 4, 5, 6]
    assert (coverage.by_type, coverage.by_token, coverage.missing) == (4 / 6, 0.7, ("fig", "yam"))


def test_skipped_lines_are_noted():
    table, _, notes = read("cat 1\ncaf\ufffd 2\ncat 3\n  4\n", ["cat"])
    assert table["cat"] == [1] and sorted(note.values["first"] for note in notes) == [2, 3, 4]


@pytest.mark.parametrize("end", ["", "dog 0.5", "dog 0.5 0.6"])
def test_a_file_that_is_cut_short_gives_its_whole_lines(end):
    table, _, notes = read("2000000 2\n" + BODY + end)
    assert table.index_to_key == ["cat", "黄瓜"] and "announces 2000000 words, but the file has 2" in notes[0]


def test_another_encoding_is_read_and_named():
    words = ["苹果", "香蕉", "老虎", "狮子"]
    table, _, notes = read("".join(f"{word} 1 2\n" for word in words).encode("gbk"))
    assert table.index_to_key == words and "read as gb18030" in notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no vectors"),
        ("0 5\n", "no vectors"),
        ("0.5\t1\n0.25\t2\n", "Line 1 should be a word"),
        ("cat,1,0\n", "Line 1 should be a word"),
        ("a 1 2\n\nb 1\n", "Line 3 has 1 numbers, but line 1"),
        ("a 1 2\nb 1 2 3\n", "Line 2 has 3 numbers"),
        ("a 1 2\nb 1 0,5\n", "Line 2 has “0,5”"),
        ("a 1 2\nb\t1\tx\n", "Line 2 has “x”"),
        ("a NA 2\nb 1 2\n", "Line 1 has “NA”"),
        ("a 1 2\nb nan 1\n", "Line 2 has “nan”"),
        ("a 1 2\nb 1e300 1\n", "Line 2 has “1e300”"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is not text.*image/png"),
        (gzip.compress(BODY.encode(), mtime=0), "is not text"),
        (b"1 2\ncat " + np.float32([1, 0]).tobytes(), "is not text"),
        pytest.param("a" + " 1" * 600_000, "Line 1 is over", id="long"),
    ],
)
def test_errors_name_the_line_and_leave_the_stream_open(content, cause):
    stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
    with pytest.raises(tl.InputError, match=cause):
        tv.read_vectors(stream)
    assert not stream.closed


def test_no_wanted_word_is_an_error():
    with pytest.raises(tl.InputError, match=r"none of the words wanted.*黄瓜"):
        read(BODY, ["fig"])


def test_reading_keeps_only_what_is_wanted(tmp_path):
    path = tmp_path / "invented.txt"
    path.write_text("".join(f"w{k}{' 0.123456' * 100}\n" for k in range(10_000)))
    read(BODY)  # loads the detector of encodings
    tracemalloc.start()
    table = tv.read_vectors(path, ["w4999"]).table
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert table.vectors.shape == (1, 100) and peak < path.stat().st_size / 10


def test_round_trip():
    table = tv.WordVectors(["ice\tcream  cone", "黄瓜", "12"], np.random.default_rng(0).normal(size=(3, 4)))
    tv.write_word2vec(table, stream := io.BytesIO())
    back = read(stream.getvalue()).table
    assert back.index_to_key == ["ice_cream_cone", "黄瓜", "12"]
    assert back[table.index_to_key] == pytest.approx(table.vectors, rel=1e-8)
    with pytest.raises(tl.InputError, match="both be written as 'a_b'"):
        tv.write_word2vec(tv.one_hot(["a b", "a_b"]), stream)


def test_projector_metadata_of_one_column_has_no_header():
    tv.write_projector(tv.one_hot(["a b", "c"]), vectors := io.BytesIO(), metadata := io.BytesIO())
    assert (vectors.getvalue(), metadata.getvalue()) == (b"1\t0\n0\t1\n", b"a_b\nc\n")


def test_gensim_loads_the_commands_file_and_finds_the_same_neighbours(tmp_path):
    models = pytest.importorskip("gensim.models")
    assert main(["vectors", "--tau", "meso", "-o", str(tmp_path / "heat.vec")]) == 0
    theirs = models.KeyedVectors.load_word2vec_format(tmp_path / "heat.vec")
    ours = tv.heat_vectors(tl.Diffusion(tl.hkllt()), tau=1.076854)
    for word in ours:
        expected = {other.replace(" ", "_"): score for other, score in ours.most_similar(word, topn=7)}
        assert dict(theirs.most_similar(word.replace(" ", "_"), topn=7)) == pytest.approx(expected, abs=1e-5)
    assert theirs.similarity("onion", "mustard_greens") == pytest.approx(0.737935, abs=1e-5)


def test_command_writes_projector_files_for_a_hierarchy(tmp_path):
    (tmp_path / "h.csv").write_text("word,category\ncat,pets\nguinea pig,pets\nfig,fruit\n")
    options = ["--hierarchy", str(tmp_path / "h.csv"), "--rho", "3", "--tau", "0.5"]
    assert main(["vectors", *options, "-o", str(tmp_path / "heat.tsv")]) == 0
    expected = Dense({"pets": ["cat", "guinea pig"], "fruit": ["fig"]}, 3).kernel(0.5)
    assert np.loadtxt(tmp_path / "heat.tsv", delimiter="\t") == pytest.approx(expected)
    labels = (tmp_path / "heat.metadata.tsv").read_text()
    assert labels == "word\tcategory\ncat\tpets\nguinea_pig\tpets\nfig\tfruit\n"


def test_command_does_not_overwrite_its_hierarchy(tmp_path):
    (path := tmp_path / "h.tsv").write_text(content := "word\tcategory\ncat\tpets\ndog\tpets\nfig\tfruit\n")
    assert main(["vectors", "--hierarchy", str(path), "--tau", "1", "-o", str(path)]) == 2
    assert path.read_text() == content


@pytest.mark.parametrize("options", [["--tau=-1"], ["--tau=nan"], ["--tau=soon"], ["--tau=1", "--rho=0"]])
def test_command_refuses_bad_settings(tmp_path, capsys, options):
    assert main(["vectors", *options, "-o", str(tmp_path / "heat.vec")]) == 2
    assert options[-1][2:5] in capsys.readouterr().err and not list(tmp_path.iterdir())
