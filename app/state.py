"""One visitor's settings, and how they are read from and written to a link."""

import math
from collections.abc import Iterable
from typing import Any
from urllib.parse import parse_qsl, urlencode

import param

from trajlift_core import InputError, UnknownWordError
from trajlift_core.messages import Message

from .subject import BUILT_IN, UPLOAD, Subject, built_in
from .text import LANGUAGES, tidy
from .values import choice, number, parse, to_text, whole

LONGEST_PAUSE = 20.0
_NAMED_SCALES = ("micro", "meso", "macro")
# These keys change what others mean, so a link applies them first, in this order.
_FIRST = ("list", "step", "scales", "sequence", "position", "pauses")
_PINNED = ("rho", "tau", "word", "r", "p90", "position", "pauses", "scale", "first_order")
SEQUENCE_KEYS = ("sequence", "position", "pauses", "latency", "pin")
_PRIVATE = ("word", "step", *SEQUENCE_KEYS)
_PRESENTATION = ("lang", "theme", "large", "page", "figure", "list")


def scale_name(index: int) -> str:
    return _NAMED_SCALES[index] if index < len(_NAMED_SCALES) else f"scale{index + 1}"


class State(param.Parameterized):
    """Each parameter is a key of the link. docs/links.md describes them."""

    rho = param.Number(10.0, bounds=(1, None))
    tau = param.Parameter("meso")
    word = param.String()
    r = param.Number(3.0, bounds=(1, 10))
    p90 = param.Number(12.0, bounds=(0.001, 1e6))
    scales = param.Parameter("paper")
    sequence = param.Integer(0, bounds=(0, None))
    position = param.Integer(1, bounds=(1, None))
    pauses = param.Parameter(())
    scale = param.String("meso")
    first_order = param.Boolean(False)
    pin = param.Parameter(None)
    variant = param.Selector(objects=["st-xor", "st-xor-w", "st-xor-wh"])
    probe_scales = param.ListSelector(list(_NAMED_SCALES), objects=list(_NAMED_SCALES))
    noise = param.Number(0.184, bounds=(0, 3))
    shuffle = param.Boolean(False)
    corpus = param.Selector(objects=["invented", "recalls", "text"])
    misfiled = param.Number(0.0, bounds=(0, 1))
    start = param.Selector(objects=["random", "heat"])
    context = param.Integer(2, bounds=(1, 10))
    negatives = param.Integer(5, bounds=(1, 15))
    subsample = param.Boolean(False)
    metric = param.Selector(objects=["cosine", "dot", "euclidean"])
    step = param.Integer(0, bounds=(0, None))
    list = param.Selector(objects=[*BUILT_IN, UPLOAD])
    page = param.Selector(objects=["explainer", "vectors"])
    figure = param.Parameter(())
    lang = param.Selector(objects=[*LANGUAGES])
    theme = param.Selector(objects=["light", "dark"])
    large = param.Boolean(False)

    def __init__(self, upload: Subject | None = None) -> None:
        super().__init__(list=UPLOAD if upload else "hkllt")
        self.upload = upload
        self.reset()

    @property
    def subject(self) -> Subject:
        return self.upload if self.list == UPLOAD and self.upload else built_in(self.list)

    @property
    def scale_names(self) -> tuple[str, ...]:
        counts = {"paper": 3, "levels": self.subject.hierarchy.depth}
        return tuple(map(scale_name, range(counts.get(self.scales) or len(self.scales))))

    def values(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in KEYS}

    def defaults(self) -> dict[str, Any]:
        subject, middle = self.subject, self.scale_names[:2][-1]
        sequence = int(subject.own_recalls is not None and bool(subject.sequences))
        own = {
            "word": subject.first_word,
            "p90": subject.p90,
            "sequence": sequence,
            "corpus": "recalls" if sequence else "invented",
            "tau": middle,
            "scale": middle,
        }
        return _DEFAULTS | own | {"pauses": subject.sequence(sequence)[1]}

    def reset(self) -> None:
        """Go back to the opening values, but keep the list and how the page is presented."""
        self.scales = "paper"
        self.param.update({key: value for key, value in self.defaults().items() if key not in _PRESENTATION})

    def show(self, upload: Subject) -> None:
        self.upload, self.list = upload, UPLOAD
        self.reset()

    def open(self, query: str) -> "Notes":
        """Apply a link's query. Each bad value gets a note, and the others still apply."""
        pairs = dict(parse_qsl(query, keep_blank_values=True))
        ordered = sorted(pairs, key=lambda key: _FIRST.index(key) if key in _FIRST else len(_FIRST))
        return self.update(
            (key, pairs[key]) for key in ordered if not key.startswith(("bokeh-", "utm_", "_"))
        )

    def open_strictly(self, query: str) -> None:
        """Apply a query that a program gave, where a bad value is an error."""
        if notes := self.open(query):
            raise InputError(notes[0])

    def update(self, pairs: Iterable[tuple[str, str]]) -> "Notes":
        notes = []
        for key, text in pairs:
            try:
                self._set(key, text.strip())
            except (InputError, UnknownWordError) as error:
                notes.append(
                    Message(
                        "{key}={text} was not used. {why}", key=key[:40], text=text[:40], why=error.message
                    )
                )
        return notes

    def query(self, *, private: bool = False) -> str:
        """The state as a link's query. Unless ``private``, it says nothing about uploaded data."""
        defaults, texts = self.defaults(), self.texts()
        keys = [k for k in KEYS if k in ("rho", "tau", "word") or getattr(self, k) != defaults[k]]
        edits = self._edits()
        if edits.pop(self.position, None) is not None or self.step:  # a step may have set another pause
            keys.append("latency")
        texts["pauses"] = ",".join(f"{position}:{tidy(pause)}" for position, pause in edits.items())
        hidden = _PRIVATE if self.list == UPLOAD and not private else ()
        return urlencode([(key, texts[key]) for key in keys if texts[key] and key not in hidden], safe=",:")

    def texts(self) -> dict[str, str]:
        """Each value as the text that a control or a link holds."""
        texts = {key: to_text(value) for key, value in self.values().items() if key not in ("pauses", "pin")}
        pin = "" if self.pin is None else self._pin_query()
        return texts | {"latency": to_text(self.pauses[self.position - 1]), "pin": pin}

    def _edits(self) -> dict[int, float]:
        pairs = enumerate(zip(self.pauses, self.subject.sequence(self.sequence)[1], strict=True), 1)
        return {at: now for at, (now, was) in pairs if now != was and not math.isnan(now)}

    def _twin(self) -> "State":
        """The default state for the same list, scales and sequence."""
        twin = State(self.upload)
        twin.list = self.list
        twin.reset()
        twin.update([("scales", to_text(self.scales)), ("sequence", str(self.sequence))])
        return twin

    def _pin_query(self) -> str:
        twin = self._twin()
        twin.param.update(self.pin)
        pairs = parse_qsl(twin.query(private=True))
        return urlencode([pair for pair in pairs if pair[0] in (*_PINNED, "latency")], safe=",:")

    def _set(self, key: str, text: str) -> None:
        if key == "latency":
            self._set_pauses({self.position: number(text, 0, LONGEST_PAUSE)})
        elif key == "reset":
            self.reset()
        elif key not in KEYS:
            raise InputError("There is no such setting.")
        elif setter := getattr(self, f"_set_{key}_from", None):
            setter(text)
        else:
            setattr(self, key, parse(State.param[key], text))

    def _set_rho_from(self, text: str) -> None:
        self.rho = number(text, 1, self.subject.rho_max)

    def _set_tau_from(self, text: str) -> None:
        self.tau = text if text in self.scale_names else number(text, 0, self.subject.tau_max)

    def _set_word_from(self, text: str) -> None:
        self.word = self.subject.hierarchy.words[self.subject.hierarchy.index(text[:200])]

    def _set_scale_from(self, text: str) -> None:
        self.scale = choice(text, self.scale_names)

    def _set_scales_from(self, text: str) -> None:
        if text[:1].isdigit():
            self.scales = tuple(number(part, 1e-6, 1e100) for part in text.split(",", 11))
        else:
            self.scales = choice(text, ("paper", "levels"))
        names = self.scale_names
        self.tau = self.tau if self.tau in names or not isinstance(self.tau, str) else names[-1]
        self.scale, self.pin = self.scale if self.scale in names else names[-1], None

    def _set_sequence_from(self, text: str) -> None:
        self.sequence = 0 if text == "0" else self.subject.find_sequence(text)
        self.position, self.pauses, self.pin = 1, self.subject.sequence(self.sequence)[1], None

    def _set_position_from(self, text: str) -> None:
        self.position = whole(text, 1, len(self.pauses))

    def _set_pauses_from(self, text: str) -> None:
        parts = [part.partition(":") for part in text.split(",") if part]
        self._set_pauses({whole(k, 1, len(self.pauses)): number(v, 0, LONGEST_PAUSE) for k, _, v in parts})

    def _set_pauses(self, edits: dict[int, float]) -> None:
        self.pauses = tuple(edits.get(at, pause) for at, pause in enumerate(self.pauses, 1))

    def _set_pin_from(self, text: str) -> None:
        pinned = self
        if text not in ("", "now"):
            pinned = self._twin()
            wanted = [pair for pair in parse_qsl(text) if pair[0] in (*_PINNED, "latency")]
            pinned.open_strictly(urlencode(wanted))
            if not wanted:
                raise InputError("It holds no settings.")
        self.pin = {key: getattr(pinned, key) for key in _PINNED} if text else None

    def _set_list_from(self, text: str) -> None:
        if text == UPLOAD and not self.upload:
            raise InputError(
                "This link was made from uploaded data, which links never hold. Load the files again."
            )
        self.list = choice(text, (*BUILT_IN, UPLOAD))
        self.reset()

    def _set_step_from(self, text: str) -> None:
        from .lesson import TOUR

        step = whole(text, 0, len(TOUR))
        if step:
            self.update([("list", "hkllt"), ("page", "explainer"), *parse_qsl(TOUR[step - 1].query)])
        self.step = step

    def _set_figure_from(self, text: str) -> None:
        from .figures import NUMBERS

        self.figure = tuple(dict.fromkeys(whole(part, 1, max(NUMBERS)) for part in text.split(",") if text))


KEYS = tuple(key for key in State.param if key != "name")
_DEFAULTS = {key: State.param[key].default for key in KEYS}
Notes = list[Message]
