"""The encoded frames of a list that visitors share. A class asks for the same ones again and again."""

import contextlib
import threading
from collections.abc import Hashable, Sequence

import cachetools

from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Part
from ..pages.figure_encoding import encode
from ..state import UPLOAD, State
from .protocol import EncodedFrame

_MOST_BYTES = 32 * 2**20  # for each list
_BYTES_PER_ITEM = 100  # about what Python needs for a text or a column, beyond its letters


def _size(frame: EncodedFrame) -> int:
    columns = [
        column
        for value in frame.values()
        for column in ([value] if isinstance(value, str) else value.values())
    ]
    return (
        sum(
            len(column) * (1 if isinstance(column, str) else _BYTES_PER_ITEM) + _BYTES_PER_ITEM
            for column in columns
        )
        + _BYTES_PER_ITEM
    )


class FrameCache:
    """For one page. It keeps nothing of a visitor's own data, edits or training."""

    def __init__(self, scene: Scene) -> None:
        dataset = scene.dataset
        is_shared = (
            dataset is dataset.origin and (dataset.key != UPLOAD or dataset.served) and not scene.vectors
        )
        self._shared = dataset.cached(FrameCache, None, _SharedFrames) if is_shared else None
        # All that a part may read beyond the keys that it follows.
        self._page = tuple(scene[key] for key in (*State.names_rebuilding("page", "figures"), "window"))

    def frame(self, figure: FigureSpec, part: Part, version: str, scene: Scene) -> EncodedFrame:
        key = self._key(figure, part, version)
        return self._get(key) or self._put(key, encode(part.compute(scene)))

    def frames_at(
        self,
        figure: FigureSpec,
        part: Part,
        versions: Sequence[str],
        scene: Scene,
        key: str,
        values: Sequence[float],
    ) -> list[EncodedFrame]:
        """As `Part.frames_at`. ``versions`` has the part's version at each value."""
        keys = [self._key(figure, part, version) for version in versions]
        frames = [self._get(one) or {} for one in keys]
        if lacking := [at for at, frame in enumerate(frames) if not frame]:
            for at, frame in zip(
                lacking, part.frames_at(scene, key, [values[at] for at in lacking]), strict=True
            ):
                frames[at] = self._put(keys[at], encode(frame))
        return frames

    def _key(self, figure: FigureSpec, part: Part, version: str) -> Hashable:
        """A figure's ghosts are made anew each time, and so have no key."""
        return None if "pin" in part.follows else (self._page, figure.name, part.compute, version)

    def _get(self, key: Hashable) -> EncodedFrame | None:
        if not (self._shared and key):
            return None
        with self._shared.lock:
            return self._shared.frames.get(key)

    def _put(self, key: Hashable, frame: EncodedFrame) -> EncodedFrame:
        if self._shared and key:
            with self._shared.lock, contextlib.suppress(ValueError):  # a frame that is too large to keep
                self._shared.frames[key] = frame
        return frame


class _SharedFrames:
    def __init__(self) -> None:
        self.frames: cachetools.LRUCache[Hashable, EncodedFrame] = cachetools.LRUCache(_MOST_BYTES, _size)
        self.lock = threading.Lock()
