"""The messages between a page and its session. They travel as JSON.

assets/js/protocol.js declares the same messages for the browser, and a test holds the two to the same fields.
Figures are named by their numbers, which JSON turns into text where they are the keys of an object.
"""

from typing import Any, TypedDict

Values = dict[str, str]  # by key, a value as a link writes it
Versions = dict[str, str]  # by part, as app/drawing/updates.py explains
EncodedFrame = dict[str, Any]  # a frame whose numbers are base64 of float64 bytes
Action = dict[str, Any]  # "name" says whose it is, as in "cards.recalls_form". The rest are a form's fields.


class Update(TypedDict):
    """Some parts of one figure."""

    frames: list[EncodedFrame]
    versions: Versions


class AheadRequest(TypedDict):
    """Frames that the page expects to need soon. Asking for them does not change the state."""

    key: str
    values: list[str]  # the likeliest first. The reply may stop short of the last.
    figures: list[int]
    milliseconds: float  # about how long the server should spend on them
    optional: bool  # whether a busy server may leave them all out


class Moment(TypedDict):
    """One moment of a glide between two steps of a talk. app/drawing/glides.py explains the fields."""

    shown: Values
    frames: dict[int, list[EncodedFrame]]


class Request(TypedDict, total=False):
    set: list[tuple[str, str]]  # keys with their texts, in order, and the commands of `link.apply`
    action: (
        Action  # a button or a form. An upload goes first as "piece" actions, and is then named by its id.
    )
    mount: list[int]  # figures whose empty drawings are needed
    want: list[int]  # figures whose frames are needed
    have: dict[str, Versions]  # what those figures show now. A part that is not named is sent.
    playing: (
        Values  # where the looping players are. Frames use these values, but the state does not take them.
    )
    ahead: AheadRequest
    stop: bool  # sent alone, and out of turn. It stops the job that the unanswered request is waiting for.


class Note(TypedDict):
    """A message in the corner of the page."""

    text: str
    key: str | None  # the key that it is about. The note goes when that key is next set.


class FilePiece(TypedDict):
    """A piece of a file to save."""

    name: str
    data: str  # base64
    start: int  # its place in the file, in bytes
    more: bool


class RootAttributes(TypedDict):
    title: str
    lang: str
    classes: str


class Held(TypedDict, total=False):
    """What a new session needs, beside the link, to carry on. The page only stores the first three fields."""

    data: Any  # how the hierarchy and the recalls are read, with each file named by its id
    vectors: Any  # the same for the page "Seeded or learned?"
    lists: Any  # the settings of the lists that are not on show
    recordings: dict[str, list[str]]
    draft: str  # the visitor's talk, as Markdown
    before_talk: list[str]  # while a talk is on show, the page and the settings to which it returns
    uploads: list[str]  # the ids of the files that the page must send first
    spare: list[str]  # the ids of files that an Undo may bring back
    actions: list[Action]  # downloads under way, which the page asks for again


class Unready(TypedDict):
    """Why a figure has no frames yet."""

    text: str
    progress: float
    ask_after: int  # milliseconds. It is 0 if the figure's work has failed or was stopped.


class Reply(TypedDict, total=False):
    took: float  # the server's own milliseconds
    busy: bool  # other visitors are waiting, so the page should ask for no optional frames ahead for a while
    failed: bool  # the request raised an exception, which is in the log. Any load that it made is undone.
    notes: list[Note]
    values: Values  # the whole state
    shown: Values  # the keys that are shown otherwise than a link writes them
    query: str  # the link to this state
    private_query: str  # the link, with the keys about an upload or a recording that a link leaves out
    poll_after: int  # work is going on, so the page should ask again in this many milliseconds
    page: str  # a whole new body, after a change of data, language, theme or the like
    root: RootAttributes  # comes with a new body
    html: dict[str, str]  # new contents for elements, by id
    text: dict[str, str]  # the same, as plain text
    stops: Values  # new stops for sliders, by key
    drawings: dict[int, str]  # Bokeh documents whose data sources are empty
    frames: dict[int, list[EncodedFrame] | None]  # the outdated parts, or None for a figure that is not ready
    unready: dict[int, Unready]
    versions: dict[int, Versions]  # the versions of those parts
    ahead: list[dict[int, Update]]  # for each value that was asked for, each figure's moving parts
    glides: dict[int, list[Moment]]  # from the step on show to each of its neighbours, by their numbers
    copy: str  # text for the clipboard
    file: FilePiece
    held: Held  # sent when it changes
    state_changed: bool  # sent alone and unasked, when Python has changed it. The page then asks how.
    # Sent alone, each second while a request is unanswered. It is the progress of its job, if it has one.
    alive: float | None
