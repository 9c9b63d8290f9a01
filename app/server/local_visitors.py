"""Tells whether a request comes from a browser on this machine. Only those may see served recalls."""

import contextlib
import ipaddress
from urllib.parse import urlsplit

from tornado.httputil import HTTPServerRequest

# A proxy on this machine passes on other people's requests, and marks them with one of these headers.
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip", "Via")
# With these a link chooses its session's id. Whoever wrote the link could then join that session.
_SESSION_ARGUMENTS = ("bokeh-session-id", "bokeh-token")


def is_loopback(name: str) -> bool:
    """Whether a host name or IP address can only mean this machine."""
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(name.strip("[]")).is_loopback
    return f".{name.lower().rstrip('.')}".endswith(".localhost")


def is_local(request: HTTPServerRequest) -> bool:
    """Whether a request came straight from this machine, under a loopback name, and not from a web site."""
    names = [request.remote_ip or "", request.host_name]
    if origin := request.headers.get("Origin"):
        names.append(urlsplit(origin).hostname or "")
    is_relayed = any(name in request.headers for name in _PROXY_HEADERS)
    chooses_session = any(name in request.arguments for name in _SESSION_ARGUMENTS)
    is_embedded_by_script = request.path.endswith("/autoload.js")  # any web site can load that
    return all(map(is_loopback, names)) and not (is_relayed or chooses_session or is_embedded_by_script)
