"""A program that follows a release's user docs keeps working. documented-COMMIT.json lists their names."""

import json
import re
from pathlib import Path

import pytest

from tests.released.surface import COMMANDS, DOCUMENTED, MODULES, describe, flags

RELEASES = {
    path.stem.removeprefix("documented-"): json.loads(path.read_text(encoding="utf-8"))
    for path in sorted(Path(__file__).parent.glob("documented-*.json"))
}


def accepts_every_call(now, then):
    """Positions are unchanged, and anything new is optional. CHANGELOG.md lists the changed defaults."""
    now, then = ([re.sub("=.*", "=", parameter) for parameter in one] for one in (now, then))

    def positional(parameters):
        return [p for p in parameters if not p.startswith("*")]

    return (
        positional(now)[: len(positional(then))] == positional(then)
        and set(then) <= set(now)
        and all("=" in p or p in ("*", "**") for p in set(now) - set(then))
    )


def test_the_comparison_notices_a_break():
    then = ["a", "b=1", "*, c=2"]
    assert accepts_every_call(["a", "b=1", "d=0", "*, c=2", "*, e=3"], then)
    for now in (["b=1", "a", "*, c=2"], ["a", "b", "*, c=2"], ["a", "b=1"], [*then, "*, needed"]):
        assert not accepts_every_call(now, then)


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("module", [*MODULES, *DOCUMENTED])
def test_released_names_and_parameters_remain(module, release):
    if module.endswith(".nn"):
        pytest.importorskip("torch", reason="PyTorch is absent: run make train-extra")
    now, then = describe(module), RELEASES[release][module]
    assert sorted(then.keys() - now.keys()) == []
    assert [name for name in then if then[name] and not accepts_every_call(now[name], then[name])] == []


@pytest.mark.parametrize(
    ("command", "release"),
    [
        (command, release)
        for release in RELEASES
        for command in COMMANDS
        if f"trajlift {command}" in RELEASES[release]
    ],
)
def test_released_flags_remain(command, release):
    now, then = flags(command), RELEASES[release][f"trajlift {command}"]
    for flag, (_, choices, required) in then.items():
        assert set(choices or ()) <= set(now[flag][1] or choices or ()), flag
        assert required or not now[flag][2], flag
    assert [flag for flag in now.keys() - then.keys() if now[flag][2]] == []
