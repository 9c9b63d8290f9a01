"""Both languages have every string, with the same blanks to fill."""

import ast
import re
import string

import pytest
from trajlift_app.pages.lesson import EXERCISES
from trajlift_app.state.figure_names import FIGURE_NUMBERS
from trajlift_app.text import clip, format_float, num, percent, text_for

import trajlift_core as tl
from tests.figures import FIGURES
from tests.public_data import ROOT
from trajlift_core import examples
from trajlift_core.recalls.findings import FINDINGS

EN, ZH = text_for("en"), text_for("zh")
SOURCES = [path for folder in ("trajlift_core", "app") for path in (ROOT / folder).rglob("*.py")]


def blanks(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


def core_templates():
    for path in SOURCES:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
                name = getattr(node.func, "id", getattr(node.func, "attr", ""))
                if name in ("Message", "InputError", "UnknownWordError"):
                    yield node.args[0].value


def test_both_languages_have_the_same_strings():
    assert EN.strings.keys() == ZH.strings.keys()
    for key, english in EN.strings.items():
        if "$" in english:
            assert re.findall(r"\$\$.+?\$\$", english) == re.findall(r"\$\$.+?\$\$", ZH.strings[key]), key
            assert "**" not in ZH.prose(key) and "$" not in ZH.prose(key) + EN.prose(key), key
        else:
            assert blanks(english) == blanks(ZH.strings[key]), key
        if len(re.findall(r"[a-z]{3,} [a-z]{2,}", english)) > 0 and "sample" not in key:
            assert re.search("[\u4e00-\u9fff]", ZH.strings[key]), key


def test_every_key_that_the_code_names_exists():
    texts = [path.read_text(encoding="utf-8") for path in [*SOURCES, *(ROOT / "assets/html").rglob("*.html")]]
    named = {
        key for text in texts for key in re.findall(r'\b(?:t|prose|collapse_note)\("([\w.-]+\w)"[,)]', text)
    }
    named |= {f"fig-{name}.{key}" for name in FIGURE_NUMBERS for key in ("title", "alt")}
    named |= {f"finding.{name}" for name in FINDINGS}
    named |= {f"exercise{n + 1}.reading" for n in range(len(EXERCISES))}
    assert len(named) > 200 and [*FIGURE_NUMBERS.values()] == [*FIGURES]
    assert named - EN.strings.keys() == set()


def test_every_message_has_a_translation():
    templates = set(core_templates())
    assert sorted(templates - ZH.messages.keys()) == []
    assert sorted(ZH.messages.keys() - templates) == []
    assert [text for text in templates if blanks(text) != blanks(ZH.messages[text])] == []


@pytest.mark.parametrize("key", examples.HIERARCHIES)
def test_built_in_words_are_translated_and_stay_distinct(key):
    h = examples.hierarchy(key)
    names = {name for path in h.groups(0) for name in path}
    assert len({ZH.words[name] for name in names}) == len(names)


def test_a_nested_message_is_translated_whole():
    with pytest.raises(tl.InputError) as caught:
        tl.TrajLift(tl.hkllt()).lift_batch([(["desk"], [])])
    assert "长度不一致" in ZH.message(caught.value)
    assert EN.message(caught.value) == str(caught.value)


def test_numbers_read_well():
    assert [num(x) for x in (0, 1.076854, 999.6, 21750, 2.5e-7, 1e8)] == [
        "0",
        "1.08",
        "1,000",
        "21,750",
        "2.5×10⁻⁷",
        "1×10⁸",
    ]
    assert [percent(x) for x in (0, 0.004, 0.5, 0.997, 1)] == ["0%", "0.4%", "50%", "99.7%", "100%"]
    assert [format_float(x) for x in (10.0, 0.1, -0.0, 1e22)] == ["10", "0.1", "0", "1e22"]
    assert (clip("mustard greens"), clip("a" * 40)) == ("mustard greens", "a" * 15 + "…")
