"""The page: a fixed set of files from the package, read once. No request names a path on disk."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI, Response

FOLDER = Path(__file__).with_name("page")

# Not from `mimetypes`, which on some machines calls JavaScript plain text.
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; form-action 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
}


def add_page(app: FastAPI) -> None:
    for file in sorted(FOLDER.rglob("*")):
        if file.suffix in MEDIA_TYPES:
            name = file.relative_to(FOLDER).as_posix()
            path = "/" if name == "index.html" else f"/page/{name}"
            send = _sender(file.read_bytes(), MEDIA_TYPES[file.suffix])
            app.add_api_route(path, send, methods=["GET", "HEAD"], include_in_schema=False)


def _sender(content: bytes, media_type: str) -> Callable[[], Awaitable[Response]]:
    async def send() -> Response:
        return Response(content, headers=HEADERS, media_type=media_type)

    return send
