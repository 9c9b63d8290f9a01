"""Recalls, their report and their statistics. All data here is invented."""

import csv
import io
import itertools
import json
import math
import pickle

import numpy as np
import pandas as pd
import pytest

import trajlift_core as tl
from trajlift_core.analysis.summary import cluster_sizes, step_pauses
from trajlift_core.files.recalls.reading import read_lines
from trajlift_core.files.recalls.recall_columns import propose_time
from trajlift_core.files.tables.parsing import read_table

H = tl.hkllt()
nan = math.nan


def read(text, **options):
    return tl.read_recalls(("r.csv", text.encode()), H, **options)


def warned(recalls, text):
    return any(text in warning for warning in recalls.report.warnings)


@pytest.mark.parametrize("seed", range(30))
def test_against_plain_loops(seed):
    rng = np.random.default_rng(seed)
    kind, unit = ("onset", "pause_after", "pause_before")[seed % 3], ("s", "ms")[seed % 2]
    rows = [
        (f"P{rng.integers(4)}", str(rng.integers(3)), rng.choice([*H.words, "sofa", "NA"]).item(), time)
        for time in np.where(rng.random(120) < 0.1, nan, rng.integers(-2, 40, 120)).tolist()
    ]
    text = "who,list,word,t\n" + "".join(f"{a},{b},{word.upper()},{t}\n" for a, b, word, t in rows)
    recalls = read(text, id="who,list", where="list!=2", unit=unit, **{kind: "t"})

    grouped = {}
    for number, (who, trial, word, time) in enumerate(rows, start=2):
        if trial != "2":
            grouped.setdefault((who, trial), []).append((word, time / (1000 if unit == "ms" else 1), number))
    category = dict(zip(H.words, H.paths, strict=True))
    known, steps, runs = [], {True: [], False: []}, []
    assert [one.id for one in recalls] == list(grouped)
    for one, entries in zip(recalls, grouped.values(), strict=True):
        expected = []
        for (word, time, row), (other, later, _) in itertools.pairwise([*entries, (None, nan, None)]):
            pause = {"onset": later - time, "pause_after": time, "pause_before": later}[kind]
            if pause > 0:
                known.append(pause)
                if word in category and other in category:
                    steps[category[word] == category[other]].append(pause)
            if word in category:
                expected.append((word, row, pause if pause > 0 else nan))
        assert list(zip(one.words, one.rows, strict=True)) == [entry[:2] for entry in expected]
        np.testing.assert_allclose(one.pauses, [entry[2] for entry in expected])
        runs += [len(list(run)) for _, run in itertools.groupby(one.words, category.get)]
    found = step_pauses(recalls)
    np.testing.assert_allclose(recalls.known_pauses, known)
    np.testing.assert_allclose(found.within, steps[True])
    np.testing.assert_allclose(found.switch, steps[False])
    assert cluster_sizes(recalls).tolist() == runs
    assert tl.TrajLift(H, cap=None).fit(recalls).p90 == pytest.approx(np.percentile(known, 90))


MESSY = """Pilot study

id,word,t,task
A,desk,1,x
# checked
A,lampp,2,x
A,DESK,2,x
A,aunt,1.5,x
A,Chile,40,x
A,Laos,soon,x
A,skipped,50,y
,niece,51,x
B,,,x
C,onyon,3,x
C,=1+1,4,x,stray
"""


def test_the_report_accounts_for_every_row():
    recalls = read(MESSY, onset="t", where="task=x", aliases={"Onyon": "onion"}, several=["aunt"])
    stream = io.BytesIO()
    recalls.report.write_csv(stream, matches=True)
    lines = list(csv.DictReader(io.StringIO(stream.getvalue().decode("utf-8-sig"))))
    assert [int(line["row"]) for line in lines] == list(range(1, 16))
    assert [f"{line['status']} {line['findings']}".strip() for line in lines] == [
        "comment",
        "empty",
        "header",
        "used",
        "comment",
        "off_list zero_pause",
        "used repeat negative_pause",
        "used several_categories capped_pause",
        "used missing_pause",
        "used unreadable_time",
        "filtered",
        "no_id",
        "no_word",
        "used alias missing_pause",
        "off_list extra_cells",
    ]
    assert (lines[5]["close_matches"], lines[14]["written"]) == ("lamp", "'=1+1")
    assert recalls.report.off_list() == {"lampp": [6], "=1+1": [15]}
    assert (recalls.report.rows("negative_pause"), recalls.report.counts["used"]) == ([7], 6)
    assert [one.words for one in recalls][1:] == [(), ("onion",)]


def test_empty_and_one_word_sequences_give_no_nan():
    recalls = read("id,word,t\nA,sofa,1\nB,desk,1\nC,,", onset="t")
    summary = tl.summarize(recalls)
    json.dumps(summary.to_dict(), allow_nan=False)
    assert (summary.sequences, summary.empty_sequences, summary.median_pause) == (3, 2, None)
    assert tl.summarize(recalls.subset([])).mean_cluster_size is None
    assert tl.TrajLift(H).lift_batch(recalls).lengths.tolist() == [0, 1, 0]
    with pytest.raises(ValueError, match="no known pauses"):
        tl.TrajLift(H).fit(recalls)


def test_means_per_participant():
    text = "id,list,word,p\nA,1,desk,1\nA,1,lamp,5\nA,1,aunt,\nB,1,desk,4\nB,1,lamp,\nA,2,aunt,3\nA,2,niece,"
    steps = step_pauses(read(text, pause_after="p"))
    assert steps.participants == ("A", "B")
    np.testing.assert_equal([steps.participant_within, steps.participant_switch], [[2, 4], [5, nan]])
    assert step_pauses(read(text, pause_after="p"), participant="LIST").participants == ("1", "2")


def test_subset_and_values_per_sequence():
    text = "id,word,t,group,age,site\nA,desk,1,MCI,70,x\nA,lamp,3,,71,x\nB,aunt,1,mci,60,\nC,Laos,1,well,50,y"
    recalls = read(text, onset="t")
    assert recalls.per_sequence("Group") == ["MCI", "MCI", "well"]
    part = pickle.loads(pickle.dumps(recalls.subset([2, 0])))
    assert (part.ids, part.per_sequence("site"), part[-1].rows) == ((("C",), ("A",)), ["y", "x"], (2, 3))
    assert recalls.subset([False, True, True]).known_pauses.size == 0
    with pytest.raises(tl.InputError, match="sequence 'A': '70' in row 2, but '71' in row 3"):
        recalls.per_sequence("age")
    with pytest.raises(tl.InputError, match="empty for sequence 'B', in rows 4 to 4"):
        recalls.per_sequence("site")
    with pytest.raises(IndexError):
        recalls[3]


def test_the_kind_of_time_is_never_guessed():
    text = "subject,trial,studied,response,IRT\n1,1,desk,desk,1\n1,1,lamp,sofa,2\n1,1,aunt,aunt,2"
    assert propose_time(read_table(("r.csv", text.encode()))) == ("IRT", None)
    assert read(text).known_pauses.size == 0 and warned(read(text), "'IRT' seems to hold times")
    assert read(text, pause_before="IRT").preview() == "desk, 2.0 s, [sofa], 2.0 s, aunt"
    assert read(text, pause_after="IRT").preview() == "desk, 1.0 s, [sofa], 2.0 s, aunt, 2.0 s"


@pytest.mark.parametrize(
    ("times", "options", "warning"),
    [
        (range(0, 24_000, 2000), {"onset": "t", "unit": "s"}, "median pause is 2000 s"),
        (range(12), {"onset": "t", "unit": "ms"}, "median pause is 0.001 s"),
        (range(1, 13), {"pause_after": "t"}, "keeps rising"),
        ([1, 2, 3] * 4, {"onset": "t", "id": "id"}, "Onsets go backwards"),
        (['"1,250"', '"2,500"'], {"onset": "t"}, "read as 1.25 s"),
        (['"1,250"', '"2,500"'], {"onset": "t", "unit": "ms"}, "read as 1250 ms"),
        (["1,5", "2,5"], {"onset": "t"}, "more cells than the header"),
    ],
)
def test_doubtful_times_are_warned_of(times, options, warning):
    assert warned(read("id,word,t\n" + "".join(f"A,desk,{time}\n" for time in times), **options), warning)


@pytest.mark.parametrize(
    ("cell", "seconds"),
    {
        "2,5": 2.5,
        "1.234,5": 1234.5,
        "1,234.5": 1234.5,
        "1 234,5": 1234.5,
        "1,5E-1": 0.15,
        "２．５": 2.5,
        "1:02.5": 62.5,
        "800 ms": 0.8,
        "1.5s": 1.5,
        "n/a": nan,
        "-999": nan,
        "inf": nan,
        "1 2": nan,
    }.items(),
)
def test_spellings_of_a_time(cell, seconds):
    recalls = read(f"id;word;t\nA;desk;{cell}\nA;lamp;1", pause_after="t", unit="s")
    np.testing.assert_allclose(recalls[0].pauses, [seconds, 1])


def test_a_missing_code_is_not_an_onset():
    assert read("id,word,t\nA,desk,-999\nA,lamp,1\nA,aunt,3", onset="t").known_pauses.tolist() == [2]


def test_merged_id_cells_and_a_file_without_a_header():
    merged = read("id,word,t\nA,desk,1\n,lamp,2\nB,aunt,1\n,niece,4", onset="t", where="id=b")
    assert [(one.id, one.words) for one in merged] == [(("B",), ("aunt", "niece"))]
    assert read("A,desk,1\nA,lamp,3", id="1", onset="3").preview() == "desk, 2.0 s, lamp"


def test_a_data_frame_with_gaps_and_an_index():
    frame = pd.DataFrame(
        {"id": [1, 1, 2], "list": [1.0, 1.0, None], "word": ["desk", "lamp", None], "t": [1, 3.5, None]}
    )
    for source in (frame, frame.set_index("id"), frame.astype({"word": "category"})):
        recalls = tl.read_recalls(source, H, onset="t")
        assert (recalls.ids, recalls[0].rows, recalls[0].pauses[0]) == ((("1", "1"), ("2", "")), (2, 3), 2.5)


@pytest.mark.parametrize(
    "table", ["alias,word\ngranny,grandmother", "granny;Grandmother", "grandmother,granny"]
)
def test_alias_tables(table):
    recalls = read("id,word\nA,Granny", aliases=("a.csv", table.encode()))
    assert recalls[0].words == ("grandmother",) and not warned(recalls, "Aliases")
    assert warned(read("id,word\nA,desk", aliases={"couch": "sofa"}), "couch → sofa")


def test_typed_lines():
    text = (
        "# pilot\nP01: desk, 1.0 s, Mustard Greens 2,5 table lamp, 800ms, onion\n\naunt niece ? Laos\nP02："
    )
    first, second, third = read_lines(text, H)
    assert (first.id, first.words, first.rows) == (
        ("P01", "2"),
        ("desk", "mustard greens", "onion"),
        (2, 2, 2),
    )
    np.testing.assert_equal(first.pauses, [1, 2.5, nan])
    assert (second.words, third.words) == (("aunt", "niece", "Laos"), ())
    assert (
        read_lines("猫，1.5 秒，123、2、狗", tl.Hierarchy(["猫", "狗", "123"])).preview()
        == "猫, 1.5 s, 123, 2.0 s, 狗"
    )
    with pytest.raises(tl.InputError, match=r"Line 2: the pause '1\.5' does not follow a word"):
        read_lines("desk\n1.5 lamp", H)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"onset": "time"}, "no column 'time'. The columns, from row 1, are 'id', 'word', 't'"),
        ({"onset": "word"}, "holds no times: row 2 has 'desk'"),
        ({"onset": "t", "pause_after": "t"}, "only one kind"),
        ({"onset": "t", "unit": "min"}, "'s' or 'ms'"),
        ({"where": "id"}, "COLUMN=VALUE"),
        ({"where": {"id": "Z"}}, "filter id=Z. Before it, that column holds 'A'"),
    ],
)
def test_bad_options_name_the_cause(options, message):
    with pytest.raises(tl.InputError, match=message):
        read("id,word,t\nA,desk,1", **options)
