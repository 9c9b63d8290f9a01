"""A figure as a film, in which one value moves."""

import base64
import errno
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from trajlift_core import InputError
from trajlift_core.defaults import CAP

from ..drawing.controls import REPLAY_SPEED
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, merged
from ..drawing.stamp import setting, stamp_text
from ..drawing.updates import Updates
from ..state.replay import onsets
from .output import SWEEPS, Output
from .studio import Studio, drawn_width

_RATE, _FRAMES, _MOST_REPLAYED = 15, 90, 900
_ENCODINGS = {
    # H.264 in yuv420p is what PowerPoint and Keynote play. It needs even sides.
    "mp4": "-vf scale=trunc(iw/2)*2:trunc(ih/2)*2:out_color_matrix=bt709 -c:v libx264 -pix_fmt yuv420p "
    "-crf 18 -preset veryfast -colorspace bt709 -color_primaries bt709 -color_trc bt709 -movflags +faststart",
    "gif": "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none:diff_mode=rectangle",
}


def check(figure: FigureSpec, sweep: str) -> None:
    followed = {"latency" if key == "pauses" else key for key in figure.follows}
    if sweep not in followed:
        known = ", ".join(key for key in SWEEPS if key in followed) or "–"
        raise InputError(
            "Figure {number} does not follow {sweep}. Its sweeps are: {known}.",
            number=figure.number,
            sweep=sweep,
            known=known,
        )


def values_of(sweep: str, scene: Scene, count: int | None) -> list[float]:
    """τ runs from nearly one-hot to nearly uniform, and the others over their sliders."""
    if sweep == "replay":
        end = onsets(scene.dataset.sequence(scene["sequence"])[1])[-1]
        own = int(np.clip(end / REPLAY_SPEED * _RATE, 2, _MOST_REPLAYED))
        return np.minimum(np.linspace(0, end, count or own).round(2), end).tolist()
    count = count or _FRAMES
    if sweep == "latency":
        return np.linspace(0, CAP, count).round(2).tolist()
    last = min(4 / scene.diffusion.eigenvalues[1], scene.dataset.tau_max)
    low, high = (0.02, last) if sweep == "tau" else (1, scene.dataset.rho_max)
    return [float(f"{value:.3g}") for value in np.geomspace(low, high, count)]


def film(
    studio: Studio, figure: FigureSpec, scene: Scene, output: Output, advance: Callable[[float], None]
) -> bytes:
    assert output.sweep
    sweep, updates = output.sweep, Updates(figure)
    scenes = [_at(scene, sweep, value) for value in values_of(sweep, scene, output.frames)]
    changes = [merged(updates.due(one)) for one in scenes]
    axes = _take_axes(changes)
    pixels = output.size(drawn_width(figure))[0]
    # The last frame has the longest pause, so a timeline that fits it fits them all.
    studio.mount(figure, scene, [*changes[:1], merged(changes), axes], pixels / drawn_width(figure))
    notes = [stamp_text(figure, one, changes[0]) for one in scenes]
    studio.call("startFilm", notes, pixels)

    def pictures() -> Iterator[bytes]:
        for at, (one, change, note) in enumerate(zip(scenes, changes, notes, strict=True)):
            advance(at / len(scenes))
            yield base64.b64decode(studio.call("frame", studio.encoded([change]), note, setting(sweep, one)))

    return _encode(pictures(), output.format)


def _at(scene: Scene, sweep: str, value: float) -> Scene:
    if sweep != "latency":
        return scene.replace(**{sweep: value})
    pauses, at = scene["pauses"], scene["position"] - 1
    return scene.replace(pauses=(*pauses[:at], value, *pauses[at + 1 :]))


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
        reading = f"-loglevel error -f image2pipe -c:v png -framerate {_RATE} -i -"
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
