"""A study's files are dropped together, sorted, and read in one step. The page then shows results first."""

import html
import itertools
import json
import re

import pytest
from trajlift_app.text import LANGUAGES, text_for
from trajlift_app.text.options import with_field_names

import trajlift_core as tl
from tests.client import Client
from tests.oracle import even_tree
from tests.public_data import ROOT, public

WORDS = b"word,category\ncat,pets\ndog,pets\nfig,fruit\nplum,fruit\n"
RECALLS = (
    b"subject,word,onset\nA,cat,1\nA,dgo,2\nA,fig,5\nA,plum,6\nB,fig,1\nB,plum,3\nB,dog,10\nB,pulm,11\n"
    b"C,dog,1\nC,cat,2\nC,fig,3\n"
)
ALIASES = b"alias,word\ndgo,dog\n"
PAIRS = b"cat,dog,9\nfig,plum,7\ncat,fig,1\ndog,fig,2\n"
BARE_WORDS = b"pets: cat, dog\nfruit: fig, plum\n"
PDF = b"%PDF-1.7\n"
LONG_LIST = json.dumps(even_tree(26, 12)).encode()


def drop(client=None, **files):
    """Drop files, whose names are the keywords with a dot for their last underscore."""
    named = {".".join(name.rsplit("_", 1)): data for name, data in files.items()}
    client = (client or Client()).set(page="data")
    if len(named) == 1:
        ((name, data),) = named.items()
        return client.upload("drop_zone.files", data, name)
    return client.upload("drop_zone.files", named)


def options_are_open(client):
    return bool(re.search(r'id="reading-options-[^"]*" open', client.cards))


def answer(client, slot, number=1):
    value = re.search(rf'id="unclear-{number}-{slot}"[^>]* value="([^"]*)"', client.cards)[1]
    return client.act("drop_zone.answer", value=html.unescape(value))


@pytest.fixture
def client():
    return drop(words_csv=WORDS, recalls_csv=RECALLS)


@pytest.mark.parametrize("order", list(itertools.permutations(range(4), 2)))
def test_files_are_told_apart_by_their_contents_in_any_order(order):
    contents = [WORDS, RECALLS, ALIASES, PAIRS]
    contents = [contents[at] for at in (*order, *sorted({0, 1, 2, 3} - {*order}))]
    client = drop(**{f"file{at}_csv": data for at, data in enumerate(contents)})
    for state in (client.state, client.reconnected().state):
        assert state.hierarchy.words == ("cat", "dog", "fig", "plum") and state.graph == "file"
        assert state.recalls.preview(0) == "cat, 1.0 s, dog, 3.0 s, fig, 1.0 s, plum"
    assert not options_are_open(client) and "What is" not in client.text("study")


def test_the_headline_numbers(client):
    results = " ".join(client.text("results").split())
    assert "Read as: cat, 1.0 s, [dgo]" in results
    assert "9 words recalled, in 3 sequences by 3 participants" in results
    assert "1.33 s mean pause between two words of one category" in results  # 1, 2 and 1
    assert "4.00 s mean pause at a switch" in results  # 7 and 1
    assert "1 of 2 participants pause longer" in results  # A has no switch between two listed words


def test_a_doubt_about_the_hierarchy_is_not_folded_away(client):
    assert "words.csv" not in client.text("results")
    drop(client, words_csv=WORDS + b"kiwi,fruit.\n")
    assert "words.csv: 'fruit' and 'fruit.' were kept as two groups." in client.text("results")


def test_one_undo_takes_back_the_whole_drop(client):
    before = client.state.dataset, client.state.rho
    drop(client, words_json=LONG_LIST, recalls_csv=b"subject,word,onset\nA,w0-0,1\n")
    assert len(client.state.hierarchy) == 312
    client.act("cards.undo")
    assert (client.state.dataset, client.state.rho) == before and not client.loader.sources.waiting
    assert client.act("cards.undo").state.upload is None


def test_a_file_that_says_nothing_of_itself_is_the_one_that_is_lacking():
    assert len(drop(list_txt=BARE_WORDS, recalls_csv=RECALLS).state.recalls) == 3
    assert drop(words_csv=WORDS, said_txt=b"cat\nfig\nplum\n").state.recalls.lengths.tolist() == [3]


def test_a_file_for_each_person_makes_one_set_of_recalls():
    people = {
        "a_csv": b"word,onset\ncat,1\nfig,3\n",
        "b_csv": b"word,onset\ndog,1\n",
        "c_csv": b"word,onset\n",
    }
    client = drop(**people, words_csv=WORDS)
    for state in (client.state, client.reconnected().state):
        assert [recall.words for recall in state.recalls][:2] == [("cat", "fig"), ("dog",)]
    assert "What is" not in client.text("study")


def test_unclear_files_are_asked_about_and_the_question_outlives_the_connection():
    client = drop(list_txt=BARE_WORDS, notes_md=b"Run in May\n", recalls_csv=RECALLS).reconnected()
    assert "What is list.txt?" in client.text("study") and "What is notes.md?" in client.text("study")
    assert client.state.upload is None
    answer(answer(client, "hierarchy"), "none")
    assert len(client.state.recalls) == 3 and "What is" not in client.text("study")


def test_two_hierarchies_are_asked_about_and_a_wrong_answer_can_be_changed():
    client = drop(old_csv=WORDS, new_csv=WORDS + b"kiwi,fruit\n")
    answer(client, "aliases", 2)
    assert "new.csv was not used" in client.text("study") and "What is new.csv?" in client.text("study")
    assert len(answer(client, "hierarchy", 2).state.hierarchy) == 5
    assert "was not used" not in client.text("study")


def test_a_file_that_is_called_recalls_joins_the_others_of_its_drop():
    client = drop(words_csv=WORDS)
    drop(client, a_txt=b"cat\nfig\n", b_txt=b"plum\ndog\ncat\n")
    answer(answer(client, "recalls"), "recalls")
    assert client.reconnected().state.recalls.lengths.tolist() == [2, 3]
    assert client.act("cards.undo").state.recalls.lengths.tolist() == [2]


def test_stray_files_are_asked_about_and_spoil_nothing():
    notes = {f"{name}_txt": b"Run in May\nby the lab\n" for name in ("readme", "notes", "licence")}
    assert len(drop(words_csv=WORDS, recalls_csv=RECALLS, **notes).state.recalls) == 3
    client = drop(readme_txt=notes["readme_txt"], recalls_csv=b"subject,word,onset\nA,desk,1\nA,lamp,2\n")
    assert client.state.recalls[0].words == ("desk", "lamp") and "What is readme.txt?" in client.text("study")
    assert "What is readme.txt?" in drop(client, paper_pdf=PDF).text("study")


def test_a_copy_of_the_recalls_does_not_double_them():
    client = drop(words_csv=WORDS, recalls_csv=RECALLS, copy_csv=RECALLS)
    assert len(client.state.recalls) == 3 and "repeat a recall of an earlier file" in client.text("results")


def test_waiting_recalls_take_aliases_keep_their_question_and_can_be_undone(client):
    drop(drop(client, new_csv=b"subject,word,rt\nA,cat,1\nA,dgo,2\n"), typos_csv=ALIASES)
    again = client.reconnected()
    assert "Say what the column 'rt' holds" in again.text("study")
    assert again.edit("recalls", kind="onset").state.recalls.preview() == "cat, 1.0 s, dog"
    client.act("cards.undo").act("cards.undo")
    assert len(client.state.recalls) == 3 and not client.loader.sources.waiting


def test_an_unreadable_file_is_named_and_the_others_are_read():
    client = drop(paper_pdf=PDF, words_csv=WORDS, recalls_csv=RECALLS)
    assert "paper.pdf was not used. paper.pdf is not text" in client.text("study")
    assert len(client.state.recalls) == 3 and not options_are_open(client)
    dataset = client.state.dataset
    assert drop(client, empty_csv=b"").state.dataset is dataset
    assert "empty.csv was not used" in client.text("study") and "paper.pdf" not in client.text("study")


def test_a_question_stands_under_the_drop_zone_and_hides_the_old_preview(client):
    drop(client, new_csv=b"subject,word,rt\nA,cat,1\nA,fig,2\n")
    assert not options_are_open(client) and 'id="preview"' not in client.cards
    assert re.search(r"new.csv is not in use yet.\s+Say what the column 'rt' holds", client.text("study"))
    assert "cat, 1.0 s, fig" in client.edit("recalls", kind="onset").text("results")


def test_recalls_wait_for_a_hierarchy_that_needs_a_choice():
    client = drop(words_csv=b'category,words\npets,"cat, dog"\nfruit,"fig, plum"\n', recalls_csv=RECALLS)
    assert "“Layout: cell”" in client.text("study")
    assert len(client.reconnected().edit("hierarchy", layout="cell").state.recalls) == 3


def test_catfr_loads_with_folded_options_and_its_suggestion():
    files = {name: public(f"catfr/catfr_{name}.csv").read_bytes() for name in ("recalls", "hierarchy")}
    client = drop(a_csv=files["recalls"], b_csv=files["hierarchy"])
    assert (client.state.rho, client.state.scales) == (200, "levels") and not options_are_open(client)
    for expected in ("2.31 s", "4.44 s", "240 of 253", "'STORM' (43)", "Use the paper’s"):
        assert expected in client.text("results")


def test_a_list_gets_its_suggestion_unless_the_reader_has_chosen(client):
    suggested = tl.suggest(tl.Hierarchy(json.loads(LONG_LIST))).rho
    assert drop(client, long_json=LONG_LIST).act("cards.confirm", value="hierarchy").state.rho == suggested
    assert drop(Client("rho=7"), long_json=LONG_LIST).state.rho == 7
    assert drop(Client("scales=0.1,1"), long_json=LONG_LIST).state.rho == 10

    papers = drop(long_json=LONG_LIST).set(scales="paper", rho=10, tau="meso")
    assert "not at the settings that we suggest" in papers.text("results")
    assert (drop(papers, words_csv=WORDS).state.rho, papers.state.scales) == (10, "paper")

    settings = (ROOT / "tests/files/settings-v1.json").read_bytes()
    assert drop(settings_json=settings).state.rho == tl.Settings.load(settings).rho


def test_all_categories_count_and_each_graph_brings_its_own_suggestion():
    client = drop(words_csv=WORDS + b"cat,fruit\n")
    graph = client.state.dataset.graph
    assert graph.source == "categories" and client.state.rho == tl.suggest(graph).rho
    tree = tl.suggest(graph.hierarchy.first_categories())
    assert client.reconnected().set(graph="first").state.rho == tree.rho != client.state.rho


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_message_of_a_reader_names_an_option_on_the_page(lang):
    translations = text_for("zh").messages
    sources = "".join(
        path.read_text(encoding="utf-8") for path in (ROOT / "trajlift_core/files").rglob("*.py")
    )
    templates = [template for template in translations if " --" in template and template[:30] in sources]
    # The page asks about times in its own words, and --vad is an option of whisper.cpp.
    templates = [
        template for template in templates if "--no-times" not in template and "--vad" not in template
    ]
    assert len(templates) > 15
    for template in templates:
        worded = translations[template] if lang == "zh" else template
        assert "--" not in with_field_names(worded, text_for(lang).strings), template


def test_an_option_in_the_users_own_text_is_left_alone():
    client = drop(words_csv=WORDS, recalls_csv=b"subject,word,--ignore\nA,cat,1\nA,fig,2\n")
    assert "'--ignore'" in client.edit("recalls", time="--ignore").text("recalls")


def test_words_are_corrected_in_place_and_the_corrections_can_be_used_again(client):
    client.act("corrections.open")
    assert [(word.written, word.rows) for word in client.visitor.data.corrections.off_list_words] == [
        ("dgo", [3]),
        ("pulm", [9]),
    ]
    assert client.visitor.data.corrections.off_list_words[1].close_matches == ["plum"]
    client.act("corrections.word", written="pulm", right="", value="plum")
    assert "Unknown word 'dig'" in client.act("corrections.word", written="dgo", right="dig").text("results")
    client.act("corrections.word", written="dgo", right=" DOG ")
    assert client.reconnected().state.recalls.lengths.tolist() == [4, 4, 3]

    table = client.download("corrections.download")
    assert table.decode("utf-8-sig").split() == ["alias,word", "pulm,plum", "dgo,dog"]
    assert drop(words_csv=WORDS, recalls_csv=RECALLS, a_csv=table).state.recalls.lengths.sum() == 11
    assert client.act("cards.undo").state.recalls.lengths.tolist() == [3, 4, 3]
    assert client.act("corrections.remove", value="pulm").state.recalls.lengths.tolist() == [3, 3, 3]


def test_the_downloaded_table_has_the_aliases_that_were_opened_too():
    client = drop(words_csv=WORDS, recalls_csv=RECALLS, a_csv=b"alias,word\ndgo,dog cat\n")
    table = client.act("corrections.word", written="pulm", right="plum").download("corrections.download")
    again = drop(words_csv=WORDS, recalls_csv=RECALLS, a_csv=table)
    assert [one.words for one in again.state.recalls] == [one.words for one in client.state.recalls]
    assert again.state.recalls.lengths.tolist() == [5, 4, 3]


def test_a_text_file_is_a_corpus_in_any_encoding():
    client = Client("page=vectors")
    client.upload("trainer.text_file", "Le desk et la lamp du café. ".encode("utf-16"), "story.txt")
    assert client.state.corpus == "text" and "café" in client.visitor.data.trainer.corpus.counts
    client.upload("trainer.text_file", PDF, "paper.pdf")
    assert "paper.pdf is not text" in client.visitor.data.vector_page.files.error
    assert "café" in client.visitor.data.trainer.corpus.counts
    client.visitor.data.close()


def test_new_recalls_say_that_corrections_stay_behind(client):
    client.act("corrections.word", written="dgo", right="dog")
    assert "Your corrections belong to the earlier recalls" in drop(client, again_csv=RECALLS).notes


def test_a_new_list_starts_at_its_own_scale_unless_rho_was_chosen():
    assert drop(Client().set(tau=500), words_csv=WORDS).state.tau == "meso"
    assert drop(Client().set(rho=30, tau=5), words_csv=WORDS).state.tau == 5
    assert drop(drop(words_csv=WORDS).set(tau=5), recalls_csv=RECALLS).state.tau == 5
