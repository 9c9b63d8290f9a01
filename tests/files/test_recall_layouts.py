"""Survey exports, pauses between words, filters and files of the wrong kind. All data is invented."""

import io

import pandas as pd
import pytest
from scipy.io import savemat

import trajlift_core as tl
from trajlift_core.files.recalls.reading import read_lines
from trajlift_core.vectors import read_vectors

H = tl.Hierarchy({"water": ["otter", "heron", "sea lion"], "farm": ["goat", "hen"]})
STEPS = "otter, 1.0 s, heron, 4.0 s, goat"


def read(text, hierarchy=H, **options):
    return tl.read_recalls(("r.csv", text.encode()), hierarchy, **options)


def said(recalls):
    return [" ".join(one.words) for one in recalls]


@pytest.mark.parametrize("name", ["{}_Q{}", "X{}_Q{}", "{} Q{}", "{}_Q{}.1"])
def test_qualtrics_loops_are_one_list_per_question(name):
    header = ",".join(name.format(loop, question) for question in (1, 2) for loop in (1, 2))
    assert said(read(f"ResponseId,{header}\nR,otter,heron,goat,hen", layout="rows")) == [
        "otter heron",
        "goat hen",
    ]


def test_qualtrics_loops_with_times_and_with_several_fields():
    header = ",".join(f"{loop}_Q1,{loop}_Q2_Page Submit" for loop in (1, 2, 3))
    assert (
        read(f"{header}\notter,9,heron,1,goat,4", layout="rows", pause_before="Q2_Page Submit").preview()
        == STEPS
    )
    fields = "1_Q1_1,1_Q1_2,2_Q1_1,2_Q1_2\notter,heron,goat,hen"
    assert said(read(fields, layout="rows")) == ["otter heron", "goat hen"]


def test_the_separator_is_found_from_the_header_or_given():
    rows = "".join(f"P{n},otter;heron;goat;hen\n" for n in range(6))
    assert said(read("id,words\n" + rows, layout="cell")) == ["otter heron goat hen"] * 6
    assert said(read("id~word\nA~otter\nB~hen", separator="~")) == ["otter", "hen"]
    h = tl.read_hierarchy(("h.txt", b"category:word\npets:cat\npets:dog"), separator=":")
    assert h.to_tree() == {"pets": ["cat", "dog"]}
    with pytest.raises(tl.InputError, match="one punctuation mark"):
        read("id,word\nA,otter", separator="ab")


@pytest.mark.parametrize(
    "cell",
    [
        "(0.5) otter (1.0) heron (4.0) goat",
        "otter(1)heron[4]goat",
        "otter; 1 s; heron; 4000 ms; goat",
        "otter 1 heron 4 goat",
        "otter, 1,0, heron, 4,0 Seconds, goat",
    ],
)
def test_pauses_between_the_words_of_a_cell(cell):
    assert read(f'id,said\nA,"{cell}"', layout="cell").preview() == STEPS


def test_numbers_that_are_no_pauses_stay_answers():
    assert not read("id,said\nA,1 otter 2 heron 3 goat", layout="cell").known_pauses.size
    digits = tl.Hierarchy({"digits": ["3", "7"], "letters": ["b", "k"]})
    assert said(read("id,said\nA,b 3 k 7", digits, layout="cell")) == ["b 3 k 7"]


@pytest.mark.parametrize(
    "pause", ["1.5 sec", "1.5secs.", "1.5 Seconds", "1500 msec", "1500 milliseconds", "1.5 秒"]
)
def test_typed_units(pause):
    assert read_lines(f"goat {pause} hen", H).preview() == "goat, 1.5 s, hen"


def test_a_unit_that_is_on_the_list_stays_a_word():
    assert said(read_lines("hour 2 second", tl.Hierarchy(["hour", "second"]))) == ["hour second"]


@pytest.mark.parametrize("separator", [", ", " ", " (1.0) "])
def test_cells_past_the_row_limit_are_refused_before_their_words_are_matched(separator, monkeypatch):
    text = "id,said\n" + "".join(f'P{n},"{separator.join(["otter"] * 10)}"\n' for n in range(3))
    assert read(text, layout="cell", limits=tl.Limits(rows=30)).lengths.tolist() == [10] * 3
    with pytest.raises(tl.InputError, match="limit of 29 rows"):
        read(text, layout="cell", limits=tl.Limits(rows=29))
    monkeypatch.delattr("trajlift_core.files.recalls.recall_layouts.split_cells")
    with pytest.raises(tl.InputError, match="limit of 20 rows"):
        read(text, layout="cell", limits=tl.Limits(rows=20))


def test_a_first_row_with_a_word_is_data_or_is_pointed_out():
    assert read("word\t1\totter\nword\t2\theron\nword\t6\tgoat", onset="2").preview() == STEPS
    doubtful = read("id,word,otter\nA,heron,x\nA,goat,y")
    assert any("'otter' is a word of the list" in warning for warning in doubtful.report.warnings)


@pytest.mark.parametrize("closing", ["END OF FILE", "END\xa0OF\xa0FILE,", ",END OF FILE", "(2 rows)"])
@pytest.mark.parametrize("id", [None, "1"])
def test_a_closing_line_is_no_participant(closing, id):
    recalls = read(f"Participant Public ID,Response\nA,otter\nB,goat\n{closing}", id=id)
    assert said(recalls) == ["otter", "goat"] and not recalls.report.counts["no_id"]


def test_an_aligners_phones_are_not_words():
    text = "Begin,Label,Type\n1,otter,words\n2,heron,words\n6,goat,words\n1,o,phones\n1.1,t,phones"
    with pytest.raises(tl.InputError, match="--where Type=words"):
        read(text, onset="Begin")
    assert read(text, onset="Begin", where="Type=words").preview() == STEPS


def test_a_column_of_numbers_is_not_taken_for_the_words():
    with pytest.raises(tl.InputError, match="holds words of the hierarchy"):
        read("subject,item,onset\n1,3,1000\n1,5,2500")


def test_turkish_capitals_match():
    h = tl.Hierarchy(["ayı", "tilki"])
    assert said(read("id,word\nA,AYI\nA,TİLKİ", h)) == ["ayı tilki"]


def test_a_vector_with_a_hyphen_matches_unless_a_closer_one_is_there():
    lines = b"sea-lion 1 0\notter 1 1\n"
    assert read_vectors(io.BytesIO(lines), H.words).table["sea lion"].tolist() == [1, 0]
    assert read_vectors(io.BytesIO(lines + b"sea_lion 0 1\n"), H.words).table["sea lion"].tolist() == [0, 1]


def saved_by(write):
    write(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"%PDF-1.4\n1 0 obj\n", "application/pdf"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "image/png"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "image/jpeg"),
        (saved_by(lambda stream: savemat(stream, {"words": ["cat", "dog"]})), "application/octet-stream"),
        (saved_by(pd.DataFrame({"word": ["cat", "dog"]}).to_stata), "application/octet-stream"),
    ],
    ids=["PDF", "PNG", "JPEG", "MATLAB", "Stata"],
)
def test_a_file_of_another_kind_is_named(data, kind):
    for reader in (tl.read_hierarchy, lambda file: tl.read_recalls(file, H)):
        with pytest.raises(tl.InputError, match=f"is not text.* Its type is {kind}"):
            reader(("data.csv", data))


GROUPS = 'id,word,group,list\nA,otter,MCI,0\nB,heron,AD,1\nC,goat,control,2\nD,hen,"AD, mild",3'


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("group=MCI,control", "AC"),
        ("group != mci, AD", "CD"),
        ({"list": [0, 2.0]}, "AC"),
        (["list=0,1,2", "group!=AD"], "AC"),
        ("group=AD, mild", "D"),
        ({"group": "AD, mild"}, "D"),
        ('group="AD, mild",MCI', "AD"),
        ("list=1,0", "B"),
        ("list=1,0,", "AB"),
    ],
)
def test_a_filter_keeps_several_values_unless_a_cell_holds_the_whole_text(where, kept):
    assert "".join(id[0] for id in read(GROUPS, where=where, id="id").ids) == kept


@pytest.mark.parametrize(
    ("where", "note"), [("group=MCI,ADD", "No row has 'ADD'"), ("list=1,0", "as one value")]
)
def test_a_doubtful_filter_is_pointed_out(where, note):
    assert note in " ".join(read(GROUPS, where=where).report.warnings)
