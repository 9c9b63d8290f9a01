"""What Python and JavaScript must agree on. tests/js/cases.test.js runs the same tables in JavaScript."""

import dataclasses
import json
import re

import pytest
from trajlift_app import State
from trajlift_app.pages.page import key_rules
from trajlift_app.server import protocol
from trajlift_app.state import link, to_text
from trajlift_app.state.controls import Play
from trajlift_app.state.figure_names import FIGURE_NUMBERS
from trajlift_app.text import read
from trajlift_app.text.scripts import bundle

from tests.public_data import ROOT
from trajlift_core.files.saved.csv_writing import cell


def cases(name):
    return json.loads((ROOT / f"tests/cases/{name}.json").read_text(encoding="utf-8"))


LINKS = cases("links")


@pytest.mark.parametrize(("value", "expected"), cases("csv-cells"))
def test_csv_cells(value, expected):
    assert cell(value) == expected


def test_the_file_in_the_table_has_the_real_declarations():
    file = LINKS["file"]
    assert [
        name for name, rule in file["keys"].items() if not rule.items() <= key_rules()[name].items()
    ] == []
    assert LINKS["numbers"].items() <= FIGURE_NUMBERS.items()


@pytest.mark.parametrize("case", LINKS["cases"], ids=lambda case: case["query"])
def test_links(case):
    state, file = State(), LINKS["file"]
    link.open_query(state, case["query"])
    assert {key: link.texts(state)[key] for key in file["values"]} == file["values"] | case.get("values", {})
    pauses = [
        case.get("pauses", {}).get(str(position), pause) for position, pause in enumerate(file["pauses"], 1)
    ]
    assert [*map(to_text, state.pauses)] == pauses


@pytest.mark.parametrize(("text", "numbers"), LINKS["figures"])
def test_figures_by_name_and_by_number(text, numbers):
    assert list(State(figure=text).figure) == numbers


def test_the_protocol_has_the_same_messages_with_the_same_fields():
    in_javascript = {
        name: {field: bool(bracket) for bracket, field in re.findall(r"@property \{.*\} (\[?)(\w+)", body)}
        for name, body in re.findall(r"@typedef \{object\} (\w+)(.*?)\*/", read("js/protocol.js"), re.S)
    }
    in_python = {
        name: {field: field in kind.__optional_keys__ for field in kind.__annotations__}
        for name, kind in vars(protocol).items()
        if hasattr(kind, "__optional_keys__")
    }
    in_python["KeyRule"] = dict.fromkeys(key_rules()["rho"], False)
    in_python["PlayRule"] = {field.name: False for field in dataclasses.fields(Play)}
    del in_javascript["Transport"]  # which is no message
    assert in_javascript == in_python


def test_the_bundler_gives_each_module_once_and_refuses_forms_that_it_does_not_know(monkeypatch):
    files = {
        "js/entries/good.js": 'import { b } from "../b.js";\nimport { c } from "../c.js";\nexport const a;\n',
        "js/b.js": '// A comment.\nimport {\n  c,\n} from "./c.js";\nexport const b = c;\n',
        "js/c.js": "/**\n * Another.\n */\nexport function c() {}\n",
        "js/entries/bad.js": "export let a = 1;\n",
    }
    monkeypatch.setattr("trajlift_app.text.scripts.read", files.get)
    script = bundle("good")
    assert re.findall(r'modules\["(.*?)"\] =', script) == ["c.js", "b.js", "entries/good.js"]
    assert not re.search("import|export|comment|Another", script)
    with pytest.raises(SyntaxError, match="export let a"):
        bundle("bad")
