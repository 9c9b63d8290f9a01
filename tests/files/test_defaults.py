"""With no options, a file gives the right result or a refusal that names the option."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from trajlift_app.commands import main

import trajlift_core as tl
from tests.oracle import even_tree

H = tl.Hierarchy({"farm": ["cow", "pony", "goose", "ox"], "sea": ["eel", "bass", "walrus", "sea lion"]})
STEPS = "cow, 0.9 s, pony, 4.2 s, eel"


def read(text, name="r.csv", hierarchy=H, **options):
    data = text if isinstance(text, str) else json.dumps(text)
    return tl.read_recalls((name, data.encode()), hierarchy, **options)


def timed(column, times):
    return f"id,word,{column}\n" + "".join(
        f"A,{w},{t}\n" for w, t in zip(H.words[:2] + H.words[4:5], times, strict=True)
    )


# Times


@pytest.mark.parametrize(
    ("column", "times"),
    [
        ("onset_s", (1, 1.9, 6.1)),
        ("onset_ms", (1000, 1900, 6100)),
        ("Onset (msec)", (1000, 1900, 6100)),
        ("OnsetMs", (1000, 1900, 6100)),
        ("pause_after_ms", (900, 4200, "")),
        ("pause before", ("", 0.9, 4.2)),
    ],
)
def test_a_name_that_explains_its_times_needs_no_option(column, times):
    assert read(timed(column, times)).preview() == STEPS


def test_a_named_column_takes_its_unit_from_its_name():
    assert read(timed("irt_ms", ("", 900, 4200)), pause_before="irt_ms").preview() == STEPS


@pytest.mark.parametrize(
    ("text", "name", "unit"),
    [
        (timed("onset", (1000, 1900, 6100)), "r.csv", "ms"),
        (timed("onset_ms", (1, 1.9, 6.1)), "r.csv", "s"),
        (
            {"words": [{"text": w, "start": t} for w, t in (("cow", 1000), ("pony", 1900), ("eel", 6100))]},
            "r.json",
            "ms",
        ),
    ],
)
def test_implausible_pauses_are_refused_until_the_unit_is_given(text, name, unit):
    with pytest.raises(ValueError, match=r"implausible.*--unit"):
        read(text, name)
    assert read(text, name, unit=unit).preview() == STEPS


@pytest.mark.parametrize(
    "line", ["lift --p90 5 -o o.npz", "table -o o.csv", "train --label id", "export -o o.html"]
)
def test_times_that_need_explaining_are_refused(line, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("r.csv").write_text("id,word,RT_ms\nA,desk,500\nA,lamp,900\n")
    assert main([*line.split(), "--recalls", "r.csv"]) == 2
    assert "--pause-before RT_ms" in capsys.readouterr().err.splitlines()[-1]
    assert not [*Path().glob("o.*")]
    assert main(["table", "--recalls", "r.csv", "--no-times", "-o", "o.csv"]) == 0
    assert pd.read_csv("o.csv").pause_after_s.isna().all()


def test_python_refuses_them_too(tmp_path):
    recalls, lift = read(timed("rt", (1, 2, 3))), tl.TrajLift(H)
    for use in (
        tl.tabulate,
        tl.pause_test,
        lift.lift_batch,
        lambda r: tl.write_lifted(tmp_path / "o.npz", lift, r),
    ):
        with pytest.raises(ValueError, match="'rt' seems to hold times"):
            use(recalls)
    assert tl.summarize(recalls).sequences == 1


def test_a_p90_above_the_cap_is_refused_but_a_saved_one_keeps_its_meaning():
    for make in (
        lambda: tl.TrajLift(H, p90=21),
        lambda: tl.TrajLift(H).fit([[900, 4200]]),
        lambda: tl.Settings(H, p90=21),
    ):
        with pytest.raises(ValueError, match="capped at 20 s"):
            make()
    assert tl.TrajLift(H, p90=21, cap=30).p90 == 21 and tl.TrajLift(H, cap=5).p90 == 5
    saved = json.loads(Path(__file__).with_name("settings-v1.json").read_bytes()) | {"p90": 900, "cap": 20}
    assert tl.Settings.load(json.dumps(saved).encode()).to_lift().gamma == pytest.approx(1.5 / np.log(21))


# Words


@pytest.mark.parametrize("mark", ["um", "Uhh,", "er", "hmm", "<>", "[cough]", "(laughs)", "...", "，", "嗯"])
def test_a_pause_runs_across_what_is_no_word(mark):
    assert read(f'word,onset\ncow,1\n"{mark}",3\neel,7').preview() == "cow, 6.0 s, eel"
    listed = tl.Recalls.from_lists(H, [[mark, "cow", mark, "eel"], [mark]], [[1, 2, 4, None], [None]])
    assert listed.preview() == "cow, 6.0 s, eel" and listed.lengths.tolist() == [2, 0]


@pytest.mark.parametrize("mark", ["<unk>", "[inaudible]", "???", "spn", "emu"])
def test_a_word_that_was_not_understood_still_ends_the_step(mark):
    assert not read(f"word,onset\ncow,1\n{mark},3\neel,7").steps().size


def test_a_plain_plural_matches_its_singular_and_nothing_else_does():
    said = ["Cows", "ponies", "oxes", "walruses", "basses", "sea lions.", "geese", "eeles", "bas"]
    recalls = read("word\n" + "\n".join(said))
    assert recalls[0].words == ("cow", "pony", "ox", "walrus", "bass", "sea lion")
    assert recalls.report.counts["plural"] == 6
    both = tl.Hierarchy(["glass", "glasses"])
    assert read("word\nglasses\nglass", hierarchy=both)[0].words == ("glasses", "glass")


def test_the_warning_names_the_commonest_words_off_the_list():
    warnings = read("word\ncow\nyak\nemu\nEmu\neel\nox\npony").report.warnings
    assert any(warning.endswith("The commonest: 'emu' (2), 'yak' (1).") for warning in warnings)


# People


def two_cohorts(order, times=True):
    rows = [
        (s, g, w, 1 + 2 * k)
        for g in ("old", "young")
        for s in "12"
        for k, w in enumerate(H.words[4 * (g == "old") :][:3])
    ]
    frame = pd.DataFrame(rows, columns=["subject", "group", "word", "onset_s"]).sort_values(
        order, kind="stable"
    )
    return frame if times else frame.drop(columns="onset_s")


@pytest.mark.parametrize("ids", [None, "subject"])
@pytest.mark.parametrize("times", [True, False])
@pytest.mark.parametrize("order", ["group", "subject"])
def test_two_people_with_one_id_are_never_joined(order, times, ids):
    with pytest.raises(ValueError, match="Use --id subject,group"):
        tl.read_recalls(two_cohorts(order, times), H, id=ids)
    recalls = tl.read_recalls(two_cohorts(order, times), H, id="subject,group")
    assert len(recalls) == tl.summarize(recalls).participants == 4
    assert tl.summarize(recalls, participant="subject").participants == 2


@pytest.mark.parametrize(
    ("order", "why"), [("group", "onsets start again"), ("subject", "Onsets go backwards")]
)
def test_they_are_not_joined_even_if_no_column_tells_them_apart(order, why):
    with pytest.raises(ValueError, match=why):
        tl.read_recalls(two_cohorts(order).drop(columns="group"), H)


def test_rows_sorted_by_position_and_a_group_that_is_a_category_are_no_sign_of_that():
    frame = two_cohorts("onset_s").assign(subject=lambda rows: rows.subject + rows.group)
    assert tl.read_recalls(frame, H).lengths.tolist() == [3] * 4
    assert (
        len(read("id,group,word\nA,farm,cow\nA,farm,ox\nA,sea,eel\nA,sea,bass\nB,farm,ox\nB,farm,cow")) == 2
    )


def test_the_participant_is_the_column_named_so_wherever_it_stands():
    recalls = read("trial,person,word\n1,A,cow\n1,A,ox\n2,A,eel\n2,A,ox", id="trial,person")
    assert recalls.participants()[0] == ("A",)


# Transcripts and folders


def cpp_line(start, end, *tokens):
    pieces = [{"text": text, "offsets": {"from": at, "to": at + 100}} for text, at in tokens]
    return {
        "offsets": {"from": start, "to": end},
        "text": "".join(text for text, _ in tokens),
        "tokens": pieces,
    }


def test_a_line_that_was_not_aligned_keeps_its_words_and_makes_no_pause():
    lines = [{"text": "cow", "words": [{"word": "cow", "start": 1}]}, {"text": " Ox, sea lion.", "start": 3}]
    recalls = read({"segments": [*lines, {"words": [{"word": "eel", "start": 9}]}]}, "r.json")
    assert recalls[0].words == ("cow", "ox", "sea lion", "eel") and not recalls.known_pauses.size


def test_whisper_cpp_is_timed_by_its_tokens_unless_they_lie_outside_their_lines():
    lines = [cpp_line(0, 1500, (" cow", 1000)), cpp_line(1500, 3000, (" pony", 1900))]
    assert (
        read({"transcription": [*lines, cpp_line(3000, 9000, (" eel", 6100))]}, "r.json").preview() == STEPS
    )
    with pytest.raises(ValueError, match=r"outside their lines, first in line 3.*--vad"):
        read({"transcription": [*lines, cpp_line(15000, 16000, (" eel", 2400))]}, "r.json")


def test_the_advice_for_chinese_whisper_cpp_gives_a_file_that_is_read():
    chinese = tl.Hierarchy(["老虎", "狮子"])
    line = cpp_line(0, 6000, ("老", 1000), ("虎", 1200), ("，", 1400), ("狮", 4000), ("子", 4200))
    with pytest.raises(ValueError, match="--output-json-full") as refusal:
        read({"transcription": [line | {"tokens": []}]}, "r.json", chinese)
    assert "--split-on-word" not in str(refusal.value)
    assert read({"transcription": [line]}, "r.json", chinese).preview() == "老虎, 3.0 s, 狮子"


def folder_of(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


ONE = "subject,list,word,onset\nA,1,cow,1\nA,1,eel,3\nA,2,ox,1\n"
NO_SUBJECT = "word,onset\ncow,1\neel,3\n"


@pytest.mark.parametrize(
    ("files", "sequences"),
    [
        (
            {"beh/a.csv": ONE, "eeg/b.csv": ONE.replace("onset\n", "onset,note\n").replace(",1\n", ",1.0\n")},
            2,
        ),
        ({"a.csv": ONE, "all.csv": ONE + "B,1,cow,1\nB,1,eel,3\n"}, 3),
        (
            {
                "beh/a.csv": ONE,
                "eeg/channels.tsv": "name\ttype\nA1\tSEEG\n",
                "participants.tsv": "id\tage\nA\t30\n",
            },
            2,
        ),
        ({"a.csv": ONE, "b.csv": ONE.replace("eel,3", "eel,4").replace("ox,1", "ox,2")}, 4),
        ({"beh/sub-1_task-x_beh.csv": NO_SUBJECT, "eeg/sub-1_task-x_events.csv": NO_SUBJECT}, 1),
        ({"a.csv": NO_SUBJECT, "a (1).csv": NO_SUBJECT, "b.csv": NO_SUBJECT}, 2),
    ],
)
def test_a_folder_counts_each_recall_once(files, sequences, tmp_path):
    assert len(tl.read_recalls(folder_of(tmp_path, files), H)) == sequences


def test_two_transcripts_of_one_recording_are_refused(tmp_path):
    files = {"a.ann": "1000\t1\tCOW\n", "a.json": json.dumps({"words": [{"word": "cow", "start": 1.1}]})}
    with pytest.raises(ValueError, match="two transcripts of one recording"):
        tl.read_recalls(folder_of(tmp_path, files), H)


def test_folders_that_are_named_like_people_are_the_participants(tmp_path):
    files = {f"{person}/{k}.ann": f"{k}000\t1\tCOW\n" for person in ("sub-01", "LTP093") for k in (1, 2)}
    assert tl.read_recalls(folder_of(tmp_path, files), H).participants()[0] == ("LTP093", "sub-01")


# ρ and the scales


def test_a_list_of_ones_own_gets_its_suggestion_unless_rho_or_the_scales_are_given():
    own = tl.Hierarchy(even_tree(26, 12))
    best = tl.suggest(own)
    for lift in (tl.TrajLift(own), tl.Settings(own).to_lift()):
        assert (lift.rho, tuple(lift.scale_times)) == (200, best.scale_times)
    assert tl.TrajLift(own, scale_times=[1]).rho == 10
    assert tl.TrajLift(own, rho=30).scale_times.tolist() == tl.Diffusion(own, rho=30).scale_times.tolist()
    for key in tl.examples.HIERARCHIES:
        lift = tl.TrajLift(tl.examples.hierarchy(key))
        assert lift.rho == 10 and len(lift.scale_times) == 3


@pytest.mark.parametrize("seed", range(6))
def test_no_suggestion_erases_a_graph(seed):
    rng = np.random.default_rng(seed)
    across = np.equal.outer(np.arange(8) % 4, np.arange(8) % 4) + 0.1 * rng.random((8, 8))
    graph = tl.WordGraph.from_similarity(pd.DataFrame(across + across.T, H.words, H.words), H)
    assert tl.suggest(graph).rho == 10
    sizes = rng.integers(1, 3, size=(2, 2))
    tree = {
        f"d{a}": {f"c{b}": [f"w{a}{b}{k}" for k in range(sizes[a, b])] for b in range(2)} for a in range(2)
    }
    assert tl.suggest(tl.Hierarchy(tree)).rho > 1
