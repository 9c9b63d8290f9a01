"""The short cuts through Bokeh's internals. docs/development.md says how to time them."""

import contextlib
import os

from bokeh.document import Document


def uses_short_cut(name: str) -> bool:
    """TRAJLIFT_PLAIN lists those that are off."""
    return name not in os.environ.get("TRAJLIFT_PLAIN", "")


def send_at_once(document: Document) -> None:
    """Turn off Nagle's algorithm, which in a drag holds all but a message's first frame for 40 ms."""
    with contextlib.suppress(AttributeError):  # Bokeh has no public way to the socket
        for connection in document.session_context.session._subscribed_connections:
            connection._socket.set_nodelay(True)
