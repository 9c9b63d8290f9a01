"""VectorTrainer files, comparisons and figure 27 on the page "Your data". The data is invented."""

import io

import pandas as pd
import pytest
from trajlift_app.drawing.scene import Scene
from trajlift_app.export.offline import offline_file

from tests.app.test_taking_away import own_state, unpacked
from tests.client import Client

pytestmark = pytest.mark.slow
WORDS = "word,category\ncat,pets\ndog,pets\nfig,fruit\nplum,fruit\n"
ANNOTATED = {
    "P1.ann": b"1000\t1\tCAT\n2000\t-1\t<>\n5000\t2\tDOG\n",
    "P2.ann": b"500\t3\tFIG\n3000\t1\tCAT\n",
}
GROUPS = "subject,age,word,onset\n" + "".join(
    f"P{k},{'old' if k % 2 else 'young'},{word},{at * at * (k + 1)}\n"
    for k in range(6)
    for at, word in enumerate(["cat", "dog", "fig", "plum"])
)


@pytest.fixture
def client():
    return Client().drop("hierarchy", WORDS)


def said(client):
    return [(one.id, one.words, one.pauses[:-1].tolist()) for one in client.state.dataset.recalls]


def test_several_files_outlive_a_reconnection_and_can_be_undone(client):
    client.drop("recalls", ANNOTATED, "P1.ann")
    assert said(client) == [(("P1",), ("cat", "dog"), [4]), (("P2",), ("fig", "cat"), [2.5])]
    assert said(client.edit("recalls", ignore="fig"))[1][1] == ("cat",)
    assert said(client.reconnected()) == said(client)
    before = said(client)
    client.drop("recalls", ANNOTATED | {"P3.ann": b"nonsense"}, "P1.ann")
    assert "Line 1 of P3.ann" in client.text("recalls") and said(client) == before
    assert said(client.drop("recalls", GROUPS).act("cards.undo")) == before


def test_a_wide_table_waits_for_its_layout(client):
    client.drop("recalls", "id,w1,w2,w3\nA,cat,dog,fig\nB,plum,cat,\n")
    assert "“Layout: rows”" in client.text("recalls") and client.state.dataset.own_recalls is None
    client.edit("recalls", layout="rows")
    assert [words for _, words, _ in said(client)] == [("cat", "dog", "fig"), ("plum", "cat")]
    assert len(client.reconnected().state.dataset.recalls) == 2


def test_a_text_grid_waits_for_its_tier(client):
    tiers = "".join(
        f'"IntervalTier"\n"{name}"\n0\n3\n2\n0\n2\n"{a}"\n2\n3\n"{b}"\n'
        for name, a, b in (("first", "cat", "dog"), ("second", "fig", "plum"))
    )
    opening = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n3\n<exists>\n2\n'
    client.drop("recalls", opening + tiers, "P1.TextGrid")
    assert "'first', 'second'" in client.text("recalls")
    assert said(client.edit("recalls", tier="Second")) == [(("P1",), ("fig", "plum"), [2])]


def test_the_encoding_field():
    client = Client().drop("hierarchy", "word,category\nkoń,a\nżółw,a\nśliwka,b\n".encode("cp1250"))
    assert "is not UTF-8" in client.text("hierarchy")
    assert client.edit("hierarchy", encoding="cp1250").state.hierarchy.words == ("koń", "żółw", "śliwka")
    assert "no text encoding called 'polish'" in client.edit("hierarchy", encoding="polish").text("hierarchy")
    assert client.state.hierarchy.words[0] == "koń"


def test_a_comparison_reaches_the_downloads_and_ends_with_its_column(client):
    client.drop("recalls", GROUPS).set(by="age")
    summary = pd.read_csv(io.BytesIO(client.download("download", "summary.csv")), index_col=0).value
    assert float(summary["difference_1_2_mean_switch_pause"]) == 3 * 3 - 3 * 4
    for name, rows in (("steps", 18), ("sequences", 6), ("participants", 6)):
        table = pd.read_csv(io.BytesIO(client.download("download", f"{name}.csv")))
        assert table.age.value_counts().to_dict() == {"young": rows / 2, "old": rows / 2}
    assert client.reconnected().state.by == "age"
    assert client.drop("recalls", ANNOTATED, "P1.ann").state.by == ""
    assert client.act("cards.undo").state.by == "age"


def test_tables_of_the_invented_cohort_say_so():
    for name in ("steps", "sequences", "participants"):
        table = pd.read_csv(io.BytesIO(Client("page=data").download("download", f"{name}.csv")))
        assert {*table.source} == {"invented"}


def test_an_offline_comparison_of_people_names_none():
    text = unpacked(offline_file(Scene.of(own_state(by="subject")), [17, 18, 19, 27]))
    assert "Quux" not in text and "Plugh" not in text and "participant 2" in text


def test_the_sequence_on_show_may_lie_further_on_in_the_next_file(client):
    client.drop("recalls", ANNOTATED, "P1.ann").set(sequence="P2").drop("recalls", GROUPS)
    assert client.state.dataset.sequence_id(client.state.sequence) == "P2" and client.state.sequence == 3
