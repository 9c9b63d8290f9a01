"""Exports a figure as a film. One setting, the *sweep*, changes from frame to frame."""

import base64
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from trajlift_core import InputError

from ..drawing.provenance import setting_text
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, merged
from ..drawing.updates import Updates
from ..pages.figure_encoding import encode
from ..state import State
from .content import Metadata, Panel
from .headless import HeadlessRenderer
from .output import SWEEPS
from .page_size import PageSize
from .stills import Warn

FILM_RATE = 15  # frames a second
_USUAL_FRAMES = 90
_MOST_PLAYED_FRAMES = 900
# For each format, the options of each run of ffmpeg. Every run reads all the frames, one at a time.
_FFMPEG_RUNS = {
    # H.264 in yuv420p is what PowerPoint and Keynote play. ffmpeg takes the colour tags from the frames, so a
    # filter sets them.
    "mp4": [
        "-vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
        "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709 "
        "-c:v libx264 -crf 18 -preset veryfast -movflags +faststart film.mp4"
    ],
    # In a single run, ffmpeg would hold every frame until the palette is known.
    "gif": [
        "-vf palettegen palette.png",
        "-i palette.png -lavfi paletteuse=dither=none:diff_mode=rectangle film.gif",
    ],
}
_GIF_LOOP_BLOCK = b"NETSCAPE2.0\x03\x01\0\0\0"
_LONGEST_GIF_BLOCK = 255  # bytes


def check(figure: FigureSpec, sweep: str) -> None:
    """Raise `InputError` if the figure does not change with the setting ``sweep``."""
    if sweep not in figure.moved_by:
        known = ", ".join(key for key in SWEEPS if key in figure.moved_by) or "–"
        raise InputError(
            "Figure {number} does not follow {sweep}. Its sweeps are: {known}.",
            number=figure.number,
            sweep=sweep,
            known=known,
        )


def values_of(sweep: str, scene: Scene, count: int | None) -> list[float]:
    """The value of the setting ``sweep`` in each frame, as if its slider were moved at an even speed."""
    slider = State.declared()[sweep].declaration.slider
    assert slider
    stops = np.array(slider.stops(scene), float)
    if slider.play and slider.play.speed:  # its values are seconds, and by default they pass as on the page
        count = count or int(np.clip(stops[-1] / slider.play.speed * FILM_RATE, 2, _MOST_PLAYED_FRAMES))
        return np.linspace(0, stops[-1], count).round(2).clip(max=stops[-1]).tolist()
    places = np.arange(len(stops))
    first, last = np.interp(slider.film_ends(scene), stops, places) if slider.film_ends else places[[0, -1]]
    values = np.interp(np.linspace(first, last, count or _USUAL_FRAMES), places, stops)
    return [float(f"{value:.3g}") for value in values]


def film(
    renderer: HeadlessRenderer,
    figure: FigureSpec,
    scene: Scene,
    size: PageSize,
    name: str,
    warn: Warn,
    advance: Callable[[float], None],
) -> bytes:
    """The bytes of the GIF or MP4 file.

    ``name`` is what warnings and errors call it. ``advance`` is told the share of frames that are done.
    """
    output = size.output
    assert output.sweep
    sweep = output.sweep
    updates = Updates(figure)
    scenes = [scene.with_value(sweep, value) for value in values_of(sweep, scene, output.frames)]
    changes = [merged(updates.due(frame_scene)) for frame_scene in scenes]
    axes = _take_axes(changes)
    texts = [
        {"note": Panel(figure, one, changes[:1]).note(output), "movingValue": setting_text(sweep, one)}
        for one in scenes
    ]
    # The last frame has the longest pause, so a timeline that fits it fits them all.
    panel = Panel(figure, scene, [changes[0], merged(changes), axes])
    longest = max(texts, key=lambda text: len(text["note"]))
    width, _ = renderer.lay_out(scene, [panel.content(output) | longest], size.request())
    if warning := size.check_fit(width, name):
        warn(warning)

    def pictures() -> Iterator[bytes]:
        for index, (change, text) in enumerate(zip(changes, texts, strict=True)):
            advance(index / len(scenes))
            yield base64.b64decode(renderer.call("frame", [encode(change)], text, size.pixels))

    return _encode(pictures(), output.format, Metadata.of([Panel(figure, scenes[0], changes[:1])], output))


def _take_axes(changes: Sequence[Frame]) -> Frame:
    """Remove each frame's own axis ranges, and return ranges that fit all frames, so the axes stay still."""
    names = [name for name, value in changes[0].items() if not isinstance(value, str) and "ends" in value]
    ends = {
        name: [end for change in changes for end in change.pop(name, {}).get("ends", ())] for name in names
    }
    return {name: {"ends": [min(found), max(found)] if found else []} for name, found in ends.items()}


def _encode(pictures: Iterable[bytes], kind: str, metadata: Metadata) -> bytes:
    """Make a film of PNG pictures. ``kind`` is "gif" or "mp4"."""
    from imageio_ffmpeg import get_ffmpeg_exe

    frames = f"-nostdin -loglevel error -f image2pipe -c:v png -framerate {FILM_RATE} -i frames".split()
    tags = ["-metadata", f"title={metadata.title}", "-metadata", f"comment={metadata.settings}"]
    tags = [tag.replace("\0", "") for tag in tags]  # a word may hold this, but a command line cannot
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "frames").open("wb") as stream:
            stream.writelines(pictures)
        for *options, target in map(str.split, _FFMPEG_RUNS[kind]):
            command = [get_ffmpeg_exe(), *frames, *options, *tags, target]
            run = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
            if run.returncode:
                raise InputError("ffmpeg could not write the film: {why}", why=run.stderr)
        written = Path(folder, target).read_bytes()
    return _with_gif_comment(written, f"{metadata.title} · {metadata.settings}") if kind == "gif" else written


def _with_gif_comment(gif: bytes, comment: str) -> bytes:
    """ffmpeg writes no metadata in a GIF, so a comment block is put after the block that makes it loop."""
    text = comment.encode()
    pieces = (text[at : at + _LONGEST_GIF_BLOCK] for at in range(0, len(text), _LONGEST_GIF_BLOCK))
    block = b"\x21\xfe" + b"".join(bytes([len(piece)]) + piece for piece in pieces) + b"\0"
    return gif.replace(_GIF_LOOP_BLOCK, _GIF_LOOP_BLOCK + block, 1)
