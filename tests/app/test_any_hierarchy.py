"""Every figure and card is drawn, on random hierarchies after random actions."""

import json
import time

import numpy as np
import pytest
from trajlift_app.state.edits import category_texts

from tests.client import Client
from tests.figures import FIGURES
from tests.oracle import leaves, random_tree, sparse_tree

pytestmark = pytest.mark.slow
SHAPES = {
    "flat": lambda rng: [f"w{k}" for k in range(rng.choice([2, 4, 45]))],
    "singletons": lambda rng: {f"g{k}": [f"w{k}"] for k in range(rng.choice([2, 5, 70]))},
    "one category": lambda rng: {"all": {"only": [f"w{k}" for k in range(rng.integers(2, 6))]}},
    "uneven": lambda rng: random_tree(rng, rng.integers(2, 5)),
    "deep": lambda rng: sparse_tree(rng, rng.integers(6, 13), rng.integers(2, 12)),
}


def random_action(client, rng, words):
    def pick(*options):
        return options[rng.integers(len(options))]

    def recall():
        return ", ".join(
            f"{pick(*words, 'sofa')}{pick('', ' 0', ' 1.5', ' 90')}" for _ in range(pick(1, 3, 15))
        )

    dataset = client.state.dataset
    pick(
        lambda: client.type("recalls", "\n".join(recall() for _ in range(pick(1, 4)))),
        lambda: client.type("recalls", recall()),
        lambda: client.set(rho=pick(1, 3, dataset.rho_max), tau=pick(0, "micro", dataset.tau_max)),
        lambda: client.set(scales=pick("levels", "paper", "0.5", "1,2,3,4,5")),
        lambda: client.set(scales="levels", rho=dataset.suggestion.rho),
        lambda: client.set(r=pick(1, 10), p90=pick(0.001, 1e6), latency=pick(0, 20), first_order=1),
        lambda: client.set(sequence=pick(0, 1, 2), position=pick(1, 2, 14), word=pick(*words), pin="now"),
        lambda: client.set(page=pick("data", "explainer"), replay=pick(0, 0.3, 1.9)),
        lambda: client.set(word=pick(*words), category=pick("", *category_texts(dataset).values())),
        lambda: client.act(
            "record", value=json.dumps([[pick(*words), 900 * k * k] for k in range(pick(1, 14))])
        ),
        lambda: client.set(lang="zh", theme="dark"),
        lambda: client.set(list="uneven").set(list="upload"),
        lambda: client.act(pick("cards.recalls_clear", "corrections.open", "cards.aliases_clear")),
        lambda: client.download(
            "download", pick("summary.csv", "sequence.csv", "settings.json", "report.csv")
        ),
    )()


def draw(client, numbers):
    reply = client.ask(mount=numbers, want=numbers).reply
    drawn = reply["frames"]
    while slow := [int(number) for number, parts in drawn.items() if parts is None]:
        time.sleep(0.01)
        drawn |= client.ask(want=slow).reply["frames"]
    assert all(reply["drawings"][str(number)] and drawn[str(number)] for number in numbers)
    frames = [frame for parts in drawn.values() for frame in parts]
    sentences = " ".join(value for frame in frames for value in frame.values() if isinstance(value, str))
    assert not {"nan", "inf", "None"} & set(sentences.replace(",", " ").replace(".", " ").split()), sentences


def use_graph(client, rng, kind):
    """Random vectors of the list's words, or else a few second categories."""
    words, categories = client.state.hierarchy.words, [*category_texts(client.state.dataset).values()]
    if kind == "vectors" and len(words) > 2:
        lines = [" ".join([word, *map(str, rng.normal(size=3))]) for word in words]
        assert client.drop("graph", "\n".join(lines), "words.vec").state.dataset.graph
    elif kind != "tree" and categories:
        client.set(also=",".join(f"{rng.choice(words)}:{rng.choice(categories)}" for _ in range(4)))


@pytest.mark.parametrize(("seed", "graph"), [(0, "tree"), (1, "tree"), (2, "categories"), (3, "vectors")])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_figure_and_card_is_drawn(shape, seed, graph):
    rng = np.random.default_rng([seed, len(shape)])
    tree = SHAPES[shape](rng)
    words = [path[-1] for path in leaves(tree)]
    client = Client().drop("hierarchy", json.dumps(tree), "tree.json")
    assert list(client.state.hierarchy.words) == words
    use_graph(client, rng, graph)
    pages = {
        page: [n for n, figure in FIGURES.items() if page in figure.pages and n not in (14, 15)]
        for page in ("explainer", "data")
    }
    for _ in range(12):
        random_action(client, rng, words)
        client.ask(want=pages[client.state.page])
    for page, numbers in pages.items():
        draw(client.set(page=page), numbers)
    trainer = client.set(page="vectors").visitor.data.trainer
    while trainer.busy and len(trainer.results().tables) < 3:
        time.sleep(0.02)
    draw(client.act("trainer.stop"), [21, 22, 23])
    assert "log has the cause" not in client.reply["html"].get("training-status", "")


def test_a_typed_flat_list():
    client = Client().type("hierarchy", "cat, dog, fig, plum")
    assert client.state.hierarchy.to_tree() == ["cat", "dog", "fig", "plum"]
    draw(client, [*range(16, 21)])
    draw(client.set(page="explainer"), [*range(1, 14), 24, 25, 26])
