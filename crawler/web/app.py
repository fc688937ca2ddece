"""The dashboard's addresses, and the rules that every answer obeys."""

import socket
from collections.abc import Callable
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from crawler.errors import CrawlError, UsageError
from crawler.settings import Settings
from crawler.store.database import Database
from crawler.store.search.index import catch_up
from crawler.web import articles, files, health, icons, pictures
from crawler.web.rendering import render
from crawler.web.visit import Dashboard, View, Visit

HOST = "127.0.0.1"
PORTS = range(8000, 8020)
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-resource-policy": "same-origin",  # other sites may not probe for pictures
    "x-dns-prefetch-control": "off",  # or each link in an article would be looked up
}
_PAGES: dict[str, View] = {
    "/": health.overview,
    "/sources": health.sources,
    "/source": health.source,
    "/report": health.report,
    "/articles": articles.listing,
    "/articles/{id}": articles.article,
    "/articles/{id}/versions/{number:int}": articles.version,
    "/articles/{id}/attachments/{position:int}": articles.attachment,
    "/duplicates": articles.reprints,
    "/duplicates/pictures": pictures.lookalikes,
    "/pictures": pictures.wall,
    "/icons": icons.listing,
    "/icons/{host}": icons.host,
}


def create_app(settings: Settings, database: Database) -> Starlette:
    dashboard = Dashboard(settings, database)
    stored = files.Files(dashboard)
    routes = [
        *(Route(path, _endpoint(dashboard, view)) for path, view in _PAGES.items()),
        Route("/files/{sha256}", stored.original),
        Route("/thumbnails/{size}/{sha256}", stored.thumbnail),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
    ]
    # A foreign Host means that another site has pointed its own name at this machine, to read the archive.
    middleware = [Middleware(_with_headers), Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"])]
    return Starlette(routes=routes, middleware=middleware, exception_handlers={404: _error, CrawlError: _error})


def serve(settings: Settings, port: int | None, announce: Callable[[str], None]) -> None:
    """Until interrupted. With no port, it takes the first of PORTS that is free."""
    with Database(settings) as database, _listen(port) as listener:
        catch_up(database)
        config = uvicorn.Config(
            create_app(settings, database), log_level="warning", lifespan="off", timeout_graceful_shutdown=2
        )
        announce(f"http://{HOST}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    for number in PORTS if port is None else [port]:
        try:
            listener = socket.create_server((HOST, number))
        except OSError as error:
            cause = (error.strerror or "").partition(" (")[0]
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise CrawlError(f"Cannot listen on port {number}: {cause}; choose another with --port.")


def _endpoint(dashboard: Dashboard, view: View) -> Callable[[Request], Response]:
    def answer(request: Request) -> Response:
        with dashboard.database.reading() as connection:
            page = view(Visit(dashboard, request, connection))
            return HTMLResponse(dashboard.render(connection, page, request))

    return answer


def _error(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, title, message = 404, "Not found", "The archive has nothing at this address."
    else:
        status, title, message = 400 if isinstance(error, UsageError) else 500, "That did not work", str(error)
    return HTMLResponse(render("error", title=title, message=message), status)


def _with_headers(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await app(scope, receive, send_with_headers)

    return guarded
