"""Wherever the page gives one quantity twice, it gives one number."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from trajlift_app import Controls, Figure, State
from trajlift_app.drawing.scene import Scene
from trajlift_app.figures import figures_for
from trajlift_app.pages.symbols import VALUE_SLOT, present_value
from trajlift_app.server.session import warm_up

import trajlift_core as tl
from tests.client import Client
from tests.oracle import Dense, even_tree, random_tree, with_second_category
from tests.public_data import public

TREE = tl.hkllt().to_tree()


def frame(state, number):
    return figures_for(state.dataset)[number].frame(Scene.of(state))


@pytest.mark.slow
def test_warming_up_a_long_list_leaves_its_figures_in_their_own_form(monkeypatch):
    monkeypatch.setattr("gc.freeze", lambda: None)

    def sources(state):
        drawings = Client(state=state).ask(mount=[1, 3, 4, 25, 31]).reply["drawings"]
        return {number: set(re.findall(r'"name": ?"([^"]+)"', text)) for number, text in drawings.items()}

    cold, warm = (State(hierarchy=tl.Hierarchy(even_tree(9, 8))) for _ in range(2))
    warm_up(warm.copy())
    assert sources(warm) == sources(cold) != sources(State())


@pytest.mark.slow
@pytest.mark.parametrize("switch", ["shared", "first"])
def test_figure_20_and_the_table_count_the_same_switches(switch):
    hierarchy = tl.read_hierarchy(public("fluency/troyernorms.csv"))
    recalls = tl.read_recalls(public("fluency/reed_animals_RTs.csv"), hierarchy)
    client = Client(f"switch={switch}", State(recalls=recalls))
    table = pd.read_csv(io.BytesIO(client.download("download", "participants.csv")))
    shown = []
    for number in range(1, len(recalls) + 1):
        client.state.sequence = number
        shown.append(int(re.search(r"(\d+) switch", frame(client.state, 20)["caption"])[1]))
    assert shown == table["switches"].tolist()

    def categories(at):
        return hierarchy.categories(at) if switch == "shared" else {hierarchy.paths[at]}

    words, sequences = recalls.entries.words, recalls.entries.sequence
    steps = zip(words[:-1], words[1:], np.diff(sequences) == 0, strict=True)
    assert sum(shown) == sum(
        is_step and min(one, other) >= 0 and not categories(one) & categories(other)
        for one, other, is_step in steps
    )


def test_the_symbols_of_section_2_have_the_values_of_its_small_graph():
    state = State(steps_taken=1, tau=1)
    section = re.search(r'id="figure-28".*?id="figure-3"', Client().page, re.S)[0]
    marked = set(re.findall(r'data-symbol="(\w+)"', section))
    assert {"stepped_heat", "next_heat", "exact_heat", "small_laplacian", "one_hot"} <= marked
    assert not {"heat", "laplacian"} & marked
    expected = {
        "stepped_heat": ["0.75", "0.25"],
        "next_heat": ["0.625", "0.375"],
        "exact_heat": [f"{(1 + sign * np.exp(-2)) / 2:.3f}" for sign in (1, -1)],
        "small_laplacian": ["2"],
    }
    for name, numbers in expected.items():
        sentence = present_value(Scene.of(state), name)[VALUE_SLOT]
        assert all(number in sentence for number in numbers) and "16" not in sentence, sentence
    state.heated = "lamp"
    assert "lamp" in present_value(Scene.of(state), "one_hot")[VALUE_SLOT]


@pytest.mark.parametrize("seed", range(8))
def test_what_is_left_of_a_part_lies_within_what_its_bands_modes_keep(seed):
    rng = np.random.default_rng(seed)
    hierarchy = tl.Hierarchy(random_tree(rng, 3))
    word, other = rng.choice(len(hierarchy), 2)
    also = {hierarchy.words[word]: [hierarchy.paths[other]]}
    diffusion = tl.Diffusion(tl.Hierarchy(hierarchy.to_tree(), also_in=also), rho=10)
    start, later = diffusion.band_heat(hierarchy.words[word], [0, 5])
    np.testing.assert_allclose(later.sum(axis=0), diffusion.heat([hierarchy.words[word]], 5)[0], atol=1e-12)
    for band in diffusion.bands:
        least, most = np.exp(-5 * band.eigenvalues[[-1, 0]]) * np.linalg.norm(start[band.level])
        assert least - 1e-12 <= np.linalg.norm(later[band.level]) <= most + 1e-12


def test_figures_29_and_6_agree_on_the_domains_with_a_bridge():
    state = State(also="desk:relatives", tau=5)
    slowest = Dense(TREE, 10, with_second_category(TREE, "desk", "aunt")).eigenvalues[1]
    share = f"{np.exp(-5 * slowest):.0%}"
    assert f"{share} of the part for domains" in frame(state, 29)["caption"]
    assert f"domains {share}" in frame(state, 6)["caption"]


def test_figure_3s_caption_gives_the_length_of_its_bar():
    shown = frame(State(also="desk:relatives", tau=1), 3)
    dense = Dense(TREE, 10, with_second_category(TREE, "desk", "aunt"))
    own = dense.heat("desk", 1)[dense.words.index("desk")]
    assert max(shown["bars"]["heat"]) == pytest.approx(own) and f"keeps {own:.0%}" in shown["caption"]


@pytest.mark.parametrize("number", [17, 18, 19])
def test_the_csv_of_groups_has_a_series_for_each(number, tmp_path):
    said = "subject,group,word,onset\n" + "".join(
        f"{who},{group},{word},{at * (at + step)}\n"
        for who, group, step in (("A", "young", 1), ("B", "young", 2), ("C", "old", 3), ("D", "old", 4))
        for at, word in enumerate(("desk", "lamp", "aunt", "niece"))
    )
    state = State(recalls=tl.read_recalls(("r.csv", said.encode()), tl.hkllt()), by="group")
    Figure(number, state).save(tmp_path / "f.csv")
    labels = pd.read_csv(tmp_path / "f.csv")["label"].dropna()
    assert labels.str.contains("young").any() and labels.str.contains("old").any()
    assert not labels.isin([*"young"]).any()


def test_a_pin_is_spoken_of_only_beside_ghosts():
    assert 'id="pinned"' not in Client("figure=4&pin=rho%3D3").page
    assert 'id="pinned"' in Client("figure=7&pin=rho%3D3").page


def test_one_set_of_scale_buttons_sets_both_keys_and_is_lit_only_when_they_agree():
    page = Client("figure=7,9").page
    assert page.count('class="segments scale"') == 1 and 'data-set="tau=macro&amp;scale=macro"' in page
    assert Controls(State(tau="macro", scale="micro"), "tau").widgets["tau_scale"].value is None
