"""The buttons and forms of the page "Seeded or learned?"."""

import io
from collections.abc import Callable, Mapping
from typing import Any

import trajlift_core as tl

from ...state import State
from ...uploads.inbox import File, Inbox
from ...uploads.outcome import Outcome
from .own_files import VectorFiles
from .queries import Analogy, VectorQueries
from .trainer import VectorTrainer
from .training import UNTRAINED_METHODS


class VectorPage:
    """Joins one visitor's trainer, files and queries, and passes each action to the one that it is for."""

    def __init__(self, inbox: Inbox) -> None:
        self.trainer = VectorTrainer()
        self.files = VectorFiles(self.trainer)
        self.queries = VectorQueries(self.trainer, self.files.table_for)
        self.analogy: Analogy | None = None
        self._inbox = inbox

    def train_for(self, state: State) -> None:
        self.trainer.pasted = self.files.in_use.get("text")
        started_over = self.trainer.train_for(state)
        if started_over:
            self.files.read_again(state.hierarchy)
            analogy = self.analogy
            if analogy and not {analogy.a, analogy.b, analogy.c} <= set(state.hierarchy.words):
                self.analogy = None

    def act(self, name: str, form: Mapping[str, Any], state: State) -> Outcome | None:
        match name:
            case "stop" if self.trainer.busy:
                self.trainer.stop()
            case "train":
                self.trainer.forget_settings()
            case "text":
                self.files.use_text(self._inbox.take(form["upload"]), state)
            case "text_file" | "vectors":
                use = self.files.use_vectors if name == "vectors" else self.files.use_text
                try:
                    use(self._inbox.take(form["upload"]), state)
                except tl.InputError as error:
                    self.files.set_error(error.message)
            case "undo":
                self.files.undo(state)
            case "analogy":
                a, b, c = (form[field].strip() for field in ("a", "b", "c"))
                self.analogy = Analogy(a, b, c, normalize="normalize" in form)
            case "download":
                return self._download(form["value"])
        return None

    def as_json(self) -> dict[str, Any]:
        """What `restore` needs in a new session. Files are named by their ids."""
        files = {name: {"upload": file.id} for name, file in self.files.in_use.items()}
        return {"files": files, "analogy": self.analogy}

    def restore(self, saved: Mapping[str, Any], take_file: Callable[[str], File]) -> None:
        self.files.in_use = {name: take_file(file["upload"]) for name, file in saved["files"].items()}
        self.analogy = Analogy(*saved["analogy"]) if saved["analogy"] else None
        self.trainer.forget_settings()

    def close(self) -> None:
        self.trainer.stop()
        self.trainer.pasted = None
        self.trainer.forget_settings()  # they include the pasted text
        self.files.close()

    def _download(self, method: str) -> Outcome:
        table = self.trainer.results().tables.get(method)
        if table is None:
            raise tl.InputError("Those vectors are not trained yet.")
        stream = io.BytesIO()
        tl.vectors.write_word2vec(table, stream)
        name = f"trajlift-{method}"
        if self.trainer.source == "invented" and method not in (*UNTRAINED_METHODS, "uploaded"):
            name += "-invented"  # the format has no place for a note that says so
        return Outcome(file=(f"{name}.vec", stream.getvalue()))
