"""The content security policy of served pages and offline files.

The browser then runs only the scripts that the page was made with, and talks to no other host. That is a
second guard, in case a user's text or a link ever gets into the HTML unescaped.
"""

import base64
import hashlib
from collections.abc import Iterable
from functools import lru_cache


def security_policy(inline_scripts: Iterable[str], *, is_served: bool) -> str:
    """The policy of a page that holds these scripts. A served page may also reach its own server."""
    own_server = ["'self'"] if is_served else []
    sources = {
        "default-src": ["'none'"],
        # BokehJS compiles the callbacks of a figure from text.
        "script-src": [*own_server, *map(_hash_source, inline_scripts), "'unsafe-eval'"],
        "style-src": ["'unsafe-inline'"],
        "font-src": ["data:"],
        "img-src": ["data:", "blob:"],
        "connect-src": own_server or ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'none'"],
    }
    return "; ".join(" ".join([name, *allowed]) for name, allowed in sources.items())


@lru_cache(maxsize=8)
def _hash_source(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
