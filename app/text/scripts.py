"""Joins the ES modules of assets/js into one script, with no Node and no network.

A page could load the modules one by one, but an offline file and a Bokeh callback must each hold all their
code. Each module keeps a scope of its own. The modules use only two forms, and import in no cycle:

    import { first, second } from "./relative.js";
    export function name / async function name / class Name / const name
"""

import json
import posixpath
import re
from functools import cache

from .assets import read

_IMPORT = re.compile(r'^import (\{[\w\s,]*\}) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async function|function|class|const) (\w+))", re.MULTILINE)
_OTHER_FORM = re.compile(r"^(import|export)\b.*", re.MULTILINE)
_COMMENT_LINES = re.compile(r"^ *(//[^\n]*|/\*\*(?:(?!\*/).)*\*/)\n", re.MULTILINE | re.DOTALL)


@cache
def bundle(entry: str) -> str:
    """A JavaScript expression whose value holds the exports of a module in assets/js/entries."""
    modules: dict[str, str] = {}
    _add_module(path := f"entries/{entry}.js", modules)
    body = "".join(modules.values())
    return (
        f'(() => {{\n"use strict";\nconst modules = {{}};\n{body}return modules[{json.dumps(path)}];\n}})()'
    )


def _add_module(path: str, modules: dict[str, str]) -> None:
    """Add a module's code after that of the modules that it imports."""
    if path in modules:
        return

    def replace_import(match: re.Match[str]) -> str:
        imported = posixpath.normpath(posixpath.join(posixpath.dirname(path), match[2]))
        _add_module(imported, modules)
        return f"const {match[1]} = modules[{json.dumps(imported)}];"

    code = _IMPORT.sub(replace_import, _COMMENT_LINES.sub("", read(f"js/{path}")))
    exports = ", ".join(_EXPORT.findall(code))
    code = _EXPORT.sub("", code)
    if other := _OTHER_FORM.search(code):
        raise SyntaxError(f"{path} has a form that cannot be bundled: {other[0]}")
    modules[path] = f"modules[{json.dumps(path)}] = (() => {{\n{code}return {{ {exports} }};\n}})();\n"
