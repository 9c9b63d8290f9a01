"""Adjusts Panel's server: sessions, redirects, stopping, and the host names that it answers to."""

import logging
import os
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Any

import panel as pn
from bokeh.server.auth_provider import AuthProvider
from panel.io.server import AutoloadJsHandler, RootHandler
from tornado.ioloop import PeriodicCallback
from tornado.web import Finish, RequestHandler

from .local_visitors import is_loopback


def give_each_visitor_a_session() -> None:
    """Turn off Panel's reuse of sessions, with a warning if it was on."""
    if pn.config.reuse_sessions:
        pn.config.reuse_sessions = False
        logging.getLogger(__name__).warning(
            "--reuse-sessions is ignored: it would serve one visitor's link to the next."
        )


def keep_query_at_root() -> None:
    """Keep the query when a URL such as "/?figure=4" is redirected to the app.

    Panel drops the query and has no setting to keep it, so its redirect is replaced.
    """

    def redirect(handler: RequestHandler, url: str, *args: Any, **kwargs: Any) -> None:
        query = "" if "?" in url else handler.request.query
        RequestHandler.redirect(handler, f"{url}?{query}" if query else url, *args, **kwargs)

    RootHandler.redirect = redirect


def refuse_embedding_by_script() -> None:
    """Answer 404 to Bokeh's autoload.js, which loads scripts from any host that its URL names.

    The article is a whole page, and so is embedded with an iframe.
    """

    async def refuse(handler: RequestHandler, *args: Any, **kwargs: Any) -> None:
        handler.send_error(404)

    AutoloadJsHandler.get = refuse


def stop_with_parent(server: Any, parent: int) -> None:
    """Make a forked server stop when the process that forked it has gone. Tornado passes no signal on."""

    def look_for_parent() -> None:
        if os.getppid() != parent:
            server.io_loop.stop()

    PeriodicCallback(look_for_parent, callback_time=200).start()


class KnownHosts(AuthProvider):
    """Refuses pages and websockets under a host name that is neither loopback nor listed.

    This prevents DNS rebinding, in which a web site points its own name at 127.0.0.1 so that the browser
    lets it read from this server.
    """

    login_url = "/"  # Bokeh requires a login URL, though nobody is sent there

    def __init__(self, origins: Iterable[str]) -> None:
        self._allowed_patterns = [origin.rsplit(":", 1)[0].lower() for origin in origins]
        super().__init__()

    async def get_user_async(self, handler: RequestHandler) -> str:
        name = handler.request.host_name
        if not (is_loopback(name) or any(fnmatchcase(name, pattern) for pattern in self._allowed_patterns)):
            handler.set_status(403)
            handler.set_header("Content-Type", "text/plain; charset=utf-8")
            raise Finish(
                "This host name is not listed. Add it to trajlift serve with --allow-websocket-origin."
            )
        return "visitor"
