"""Exports a figure as a film. One setting, the *sweep*, changes from frame to frame."""

import base64
import errno
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from trajlift_core import InputError

from ..drawing.provenance import provenance_text, setting_text
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, merged
from ..drawing.updates import Updates
from ..state import State
from ..state.stops import FILM_RATE
from .headless import HeadlessRenderer, drawn_width
from .output import SWEEPS, Output

_FFMPEG_OPTIONS = {
    # H.264 in yuv420p is what PowerPoint and Keynote play. It needs an even width and height.
    "mp4": "-vf scale=trunc(iw/2)*2:trunc(ih/2)*2:out_color_matrix=bt709 -c:v libx264 -pix_fmt yuv420p "
    "-crf 18 -preset veryfast -colorspace bt709 -color_primaries bt709 -color_trc bt709 -movflags +faststart",
    "gif": "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none:diff_mode=rectangle",
}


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
    """The value of the setting ``sweep`` in each frame. The setting's slider declares these values."""
    slider = State.declared()[sweep].declaration.slider
    assert slider and slider.film
    return slider.film(scene, count)


def film(
    renderer: HeadlessRenderer,
    figure: FigureSpec,
    scene: Scene,
    output: Output,
    advance: Callable[[float], None],
) -> bytes:
    """The bytes of the GIF or MP4 file. ``advance`` is called with the share of frames that are done."""
    assert output.sweep
    sweep = output.sweep
    updates = Updates(figure)
    scenes = [scene.with_value(sweep, value) for value in values_of(sweep, scene, output.frames)]
    changes = [merged(updates.due(frame_scene)) for frame_scene in scenes]
    axes = _take_axes(changes)
    pixels = output.size(drawn_width(figure))[0]
    # The last frame has the longest pause, so a timeline that fits it fits them all.
    renderer.mount(figure, scene, [*changes[:1], merged(changes), axes], pixels / drawn_width(figure))
    notes = [provenance_text(figure, frame_scene, changes[0]) for frame_scene in scenes]
    renderer.call("startFilm", notes, pixels)

    def pictures() -> Iterator[bytes]:
        for index, (frame_scene, change, note) in enumerate(zip(scenes, changes, notes, strict=True)):
            advance(index / len(scenes))
            setting = setting_text(sweep, frame_scene)
            yield base64.b64decode(renderer.call("frame", renderer.encoded([change]), note, setting))

    return _encode(pictures(), output.format)


def _take_axes(changes: Sequence[Frame]) -> Frame:
    """Remove each frame's own axis ranges, and return ranges that fit all frames, so the axes stay still."""
    names = [name for name, value in changes[0].items() if not isinstance(value, str) and "ends" in value]
    ends = {
        name: [end for change in changes for end in change.pop(name, {}).get("ends", ())] for name in names
    }
    return {name: {"ends": [min(found), max(found)] if found else []} for name, found in ends.items()}


def _encode(pictures: Iterable[bytes], kind: str) -> bytes:
    """Pipe PNG pictures through ffmpeg, and return the film. ``kind`` is "gif" or "mp4"."""
    from imageio_ffmpeg import get_ffmpeg_exe

    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder) / f"film.{kind}"
        log = Path(folder) / "log"
        input_options = f"-loglevel error -f image2pipe -c:v png -framerate {FILM_RATE} -i -"
        command = [get_ffmpeg_exe(), *input_options.split(), *_FFMPEG_OPTIONS[kind].split(), str(target)]
        with log.open("wb") as errors:
            ffmpeg = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=errors)
        try:
            with ffmpeg:
                assert ffmpeg.stdin
                ffmpeg.stdin.writelines(pictures)
        except OSError as error:
            # If ffmpeg has failed and closed its pipe, its log says why. Windows reports that as EINVAL.
            if error.errno not in (errno.EPIPE, errno.EINVAL) or not ffmpeg.returncode:
                raise
        if ffmpeg.returncode:
            raise InputError("ffmpeg could not write the film: {why}", why=log.read_text(errors="replace"))
        return target.read_bytes()
