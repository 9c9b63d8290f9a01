"""Connects a visitor to a Panel session.

The session's document holds just two strings, the latest request and its reply. The figures are
documents of their own in the browser, so a session costs the server next to nothing.
"""

import asyncio
import contextlib
from urllib.parse import urlencode

import bokeh
import jinja2
import panel as pn
from bokeh.document import Document
from bokeh.models import PlainText

from . import wire
from .figures import EXPLAINER
from .visitor import Visitor

_CONNECT = "<!-- connect -->"
# The page is finished HTML by now. It goes in as values, so no user's text is ever read as a template.
_TEMPLATE = jinja2.Template(
    "{{ head }}{% for doc in docs %}{% for root in doc.roots %}"
    '<div id="{{ root.elementid }}" hidden></div>{% endfor %}{% endfor %}{{ plot_script }}{{ foot }}'
)


def open_session() -> None:
    """Serve the page in the current Panel session."""
    document: Document = pn.state.curdoc
    pairs = [(key, values[-1].decode(errors="replace")) for key, values in pn.state.session_args.items()]
    visitor = Visitor(urlencode(pairs))
    request, reply = PlainText("", name="trajlift-request"), PlainText("", name="trajlift-reply")

    def on_request(attr: str, old: str, new: str) -> None:
        async def respond() -> None:
            # In a thread, so that one visitor's large upload or export does not hold up the others.
            reply.text = await asyncio.to_thread(visitor.answer, new)

        if not old:
            _send_at_once(document)
        if visitor.is_quick(new):
            reply.text = visitor.answer(new)
        else:
            document.add_next_tick_callback(respond)

    request.on_change("text", on_request)
    document.add_root(request)
    document.add_root(reply)
    document.config.update(reconnect_session=False, notify_connection_status=False, notifications=None)
    document.on_session_destroyed(lambda context: visitor.close())

    url = f"{pn.state.rel_path or '.'}/static/js/bokeh.min.js?v={bokeh.__version__}"
    head, _, foot = visitor.document("server", bokeh_url=url, tail=_CONNECT).rpartition(_CONNECT)
    document.template = _TEMPLATE
    document.template_variables.update(head=head, foot=foot)


def _send_at_once(document: Document) -> None:
    """Turn off Nagle's algorithm, which in a drag holds two of a reply's three frames for 40 ms."""
    for connection in getattr(document.session_context.session, "_subscribed_connections", ()):
        with contextlib.suppress(AttributeError):  # Bokeh has no public way to the socket
            connection._socket.set_nodelay(True)


def warm_up() -> None:
    """Draw the default page once, so that the first visitor waits no longer than the rest."""
    visitor = Visitor()
    visitor.document("server", bokeh_url="unused")
    for figure in EXPLAINER:
        if figure.eager and figure.shown(scene := visitor.scene()):
            wire.drawing(figure, scene)
