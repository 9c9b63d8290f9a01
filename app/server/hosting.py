"""What the article asks of the server that it runs in."""

import contextlib
import ipaddress
import logging
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Any

import panel as pn
from bokeh.server.auth_provider import AuthProvider
from panel.io.server import RootHandler
from tornado.web import Finish, RequestHandler


def give_each_visitor_a_session() -> None:
    if pn.config.reuse_sessions:
        pn.config.reuse_sessions = False
        logging.getLogger(__name__).warning(
            "--reuse-sessions is ignored: it would serve one visitor's link to the next."
        )


def keep_query_at_root() -> None:
    """Panel sends "/?figure=4" on to the app without its query, and has no setting for that."""

    def redirect(handler: RequestHandler, url: str, *args: Any, **kwargs: Any) -> None:
        query = "" if "?" in url else handler.request.query
        RequestHandler.redirect(handler, f"{url}?{query}" if query else url, *args, **kwargs)

    RootHandler.redirect = redirect


def is_loopback(name: str) -> bool:
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(name.strip("[]")).is_loopback
    return f".{name.lower().rstrip('.')}".endswith(".localhost")


class KnownHosts(AuthProvider):
    """Refuses pages and websockets under a host name that is neither loopback nor listed.

    Otherwise any web site could point a name of its own at 127.0.0.1, and so read this server as its own.
    """

    login_url = "/"  # Bokeh wants one, though nobody is sent there

    def __init__(self, origins: Iterable[str]) -> None:
        self._names = [origin.rsplit(":", 1)[0].lower() for origin in origins]
        super().__init__()

    async def get_user_async(self, handler: RequestHandler) -> str:
        name = handler.request.host_name
        if not (is_loopback(name) or any(fnmatchcase(name, pattern) for pattern in self._names)):
            handler.set_status(403)
            handler.set_header("Content-Type", "text/plain; charset=utf-8")
            raise Finish(
                "This host name is not listed. Add it to trajlift serve with --allow-websocket-origin."
            )
        return "visitor"
