"""Word times as recognisers and aligners write them. All data is invented."""

import json

import pytest

import trajlift_core as tl

H = tl.Hierarchy({"water": ["otter", "heron"], "farm": ["goat", "pony"]})
TIMED = [("otter", 1.0), ("heron", 2.0), ("goat", 6.0)]
STEPS = "otter, 1.0 s, heron, 4.0 s, goat"


def read(saved, hierarchy=H, **options):
    return tl.read_recalls(("r.json", json.dumps(saved).encode()), hierarchy, **options)


def whisper_words(timed):
    return [{"word": f" {word}", "start": start, "end": start + 0.2} for word, start in timed]


def cpp(timed):
    return [{"text": text, "offsets": {"from": int(1000 * start), "to": 9000}} for text, start in timed]


def tier(timed):
    return {"type": "interval", "entries": [[start, start + 0.2, word] for word, start in timed]}


PIECES = [("[_BEG_]", 0), (" ot", 1), ("ter", 1.2), (",", 1.4), (" heron", 2), (" goat", 6), ("[_TT_350]", 7)]
LAYOUTS = {
    "whisper.cpp": {"transcription": cpp([("", 0), *((f" {word}", start) for word, start in TIMED)])},
    "whisper.cpp tokens": {"transcription": [cpp([(" otter, heron goat", 0)])[0] | {"tokens": cpp(PIECES)}]},
    "faster-whisper": [{"start": 1, "text": "otter heron goat", "words": whisper_words(TIMED)}],
    "faster-whisper tuples": [{"words": [[start, start + 0.2, word, 0.9] for word, start in TIMED]}],
    "Hugging Face": {"chunks": [{"text": word, "timestamp": [start, None]} for word, start in TIMED]},
    "MFA": {"tiers": {"phones": tier([("o", 1), ("t", 1.1)]), "words": tier(TIMED)}},
    "MFA speakers": {"tiers": {"s1 - words": tier(TIMED), "s1 - phones": tier([("o", 1)])}},
}


@pytest.mark.parametrize("saved", LAYOUTS.values(), ids=LAYOUTS)
def test_each_recogniser_gives_the_same_steps(saved):
    assert read(saved).preview() == STEPS


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ({"transcription": cpp([(" otter heron goat", 0)])}, "no word times.*--max-len 1"),
        ({"chunks": [{"text": "otter heron", "timestamp": [0, 3]}]}, "no word times.*return_timestamps"),
        ([{"start": 0, "text": "otter heron", "words": None}], "no word times.*word_timestamps=True"),
        ([{"trial_type": "survey-text", "response": {"Q0": "otter"}}] * 2, "JSON of another kind.*CSV"),
    ],
)
def test_json_without_word_times_is_refused_for_what_it_is(saved, cause):
    with pytest.raises(tl.InputError, match=cause):
        read(saved)


@pytest.mark.parametrize("silent", [{"text": "", "segments": []}, [], {"transcription": []}])
def test_a_silent_recording_is_an_empty_sequence(tmp_path, silent):
    (tmp_path / "a.json").write_text(json.dumps(LAYOUTS["Hugging Face"]))
    (tmp_path / "b.json").write_text(json.dumps(silent))
    (tmp_path / "last.par").write_text("1000\t1\tOTTER # quietly\n")
    (tmp_path / "notes.json").write_text('{"site": "A"}')
    recalls = tl.read_recalls(tmp_path, H)
    assert recalls.lengths.tolist() == [3, 0, 1] and tl.summarize(recalls).rows == 4
    assert "Files not read: 1 (notes.json)." in recalls.report.warnings


def test_the_silences_of_a_text_grid_raise_no_warning():
    intervals = [
        (0, 1, "silent"),
        (1, 1.5, "otter"),
        (1.5, 2, ""),
        (2, 3, "heron"),
        (3, 6, "sil"),
        (6, 7, "goat"),
    ]
    text = (
        'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n7\n<exists>\n1\n"IntervalTier"\n"words"\n'
    )
    text += "0\n7\n6\n" + "".join(f'{start}\n{end}\n"{label}"\n' for start, end, label in intervals)
    recalls = tl.read_recalls(("r.TextGrid", text.encode()), H)
    assert (recalls.preview(), recalls.report.warnings, recalls.report.counts["silence"]) == (STEPS, (), 3)
    with pytest.raises(tl.InputError, match="chronological TextGrid"):
        tl.read_recalls(("r.TextGrid", b'"Praat chronological TextGrid text file"\n0 7\n1\n'), H)


CHINESE = tl.Hierarchy({"野生": ["熊", "熊猫", "长颈鹿"], "家养": ["猫", "狗"]})


@pytest.mark.parametrize(
    ("timed", "steps", "joined", "other_script"),
    [
        ([("熊", 1), ("猫", 1.2), ("狗", 6)], "熊猫, 5.0 s, 狗", [2], []),
        ([("熊", 1), ("猫", 2), ("狗", 6)], "熊, 1.0 s, 猫, 4.0 s, 狗", [], []),
        ([("熊", 1), ("貓", 1.2), ("長頸鹿", 3)], "熊猫, 2.0 s, 长颈鹿", [2], [1, 3]),
        ([("長", 1), ("颈", 1.2), ("鹿", 1.4), ("狗", 2)], "长颈鹿, 1.0 s, 狗", [2, 3], [1]),
    ],
)
def test_chinese_is_joined_and_matched_across_scripts(timed, steps, joined, other_script):
    recalls = read({"segments": [{"words": whisper_words(timed)}]}, CHINESE)
    assert recalls.preview() == steps
    assert (recalls.report.rows("joined"), recalls.report.rows("other_script")) == (joined, other_script)


def test_a_traditional_list_matches_simplified_speech_but_an_exact_match_wins():
    h = tl.Hierarchy({"a": ["衣櫃", "麵"], "b": ["面", "鏡子"]})
    recalls = read({"words": whisper_words([("衣柜", 1), ("面", 2), ("麵", 3)])}, h)
    assert list(recalls[0].words) == ["衣櫃", "面", "麵"]
