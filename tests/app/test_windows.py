"""What Windows does differently, simulated on any system."""

import asyncio
import errno
import ntpath
import os
import sys
from unittest import mock

import pytest
import trajlift_app as ta
from trajlift_app import commands

import trajlift_core as tl
from tests.driver import NO_CHROMIUM


class LoopWithoutSubprocesses(asyncio.SelectorEventLoop):
    async def _make_subprocess_transport(self, *args, **kwargs):
        raise NotImplementedError


class SelectorPolicy(asyncio.DefaultEventLoopPolicy):
    _loop_factory = LoopWithoutSubprocesses


@pytest.mark.browser
def test_a_picture_is_saved_under_a_notebooks_selector_policy(monkeypatch, tmp_path):
    monkeypatch.setattr(asyncio, "WindowsSelectorEventLoopPolicy", SelectorPolicy, raising=False)
    monkeypatch.setattr(
        asyncio, "WindowsProactorEventLoopPolicy", asyncio.DefaultEventLoopPolicy, raising=False
    )
    figure, usual = ta.Figure(4), asyncio.get_event_loop_policy()
    asyncio.set_event_loop_policy(policy := SelectorPolicy())
    try:
        figure.save(tmp_path / "figure.svg")
        assert asyncio.get_event_loop_policy() is policy
    except tl.InputError as error:
        if "need Chrome" not in str(error):
            raise
        pytest.skip(NO_CHROMIUM)
    finally:
        asyncio.set_event_loop_policy(usual)
    assert "<svg" in (tmp_path / "figure.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(("file_name", "status"), [(None, 141), ("what?.csv", 2)])
def test_a_closed_stdout_is_quiet_but_a_bad_file_name_is_not(file_name, status, monkeypatch, capsys):
    error = OSError(errno.EINVAL, "Invalid argument", file_name)
    monkeypatch.setattr(commands, "_ON_WINDOWS", True)
    monkeypatch.setattr("trajlift_app.commands.export.run", mock.Mock(side_effect=error))
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as pipe, mock.patch.object(sys, "stdout", pipe):
        assert commands.main(["export", "-o", "unused.html"]) == status
    assert bool(capsys.readouterr().err) == bool(file_name)


def test_recall_files_may_be_on_two_drives(monkeypatch, tmp_path):
    paths = [tmp_path / "first.csv", tmp_path / "second.csv"]
    for path in paths:
        path.write_text("word\ndesk\nlamp\n")
    on_windows = ntpath.commonpath
    monkeypatch.setattr(os.path, "commonpath", lambda folders: on_windows(["C:\\study", "D:\\study"]))
    assert [recall.words for recall in tl.read_recalls(paths, tl.hkllt())] == [("desk", "lamp")] * 2
