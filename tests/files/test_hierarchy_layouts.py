"""Word lists in the shapes that labs publish are read rightly, or refused by name. All data is invented."""

import json

import pandas as pd
import pytest
from trajlift_app.commands import main

import trajlift_core as tl
from trajlift_core.suggestion import is_quick_to_suggest

TREE = {"water": ["otter", "heron", "trout"], "farm": ["goat", "hen", "pony"]}
PAIRS = [(category, word) for category, words in TREE.items() for word in words]


def inspect(text, name="h.csv", **options):
    return tl.inspect_hierarchy((name, text.encode()), **options)


def tree(text, name="h.csv", **options):
    return inspect(text, name, **options).hierarchy.to_tree()


def ticks(header, tick, none):
    rows = [f"{word},{tick},{none}" if group == "water" else f"{word},{none},{tick}" for group, word in PAIRS]
    return "\n".join([header, *rows])


def edges(header, line, top=("thing",)):
    pairs = [*((parent, group) for parent in top for group in TREE), *PAIRS]
    return "\n".join([header, *(line.format(parent=parent, child=child) for parent, child in pairs)]).strip()


def by_ids():
    rows = ["1,thing,", "2,water,1", "3,farm,1"]
    rows += [f"{at},{word},{2 if group == 'water' else 3}" for at, (group, word) in enumerate(PAIRS, 4)]
    return "\n".join(["id,name,parent_id", *rows])


OTHER_LAYOUTS = {
    "commas": ("cell", 'category,members\nwater,"otter, heron, trout"\nfarm,"goat, hen, pony"'),
    "semicolons": ("cell", "category,words\nwater,otter;heron;trout\nfarm,goat;hen;pony"),
    "unusual names": ("cell", 'class,things\nwater,"otter, heron, trout"\nfarm,"goat, hen, pony"'),
    "no header": ("cell", 'water,"otter, heron, trout"\nfarm,"goat, hen, pony"'),
    "spaces": ("cell", "category,words\nwater,otter heron trout\nfarm,goat hen pony"),
    "Chinese commas": ("cell", "类别,词语\nwater,otter、heron、trout\nfarm,goat、hen、pony"),
    "Python lists": ("cell", pd.DataFrame(TREE.items(), columns=["category", "items"]).to_csv(index=False)),
    "ones": ("marks", ticks("word,water,farm", "1", "")),
    "ones and zeros": ("marks", ticks("animal,water,farm", "1", "0")),
    "crosses": ("marks", ticks(",water,farm", "x", "")),
    "truth values": ("marks", ticks("word,water,farm", "TRUE", "FALSE")),
    "parent first": ("pairs", edges("parent,child", "{parent},{child}")),
    "child first": ("pairs", edges("from,to", "{child},{parent}")),
    "pairs with no header": ("pairs", edges("", "{parent},{child}")),
    "parents by id": ("pairs", by_ids()),
}


@pytest.mark.parametrize(("layout", "text"), OTHER_LAYOUTS.values(), ids=OTHER_LAYOUTS)
def test_a_layout_is_refused_by_name_and_then_read(layout, text):
    with pytest.raises(tl.InputError, match=f"--hierarchy-layout {layout}"):
        inspect(text)
    assert tree(text, layout=layout) == TREE


def test_naming_a_column_overrides_the_check():
    text = 'category,word\nfish,"tench, Tinca tinca"\nfish,"goldfish, Carassius auratus"'
    with pytest.raises(tl.InputError, match="--hierarchy-word"):
        inspect(text)
    expected = {"fish": ["tench, Tinca tinca", "goldfish, Carassius auratus"]}
    assert tree(text, word="word") == expected
    with_levels = inspect(text, levels="category")
    assert with_levels.hierarchy.to_tree() == expected and "several words" in " ".join(with_levels.notes)


def test_cells_under_merged_domains_with_a_filter():
    text = "domain,category,members,set\nanimals,water,otter;sea lion,1\n,farm,goat;hen,1\n"
    text += "plants,trees,maple;birch,1\n,herbs,dill;sage,2"
    assert tree(text, layout="cell", where="set=1", levels="domain,category") == {
        "animals": {"water": ["otter", "sea lion"], "farm": ["goat", "hen"]},
        "plants": {"trees": ["maple", "birch"]},
    }


@pytest.mark.parametrize(
    ("layout", "text"),
    [
        (None, 'word,category\notter,water\nduck,"water, farm"\ngoat,farm'),
        (None, "word,category\notter,water\nduck,Water/farm\ngoat,farm"),
        ("marks", "word,water,farm\notter,1,\nduck,1,1\ngoat,,1"),
        ("cell", "category,words\nwater,otter;duck\nfarm,goat;duck"),
        ("pairs", "parent,child\nwater,otter\nwater,duck\nfarm,goat\nfarm,duck"),
    ],
)
def test_a_word_may_be_in_two_categories(layout, text):
    h = inspect(text, layout=layout).hierarchy
    assert h.to_tree() == {"water": ["otter", "duck"], "farm": ["goat"]}
    assert h.also_in == {"duck": (("farm",),)}


def test_a_name_with_a_comma_stays_whole_unless_its_parts_are_categories():
    text = 'word,category\ndill,"herbs, spices"\nsage,"herbs, spices"\nmint,herbs'
    assert tree(text) == {"herbs, spices": ["dill", "sage"], "herbs": ["mint"]}


def test_a_word_without_a_tick_is_reported():
    assert inspect(ticks("word,water,farm", "1", "") + "\nmaple,,", layout="marks").incomplete == [8]


def test_pairs_keep_their_levels():
    text = "parent,child\nanimal,water\nplant,trees\nwater,otter\nwater,heron\ntrees,maple"
    assert tree(text, layout="pairs") == {
        "animal": {"water": ["otter", "heron"]},
        "plant": {"trees": ["maple"]},
    }


RECORDS = [{"word": word, "category": group} for group, word in PAIRS]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("h.json", json.dumps(RECORDS)),
        ("h.json", json.dumps({"version": 2, "words": [one | {"n": at} for at, one in enumerate(RECORDS)]})),
        ("h.json", json.dumps({group: [{"word": word} for word in words] for group, words in TREE.items()})),
        ("h.yaml", "".join(f"- word: {word}\n  category: {group}\n" for group, word in PAIRS)),
        ("h.json", json.dumps([{group: words} for group, words in TREE.items()])),
    ],
)
def test_a_list_of_records_is_a_table(name, text):
    assert tree(text, name) == TREE


def test_records_take_the_options_of_a_table():
    assert tree(json.dumps(RECORDS), "h.json", where="category=farm") == {"farm": TREE["farm"]}
    lists = json.dumps([{"category": group, "words": words} for group, words in TREE.items()])
    assert tree(lists, "h.json", layout="cell") == TREE


@pytest.mark.parametrize("keys", ["a,b,c,d,e,e,f,g,h", "a,b,c,d,e,e,,g,h", "1,2,3,4,5,5,7,8,9"])
def test_a_nearly_unique_column_is_no_level(keys):
    rows = [f"w{at},{'xyz'[at // 3]},{key}" for at, key in enumerate(keys.split(","))]
    reading = inspect("\n".join(["word,category,synset", *rows]))
    assert reading.levels == ("category",) and reading.hierarchy.sizes(1).tolist() == [3, 3, 3]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "word,category,big,wild\ncat,pets,0,1\ndog,pets,1,0\ncow,farm,1,0",
            {"pets": ["cat", "dog"], "farm": ["cow"]},
        ),
        (
            "word,category\nfish,fish\ncod,fish\nbird,bird\nowl,bird",
            {"fish": ["fish", "cod"], "bird": ["bird", "owl"]},
        ),
        ('word,meaning\ncat,"small, furry"\ndog,"big, loud"', ["cat", "dog"]),
        ("word,kind\n1,odd\n3,odd\n2,even\n4,even", {"odd": ["1", "3"], "even": ["2", "4"]}),
        ("7\n3\n9", ["7", "3", "9"]),
        (
            "parent,child\npets,cat\npets,dog\nfarm,cow\nfarm,pig",
            {"pets": ["cat", "dog"], "farm": ["cow", "pig"]},
        ),
    ],
)
def test_ordinary_tables_raise_no_doubt(text, expected):
    assert tree(text) == expected


D3_TREE = {"name": "all", "children": [{"name": n, "children": [{"name": f"{n}1"}]} for n in "ab"]}


@pytest.mark.parametrize(
    ("name", "text", "layout", "cause"),
    [
        ("h.csv", "subject,age,sex\nP1,71,F\nP2,68,M\nP3,75,F\nP4,80,F", None, "'age', holds only numbers"),
        ("h.csv", ",dog,cat,fig\ndog,1,.5,.1\ncat,.5,1,.2\nfig,.1,.2,1", None, "similarity matrix.*--graph"),
        ("h.csv", "word,dog,cat,fig\ndog,,,\ncat,0.5,,\nfig,0.1,0.2,", None, "similarity matrix"),
        ("h.csv", "word,category\n" + "\n".join(f"w{n},c{n}" for n in range(6)), None, "just one word"),
        (
            "h.csv",
            "a,b,sim\ncat,dog,0.5\ncat,fig,0.1\ndog,fig,0.2\ndog,cow,0.4\nfig,cow,0.1\ncat,cow,0.3",
            None,
            "--graph",
        ),
        ("h.yaml", "pets: cat, dog\nfarm: cow, pig", None, "several words in one text"),
        ("h.json", json.dumps(D3_TREE), None, "further records"),
        ("h.csv", "parent,child\na,b\nb,a\nb,cat\nb,dog", "pairs", "its own ancestor"),
        ("h.csv", "parent,child\nall,cat\nall,farm\nfarm,cow", "pairs", "unequal depth"),
        ("h.csv", "word\ncat\ndog", "pairs", "needs two columns"),
        ("h.csv", "word,category\ncat,pets\ndog,pets", "marks", "no column of ticks"),
        ("h.csv", "word,a,b\ncat,1,\ndog,maybe,\ncow,,1", "marks", "Row 3 has 'maybe' in the column 'a'"),
        ("h.csv", "word\ncat\ndog", "ticks", "rows, columns, cell, marks or pairs"),
    ],
)
def test_refusals_name_their_cause(name, text, layout, cause):
    with pytest.raises(tl.InputError, match=cause):
        inspect(text, name, layout=layout)


def test_a_folder_is_no_hierarchy(tmp_path):
    with pytest.raises(tl.InputError, match="a hierarchy is one file"):
        tl.read_hierarchy(tmp_path)


def test_summary_leaves_out_a_slow_suggestion_unless_asked(tmp_path, capsys, monkeypatch):
    def uneven(domains):
        return tl.Hierarchy(
            {
                f"d{d}": {f"c{n}": [f"w{d}x{n}x{at}" for at in range(n)] for n in range(1, 11)}
                for d in range(domains)
            }
        )

    assert is_quick_to_suggest(uneven(30)) and not is_quick_to_suggest(uneven(31))
    monkeypatch.setattr("trajlift_core.suggestion._MOST_KINDS_FOR_QUICK_SEARCH", 1)
    (tmp_path / "r.csv").write_text("id,word,t\nA,desk,1\nA,lamp,2\nB,aunt,1\nB,desk,4")
    command = ["summary", "--recalls", str(tmp_path / "r.csv"), "--onset", "t"]
    main([*command, "--json", "--by", "id", "-o", str(tmp_path / "out.csv")])
    printed = capsys.readouterr()
    assert json.loads(printed.out)["suggested"] is None and "Add --suggest" in printed.err
    assert "median_pause,2.0" in (tmp_path / "out.csv").read_text(encoding="utf-8")
    main(command)
    assert "left out" in capsys.readouterr().out
    main([*command, "--suggest"])
    assert "--rho 10 " in capsys.readouterr().out
