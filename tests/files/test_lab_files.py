"""Files in the shapes that labs keep. All data here is invented."""

import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from trajlift_app.commands import main

import trajlift_core as tl

TREE = {
    "pet": ["cat", "dog", "hamster"],
    "farm": ["cow", "pig", "goat"],
    "sea": ["seal", "crab", "sea lion", "starfish"],
    "wild": ["lion", "zebra"],
}
H = tl.Hierarchy(TREE)
STEPS = "cat, 1.0 s, dog, 3.0 s, cow"


def file(text, name="r.csv"):
    return name, text.encode()


def read(text, name="r.csv", hierarchy=H, **options):
    return tl.read_recalls(file(text, name), hierarchy, **options)


def said(recalls):
    return {" / ".join(one.id): " ".join(one.words) for one in recalls}


def warnings(recalls):
    return "\n".join(recalls.report.warnings)


def report(recalls):
    recalls.report.write_csv(stream := io.BytesIO())
    return pd.read_csv(io.BytesIO(stream.getvalue()), keep_default_na=False)


TWO = ["cat dog cow", "seal crab"]
IMPORT_IDS = ",".join(['"{""ImportId"":""q""}"'] * 4)
LAYOUTS = {
    "numbered": ("rows", "id,vf_1,vf_2,vf_3\nA,cat,dog,cow\nB,seal,crab,", ["A", "B"]),
    "from R": ("rows", "id,age,V1,V2,V3\nA,70,cat,dog,cow\nB,71,seal,crab,NA", ["A", "B"]),
    "ordinals": ("rows", "id,first,second,third\nA,cat,dog,cow\nB,seal,,crab", ["A", "B"]),
    "one name": ("rows", "id,word,word,word\nA,cat,dog,cow\nB,seal,crab,", ["A", "B"]),
    "short header": ("rows", "id,words\nA,cat,dog,cow\nB,seal,crab", ["A", "B"]),
    "no ids": ("rows", "cat,dog,cow\nseal,crab", ["1", "2"]),
    "two of one person": ("rows", "id,w1,w2,w3\nA,cat,dog,cow\nA,seal,crab,", ["A / 2", "A / 3"]),
    "two lists a row": ("rows", "id,a1,a2,a3,b1,b2,b3\nA,cat,dog,cow,seal,crab,", ["A / a", "A / b"]),
    "Qualtrics": (
        "rows",
        f"ResponseId,Q1_1,Q1_2,Q1_3\nResponse ID,A - 1,A - 2,A - 3\n{IMPORT_IDS}\n"
        "R_a,cat,dog,cow\nR_b,seal,crab,",
        ["R_a", "R_b"],
    ),
    "columns": ("columns", "701,702\ncat,seal\ndog,crab\ncow,", ["701", "702"]),
    "counted columns": ("columns", "position,Ann,Bo\n1,cat,seal\n2,dog,crab\n3,cow,", ["Ann", "Bo"]),
    "cells": ("cell", 'participant,response\nA,"cat, dog, cow"\nB,seal; crab', ["A", "B"]),
    "sentences": ("cell", "participant,response\nA,Cat dog cow.\nB,Seal. Crab.", ["A", "B"]),
    "Python lists": ("cell", "id,words\nA,\"['cat', 'dog', 'cow']\"\nB,\"['seal', 'crab']\"", ["A", "B"]),
}


@pytest.mark.parametrize("form", LAYOUTS)
def test_a_layout_is_refused_until_it_is_named(form):
    layout, text, ids = LAYOUTS[form]
    with pytest.raises(tl.InputError, match=f"--layout {layout}"):
        read(text)
    assert said(read(text, layout=layout)) == dict(zip(ids, TWO, strict=True))


@pytest.mark.parametrize("seed", range(15))
def test_every_layout_of_the_same_lists_reads_alike(seed):
    rng = np.random.default_rng(seed)
    lists = {f"P{k}": rng.choice([*H.words, "sofa"], rng.integers(2, 9)).tolist() for k in range(6)}
    wide = (
        pd.DataFrame({who: pd.Series(words) for who, words in lists.items()})
        .T.add_prefix("w")
        .rename_axis("id")
    )
    cells = pd.DataFrame({"id": [*lists], "said": [", ".join(words) for words in lists.values()]})
    ragged = "\n".join(",".join([who, *words]) for who, words in lists.items())
    expected = {who: " ".join(word for word in words if word != "sofa") for who, words in lists.items()}
    assert said(read(wide.to_csv(), layout="rows")) == expected
    assert said(read(wide.T.to_csv(index=False), layout="columns")) == expected
    assert said(tl.read_recalls(cells, H, layout="cell")) == expected
    assert said(read(ragged, layout="rows", id="1")) == expected


def test_times_and_groups_go_with_the_words_of_a_row():
    rows = "id,group,w1,rt1,w2,rt2,w3,rt3\nA,old,cat,9,dog,1,cow,3\nB,young,seal,2,crab,5,,"
    cells = 'id,group,said,rt\nA,old,"cat, dog, cow",9 1 3\nB,young,"seal, crab",2 5'
    for text, layout in ((rows, "rows"), (cells, "cell")):
        recalls = read(text, layout=layout, pause_before="rt", id="1")
        assert (recalls.preview(), recalls.labels) == (STEPS, {"group": ["old", "young"]})
        assert recalls.ids == (("A",), ("B",))
    with pytest.raises(tl.InputError, match="'rt' has a time per list"):
        read("id,rt,w1,w2\nA,60,cat,dog", layout="rows", pause_after="rt")


def test_the_response_wins_over_the_studied_word_and_says_so():
    recalls = read("id,item,response\nA,cat,cow\nA,dog,sofa\nA,pig,goat")
    assert said(recalls) == {"A": "cow goat"} and "are in 'item' too" in warnings(recalls)
    with pytest.raises(tl.InputError, match=r"'shown', 'typed'\. Name one with --word"):
        read("id,shown,typed\nA,cat,cow\nA,dog,goat")


@pytest.mark.parametrize("person", ["id", "Subject #", "subj_idx", "ParticipantCode", "PROLIFIC_PID"])
@pytest.mark.parametrize("block", ["listnum", "List No.", "trial_index", "block_id"])
def test_ids_as_people_spell_them(person, block):
    rows = "A,0,cat,900\nA,0,dog,1000\nA,0,cow,3000\nA,1,cat,8000\nA,1,dog,1200\nA,1,pig,2600"
    summary = tl.summarize(read(f"{person},{block},item,rt\n{rows}", pause_before="rt", unit="ms"))
    assert (summary.sequences, summary.mean_switch_pause) == (2, pytest.approx(2.8))


def test_repeats_name_the_column_that_would_split_them():
    rows = "".join(f"A,{k},{day},{word}\n" for day in "xy" for k, word in enumerate(["cat", "dog", "cow"]))
    assert "'day' would split them: use --id id,day" in warnings(read("id,k,day,word\n" + rows, id="id"))
    with pytest.raises(ValueError, match="'day' would split them: use --id id,day"):
        read("id,k,day,word\n" + rows)
    with pytest.raises(ValueError, match="If 'who' names people or lists, use --id who"):
        read("who,word\nA,cat\nA,dog\nB,cow\nB,pig")
    assert len(read("who,word\nA,cat\nA,dog\nB,cow\nB,pig", id="")) == 1


def test_a_trial_that_counts_words_is_no_id():
    text = "participant,trial,response\nA,1,cat\nA,2,dog\nA,3,cow\nB,1,seal\nB,2,crab"
    assert said(read(text)) == dict(zip("AB", TWO, strict=True)) and "counts words" in warnings(read(text))
    assert len(kept := read(text, id="participant,trial")) == 5 and "just one word" in warnings(kept)


@pytest.mark.parametrize(
    ("column", "study", "recall"), [("trial_type", "study", "recall"), ("x", "WORD", "REC_WORD")]
)
def test_study_rows_are_refused_until_they_are_filtered(column, study, recall):
    text = f"subject,{column},item\n1,{study},cat\n1,{study},cow\n1,{recall},cow"
    with pytest.raises(tl.InputError, match=f"Row 2 .* --where {column}={recall}"):
        read(text)
    assert said(read(text, where=f"{column}={recall}")) == {"1": "cow"}
    assert len(read("subject,condition,item\n1,study,cat\n2,test,cow")) == 2


def test_no_first_row_is_lost():
    assert read('"Cat,",0.5,0.9\ndog,1.5,1.9\ncow,4.5,4.9', onset="2").preview() == STEPS
    noise = read("500\t-1\t<>\n1500\t1\tCAT\n2500\t2\tDOG", onset="1", unit="ms")
    assert noise.preview() == "cat, 1.0 s, dog" and noise.report.rows("filler") == [1]
    assert read("cat\ndog\ncat").preview() == "cat, dog, cat"
    assert read("A,sofa\nA,dog", id="1").preview() == "[sofa], dog"
    assert "read as the header" in warnings(read("sofa\ndog"))
    assert read("sofa\ndog", header=False).preview() == "[sofa], dog"
    assert read("cat\ndog", header=True).preview() == "dog"
    assert read("0,1\ncat,1\ndog,2", onset="1").preview() == "cat, 1.0 s, dog"


@pytest.mark.parametrize("mark", ["", "sil", "sp", "!SIL", "um"])
@pytest.mark.parametrize("kind", ["onset", "pause_after", "pause_before"])
def test_silences_and_ignored_words_cut_no_pause(mark, kind):
    onsets, words = (
        np.array([0, 1, 1.5, 2, 2.25, 3, 5, 5.5]),
        [mark, "cat", mark, "dog", mark, mark, "cow", mark],
    )
    times = {
        "onset": onsets,
        "pause_after": np.diff(onsets, append=np.nan),
        "pause_before": np.diff(onsets, prepend=0),
    }
    frame = pd.DataFrame({"id": "A", "word": words, "t": times[kind]})
    recalls = tl.read_recalls(frame, H, ignore="Um", **{kind: "t"})
    assert recalls.preview().removesuffix(", 0.5 s") == STEPS
    status = {"": "no_word", "um": "ignored"}.get(mark, "silence")
    assert report(recalls).status.tolist() == ["header", *(status if w == mark else "used" for w in words)]


def test_a_recording_of_silence_is_an_empty_sequence():
    recalls = read("id,group,word,t\nA,x,sil,1\nA,x,sp,2\nB,y,cat,1", onset="t")
    assert (said(recalls), recalls.labels) == ({"A": "", "B": "cat"}, {"group": ["x", "y"]})
    assert tl.summarize(recalls).off_list == 0 and len(recalls.to_frame()) == 1


def test_names_of_two_words_are_joined_unless_they_may_be_two_answers():
    def heard(*rows):
        return read("word,start\n" + "".join(f"{word},{t}\n" for word, t in rows), onset="start")

    joined = heard(("crab", 1.5), ("Sea", 3), ("sp", 3.1), ("lion.", 3.2), ("cow", 7))
    assert joined.preview() == "crab, 1.5 s, sea lion, 4.0 s, cow"
    assert report(joined).findings.tolist() == ["", "", "", "", "joined", ""]
    assert heard(("sea", 1), ("lion", 9)).preview() == "[sea], 8.0 s, lion"
    assert heard(("star", 1), ("fish", 1.25)).preview() == "starfish"
    assert heard(("star", 1), ("fish", 2)).preview() == "[star], 1.0 s, [fish]"
    assert said(read("id,word\nA,sea\nB,lion")) == {"A": "", "B": "lion"}
    assert read("word\n黄\n瓜\n猫", hierarchy=tl.Hierarchy(["黄瓜", "猫"])).preview() == "黄瓜, 猫"


def test_accents_match_but_an_exact_word_wins():
    greek = read("id,word\nA,γάτα\nA,σκύλος", hierarchy=tl.Hierarchy(["ΓΑΤΑ", "ΣΚΥΛΟΣ"]))
    assert said(greek) == {"A": "ΓΑΤΑ ΣΚΥΛΟΣ"} and greek.report.rows("respelled") == [2, 3]
    french = read("word\nPÂTE!\npâté\npate\n-1", hierarchy=tl.Hierarchy(["pâte", "pâté", "1"]))
    assert french.preview() == "pâte, pâté, [pate], [-1]"


@pytest.mark.parametrize(
    "aliases",
    [
        file("from,to_1,to_2\ncatt,cat,\ncatdog,cat,dog\ncou,NA,"),
        file("to_2,to_1,From\ndog,cat,catdog"),
        {"catdog": "cat, dog"},
    ],
)
def test_an_alias_may_stand_for_two_words(aliases):
    recalls = read("word,t\ncatdog,1\ncow,4", onset="t", aliases=aliases)
    assert recalls.preview() == "cat, dog, 3.0 s, cow" and report(recalls).word[1] == "cat + dog"


@pytest.mark.parametrize(
    "clock", ["2026-03-02T10:00:0{}.0", "2026-03-02 10:00:0{}+08:00", "3/2/2026 10:00:0{} AM", "10:00:0{}"]
)
def test_clock_times_are_onsets(clock):
    rows = "".join(f"{word},{clock.format(s)}\n" for word, s in (("cat", 1), ("dog", 2), ("cow", 5)))
    assert read("word,time\n" + rows, onset="time").preview() == STEPS


def test_a_date_is_no_pause():
    with pytest.raises(tl.InputError, match="holds no times"):
        read("word,t\ncat,2026-03-02 10:00:01", pause_after="t")


ANN = "#Begin Header.\n#65 66 67\n#65 66 68\n#65 66 69\n\n1500.5\t1\tCAT\n2500.5\t2\tDOG\n5500.5\t4\tCOW\n"
INTERVALS = [(0, 1, ""), (1, 1.4, "cat"), (1.4, 2, "sp"), (2, 5, "dog"), (5, 6, "cow")]
WORDS = [{"word": w, "start": t, "end": t + 0.4} for w, t in ((" Cat,", 0.5), (" dog,", 1.5), (" cow.", 4.5))]


def grid(*names):
    tier = " ".join(f'{a} {b} "{text}"' for a, b, text in INTERVALS)
    tiers = "".join(f'"IntervalTier" "{name}" 0 6 5\n{tier}\n' for name in names)
    return f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0 6 <exists> {len(names)}\n{tiers}'


TRANSCRIPTS = {
    "a.ann": ANN,
    "short.TextGrid": grid("answers"),
    "two.TextGrid": grid("phones", "P1 - words"),
    "whisper.json": json.dumps({"segments": [{"words": WORDS[:1]}, {"text": ""}, {"words": WORDS[1:]}]}),
    "whisperx.json": json.dumps({"segments": [{"text": "…"}], "word_segments": WORDS}, indent=1),
    "service.json": json.dumps({"text": "…", "words": WORDS}),
}


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_transcripts_need_no_options(name):
    recalls = read(TRANSCRIPTS[name], name)
    assert (recalls.preview(), recalls.ids) == (STEPS, ((name.partition(".")[0],),))
    with pytest.raises(tl.InputError, match="is a transcript"):
        tl.read_hierarchy(file(TRANSCRIPTS[name], name))


@pytest.mark.parametrize("format", ["long_textgrid", "short_textgrid"])
def test_text_grids_as_praatio_writes_them(tmp_path, format):
    from praatio import textgrid

    saved = textgrid.Textgrid()
    saved.addTier(textgrid.PointTier("beeps", [(0.1, 'say "go" 2')], 0, 6))
    saved.addTier(textgrid.IntervalTier("said", [one for one in INTERVALS if one[2]], 0, 6))
    saved.save(str(path := tmp_path / "a.TextGrid"), format, includeBlankSpaces=True)
    assert tl.read_recalls(("a.TextGrid", path.read_text().encode("utf-16")), H).preview() == STEPS


def test_annotation_options():
    assert read(ANN, "a.ann", onset="1", word="3", unit="ms").preview() == STEPS
    assert read(grid("a", "b"), "a.TextGrid", tier="B").preview() == STEPS
    noisy = "1000.0\t1\tDOG\n3000.0\t-1\t<>\n7000.0\t4\tCOW\n"
    assert read(noisy, "a.ann").preview() == "dog, 6.0 s, cow"
    assert read(noisy.replace("<>", "AND"), "a.ann", ignore=["and"]).preview() == "dog, 6.0 s, cow"
    voices = json.dumps({"words": [word | {"speaker": f"S{k % 2}"} for k, word in enumerate(WORDS)]})
    with pytest.raises(ValueError, match=r"several speakers: S0, S1. Keep one with --where speaker=S0"):
        read(voices, "a.json")
    assert read(voices, "a.json", where="speaker=S0").preview() == "cat, 4.0 s, cow"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.srt", "1\n00:00:00,500 --> 00:00:00,900\ncat\n", "SRT format.*TextGrid.*Whisper"),
        ("a.txt", "WEBVTT\n\n00:00.500 --> 00:00.900\ncat\n", "VTT format"),
        ("a.cha", "@UTF8\n@Begin\n*PAR:\tcat dog .\n", "CHAT format"),
        ("a.json", '{"segments": [{"start": 0, "text": "cat"}]}', "no word times"),
        ("a.json", '{"pets": ["cat", "dog"]}', "JSON of another kind"),
        ("a.TextGrid", grid("a", "b"), "tiers 'a', 'b'. Choose one with --tier"),
        ("a.TextGrid", grid("words")[:-12], "not a whole TextGrid"),
        ("a.ann", "1000\t1\tCAT\nDOG", "Line 2 of a.ann"),
    ],
)
def test_refusals_name_the_format(name, text, cause):
    with pytest.raises(tl.InputError, match=cause):
        read(text, name)


def test_formulas_without_values_are_named():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in (["word", "onset", "irt"], ["cat", 1], ["dog", 2, "=B3-B2"], ["cow", 5, "=B4-B3"]):
        book.active.append(row)
    book.save(stream)
    with pytest.raises(tl.InputError, match="Row 3 of the column 'irt' is a formula with no saved value"):
        tl.read_recalls(("r.xlsx", stream.getvalue()), H, pause_before="irt")
    recalls = tl.read_recalls(("r.xlsx", stream.getvalue()), H, onset="onset")
    assert recalls.preview() == STEPS and "no saved values in rows 3, 4" in warnings(recalls)


def test_several_files_never_run_together():
    def both(one, other, **options):
        return tl.read_recalls([file(one, "mon.csv"), file(other, "tue.tsv")], H, **options)

    assert said(both("id,word\nA,cat", "Word\tID\ndog\tB")) == {"A": "cat", "B": "dog"}
    assert said(both("id,word\nA,cat", "word\ndog")) == {"A": "cat", "tue": "dog"}
    assert said(both("list,word\n1,cat", "list,word\n2,dog")) == {"mon / 1": "cat", "tue / 2": "dog"}
    again = both("id,word\nA,cat", "# late\nid,word\nA,dog\nA,sofa", id="id")
    assert said(again) == {"A / mon": "cat", "A / tue": "dog"} and "(rows tue.tsv:4)" in warnings(again)
    assert report(again)[["file", "row", "status"]].values.tolist()[2:] == [
        ["tue.tsv", row, status] for row, status in enumerate(["comment", "header", "used", "off_list"], 1)
    ]
    with pytest.raises(tl.InputError, match=r"'t' is missing from tue\.tsv"):
        both("word,t\ncat,1", "word\ndog", onset="t")
    with pytest.raises(tl.InputError, match="given twice"):
        tl.read_recalls([file("word\ncat")] * 2, H)
    with pytest.raises(tl.InputError, match="The set of 2 files is over the limit of 1 rows"):
        both("word\ncat", "word\ndog", limits=tl.Limits(rows=1))


def test_a_folder_of_par_files_is_read_and_no_recall_counts_twice(tmp_path):
    for name in ("1.par", "2.par"):
        (tmp_path / name).write_text(ANN)
    assert said(tl.read_recalls(tmp_path, H)) == {"1": TWO[0], "2": TWO[0]}

    (tmp_path / "2.ann").write_text(ANN)
    recalls = tl.read_recalls(tmp_path, H)
    assert said(recalls) == {"1": TWO[0], "2": TWO[0]} and "2.par" in warnings(recalls)


def test_folders(tmp_path, capsys):
    listed = "word,category\n" + "".join(
        f"{word},{path[0]}\n" for word, path in zip(H.words, H.paths, strict=True)
    )
    files = {"penn/s1/10.ann": ANN, "penn/s1/2.ann": ANN, "penn/s2/2.ann": "#none\n", "penn/pool.txt": "cat"}
    files |= {
        "own/a.csv": "word,t\ncat,1\ndog,2",
        "own/h.csv": listed,
        "own/.b.csv": "x",
        "own/c.csv": "word,t\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    penn = tl.read_recalls(tmp_path / "penn", H)
    assert list(said(penn).items()) == [("s1/2", TWO[0]), ("s1/10", TWO[0]), ("s2/2", "")]
    assert penn.participants("folder")[0] == ("s1", "s2") and "pool.txt" in warnings(penn)
    own = [
        "summary",
        "--json",
        "--hierarchy",
        f"{tmp_path}/own/h.csv",
        "--onset",
        "t",
        "--recalls",
        f"{tmp_path}/own",
    ]
    assert main(own) == 0 and json.loads(capsys.readouterr().out)["rows"] == 2
    assert (
        main([*own, "--report", f"{tmp_path}/own/a.csv"]) == 2
        and "inside the folder" in capsys.readouterr().err
    )
    assert (tmp_path / "own/a.csv").read_text() == files["own/a.csv"]


def test_a_word_in_several_categories():
    h = tl.read_hierarchy(file("canine,dog\ncanine,wolf\npets,cat\npets,dog\nfarm,pig\nfarm,hen"))
    saved = tl.Settings.load(tl.Settings(h).to_bytes()).hierarchy
    assert saved.also_in == h.also_in == {"dog": (("pets",),)}
    for switch, expected in (("first", (1, 3, 4 / 3)), ("shared", (1, 5, 2))):
        recalls = read("word,t\ncat,1\ndog,2\npig,7\nhen,8", hierarchy=saved, onset="t", switch=switch)
        s = tl.summarize(recalls.subset([0]))
        assert (s.mean_within_pause, s.mean_switch_pause, s.mean_cluster_size) == expected


PETS = {"pets": ["cat", "dog", "hamster"], "farm": ["cow", "pig", "goat"]}


@pytest.mark.parametrize(
    ("layout", "text"),
    [
        ("columns", "pets,farm\ncat,cow\ndog,pig\nhamster,goat"),
        ("rows", "pets,cat,dog,hamster\nfarm,cow,pig,goat"),
    ],
)
def test_hierarchies_with_a_category_in_each_column_or_row(layout, text):
    with pytest.raises(tl.InputError, match="--hierarchy-layout"):
        tl.read_hierarchy(file(text))
    assert tl.read_hierarchy(file(text), layout=layout).to_tree() == PETS


@pytest.mark.parametrize("header", ["position,List.ID,Answer\n", "n,pool,Wort\n", ""])
def test_positions_are_neither_words_nor_levels(header):
    rows = [
        f"{k},{at},{word}" for at, words in enumerate(PETS.values(), 7) for k, word in enumerate(words, 1)
    ]
    assert tl.read_hierarchy(file(header + "\n".join(rows))).to_tree() == {
        "7": PETS["pets"],
        "8": PETS["farm"],
    }


def test_times_are_neither_words_nor_levels():
    assert tl.read_hierarchy(file("0.5,cat\n0.5,dog\n1.5,cow\n1.5,pig")).to_tree() == [
        "cat",
        "dog",
        "cow",
        "pig",
    ]
    assert tl.read_hierarchy(file("0.5,cat\n1.5,dog\n2.5,cat\n3.5,dog\n4.5,cat")).words == ("cat", "dog")
    with pytest.raises(tl.InputError, match="no column of words"):
        tl.read_hierarchy(file("onset,position\n0.5,1\n1.5,2"))


def test_other_hierarchies_that_were_misread():
    assert tl.read_hierarchy(file("Answer_Key\ncat\ndog")).words == ("cat", "dog")
    assert "its word is 'Tiere'" in tl.inspect_hierarchy(file("Tiere\ncat\ndog")).notes[1]
    notes = (
        "word,category,note\ncat,pets,a; b\ndog,pets,a; b\nfig,fruit,a; b\nplum,fruit,a; b,\nkiwi,fruit,a; b,"
    )
    assert tl.read_hierarchy(file(notes)).sizes(1).tolist() == [2, 3]
    russian = "word,category\nкошка,звери\nсобака,звери\nстол,мебель\nстул,мебель".encode("cp1251")
    assert tl.read_hierarchy(("h.csv", russian)).to_tree() == {
        "звери": ["кошка", "собака"],
        "мебель": ["стол", "стул"],
    }


def test_columns_that_were_sorted_by_name_keep_their_words_in_order():
    recalls = read("id,rt1,rt10,rt2,w1,w10,w2\nA,1,7,2,cat,cow,dog", layout="rows", onset="rt")
    assert recalls.preview() == "cat, 1.0 s, dog, 5.0 s, cow"
    assert "in the order of their numbers" in " ".join(recalls.report.warnings)


def test_milliseconds_with_a_point_may_be_thousands():
    doubted, plain = (
        read(f"word;t\ncat;1.200\ndog;{t}", onset="t", unit="ms") for t in ("4.500", "4500.125")
    )
    assert "'1.200' could have decimals or thousands" in " ".join(doubted.report.warnings)
    assert not plain.report.warnings
