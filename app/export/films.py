"""A figure as a film, in which one value moves."""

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

_ENCODINGS = {
    # H.264 in yuv420p is what PowerPoint and Keynote play. It needs even sides.
    "mp4": "-vf scale=trunc(iw/2)*2:trunc(ih/2)*2:out_color_matrix=bt709 -c:v libx264 -pix_fmt yuv420p "
    "-crf 18 -preset veryfast -colorspace bt709 -color_primaries bt709 -color_trc bt709 -movflags +faststart",
    "gif": "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none:diff_mode=rectangle",
}


def check(figure: FigureSpec, sweep: str) -> None:
    if sweep not in figure.moved_by:
        known = ", ".join(key for key in SWEEPS if key in figure.moved_by) or "–"
        raise InputError(
            "Figure {number} does not follow {sweep}. Its sweeps are: {known}.",
            number=figure.number,
            sweep=sweep,
            known=known,
        )


def values_of(sweep: str, scene: Scene, count: int | None) -> list[float]:
    """The value of the moving key in each frame, as that key's slider declares them."""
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
    assert output.sweep
    sweep, updates = output.sweep, Updates(figure)
    scenes = [scene.with_value(sweep, value) for value in values_of(sweep, scene, output.frames)]
    changes = [merged(updates.due(one)) for one in scenes]
    axes = _take_axes(changes)
    pixels = output.size(drawn_width(figure))[0]
    # The last frame has the longest pause, so a timeline that fits it fits them all.
    renderer.mount(figure, scene, [*changes[:1], merged(changes), axes], pixels / drawn_width(figure))
    notes = [provenance_text(figure, one, changes[0]) for one in scenes]
    renderer.call("startFilm", notes, pixels)

    def pictures() -> Iterator[bytes]:
        for at, (one, change, note) in enumerate(zip(scenes, changes, notes, strict=True)):
            advance(at / len(scenes))
            yield base64.b64decode(
                renderer.call("frame", renderer.encoded([change]), note, setting_text(sweep, one))
            )

    return _encode(pictures(), output.format)


def _take_axes(changes: Sequence[Frame]) -> Frame:
    """Take the axes' ends out of the frames, and give ends that hold them all."""
    names = [name for name, value in changes[0].items() if not isinstance(value, str) and "ends" in value]
    ends = {
        name: [end for change in changes for end in change.pop(name, {}).get("ends", ())] for name in names
    }
    return {name: {"ends": [min(found), max(found)] if found else []} for name, found in ends.items()}


def _encode(pictures: Iterable[bytes], kind: str) -> bytes:
    from imageio_ffmpeg import get_ffmpeg_exe

    with tempfile.TemporaryDirectory() as folder:
        target, log = Path(folder) / f"film.{kind}", Path(folder) / "log"
        reading = f"-loglevel error -f image2pipe -c:v png -framerate {FILM_RATE} -i -"
        command = [get_ffmpeg_exe(), *reading.split(), *_ENCODINGS[kind].split(), str(target)]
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
