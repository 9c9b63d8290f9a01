"""All that the server holds for one visitor, and how their browser can bring it back to a new session."""

from collections.abc import Iterator
from typing import Any

from trajlift_core.common.messages import Message

from ..jobs.waiting import Waiting
from ..pages.download_jobs import DownloadJobs
from ..pages.talk_draft import TalkDraft
from ..pages.vectors.actions import VectorPage
from ..state import BUILT_IN, State, link
from ..uploads.cards import Cards
from ..uploads.corrections import Corrections
from ..uploads.drop_zone import DropZone
from ..uploads.inbox import Inbox, upload_id
from ..uploads.loader import DataLoader
from .protocol import Held


class SessionData:
    def __init__(self, state: State, waiting: Waiting) -> None:
        self.state, self.inbox, self.downloads = state, Inbox(), DownloadJobs()
        self.waiting = waiting
        self.loader = DataLoader(state)
        self.drop_zone = DropZone(self.loader, self.inbox)
        self.cards = Cards(self.loader, self.inbox)
        self.corrections = Corrections(self.loader)
        self.vector_page = VectorPage(self.inbox)
        self.draft = TalkDraft(state, self.inbox)
        self.trainer = self.vector_page.trainer

    def held(self) -> Held:
        """What `restore` takes, beside the link. It names files by id, and the browser keeps those files."""
        data, vectors = self.loader.sources.as_json(), self.vector_page.as_json()
        changes = self.loader.undo_list.changes
        spare = [id for change in changes for id in _upload_ids(change.sources.as_json())]
        spare += [upload_id(file.id) for file in self.drop_zone.files_to_sort_again]
        if undo_step := self.vector_page.files.undo_step:
            spare += [file.id for file in undo_step.files.values()]
        return {
            "data": data,
            "vectors": vectors,
            "lists": self.state.history.lists_as_json(),
            "recordings": {words: [*texts] for words, texts in self.state.history.recordings.items()},
            "draft": self.draft.markdown,
            "before_talk": [*self.state.history.before_talk] if self.state.step else [],
            "uploads": sorted({*_upload_ids(data), *_upload_ids(vectors)}),
            "spare": spare,
            "actions": [dict(action) for action in self.downloads.actions.values()],
        }

    def restore(self, held: Held, query: str) -> list[Message]:
        """Carry on from an earlier session. Any part of ``held`` may be absent."""
        take_file = self.inbox.file_taker()
        if data := held.get("data"):
            self.loader.restore(data, take_file)
        if vectors := held.get("vectors"):
            self.vector_page.restore(vectors, take_file)
        self.state.history.restore_recordings(held.get("recordings", {}))
        if draft := held.get("draft"):
            self.draft.restore(draft)
        # A link leaves the default list out, but restoring the files has put another list on show.
        notes = link.open_query(self.state, f"list={BUILT_IN[0]}&{query}")
        self.state.history.restore_lists(held.get("lists", {}))
        if before := held.get("before_talk"):
            self.state.history.before_talk = before[0], before[1]
        return notes

    def close(self) -> None:
        self.waiting.close()
        self.vector_page.close()
        self.loader.close()
        self.drop_zone.close()
        for name in [*self.downloads.jobs]:
            self.downloads.stop(name)


def _upload_ids(saved: Any) -> Iterator[str]:
    """For every file that is named anywhere in some JSON, the id of its upload."""
    if isinstance(saved, dict):
        for key, value in saved.items():
            yield from [upload_id(value)] if key == "upload" else _upload_ids(value)
    elif isinstance(saved, list | tuple):
        for item in saved:
            yield from _upload_ids(item)
