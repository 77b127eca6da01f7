"""The routes. Each reads a bounded body, hands a job to the pool, and watches for its client."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from flipwise.cli.service.jobs import ROUTES, Route
from flipwise.cli.service.origins import refuse_other_sites
from flipwise.cli.service.pool import Pool
from flipwise.cli.service.replies import JSON, Refusal, Reply, Task, failure
from flipwise.cli.service.settings import MIB, Settings
from flipwise.cli.service.static import add_page
from flipwise.solver.common.deadline import DEFAULT_TIME_LIMIT, Deadline
from flipwise.solver.common.errors import FlipwiseError, InputError, quote

SMALL_BODY = 16 * 1024  # parsed on the event loop; larger ones take turns in a thread
CLIENT_LEFT = 499


def create_app(settings: Settings, pool: Pool) -> FastAPI:
    app = FastAPI(openapi_url=None)  # its viewers load other hosts' scripts

    @app.exception_handler(HTTPException)
    async def no_such_route(request: Request, error: HTTPException) -> Response:
        message = f"{request.method} {quote(request.url.path)}: {error.detail.lower()}"
        response = _respond(failure(Refusal(HTTPStatus(error.status_code), message)))
        response.headers.update(error.headers or {})
        return response

    @app.get("/healthz")
    async def healthz() -> dict[str, str | int]:
        return {"status": "ok", **pool.state()}

    @app.api_route("/openapi.json", methods=["GET", "HEAD"])
    def openapi() -> Response:
        from flipwise.cli.service.openapi import document

        return Response(document(), media_type=JSON)

    parsing = asyncio.Lock()
    for name, route in ROUTES.items():
        app.add_api_route(
            f"/v1/{name}", _endpoint(route, settings, pool, parsing), methods=["POST"]
        )
    add_page(app)
    return app


def _endpoint(
    route: Route, settings: Settings, pool: Pool, parsing: asyncio.Lock
) -> Callable[[Request], Awaitable[Response]]:
    async def work(body: bytes) -> Reply:
        if len(body) <= SMALL_BODY:
            return await pool.run(*_job(route, body, settings))
        async with parsing:
            job = await asyncio.to_thread(_job, route, body, settings)
        return await pool.run(*job)

    async def endpoint(request: Request) -> Response:
        try:
            refuse_other_sites(request, settings.allowed_hosts)
            with pool.place():
                body = await _read_body(request, route.max_body, settings)
                return _respond(await _while_connected(request, work(body)))
        except FlipwiseError as error:
            return _respond(failure(error))
        except ClientDisconnect:
            return Response(status_code=CLIENT_LEFT)

    return endpoint


def _job(route: Route, body: bytes, settings: Settings) -> tuple[Task, float, str | None]:
    request = route.request.read(body)
    seconds = request.time_limit
    if seconds is None:
        seconds = min(DEFAULT_TIME_LIMIT, settings.max_time_limit)
    Deadline.of(seconds)  # refuses what the command line refuses
    if seconds > settings.max_time_limit:
        raise InputError(
            f"the time limit may be {settings.max_time_limit:g} seconds at most on this service, "
            f"not {seconds:g}"
        )
    return partial(route.work, request), seconds, request.puzzle_key()


async def _read_body(request: Request, limit: int, settings: Settings) -> bytes:
    too_large = Refusal(
        HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
        f"the request is larger than the limit of {limit / MIB:g} MiB",
    )
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(settings.longest_upload):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise too_large
    except TimeoutError:
        message = f"the request's body did not arrive within {settings.longest_upload:g} s"
        raise Refusal(HTTPStatus.REQUEST_TIMEOUT, message) from None
    return bytes(body)


async def _while_connected(request: Request, work: Awaitable[Reply]) -> Reply:
    working = asyncio.ensure_future(work)
    leaving = asyncio.ensure_future(request.receive())  # after the body, only a disconnect comes
    try:
        await asyncio.wait((working, leaving), return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()


def _respond(reply: Reply) -> Response:
    headers = {"X-Content-Type-Options": "nosniff"}
    if reply.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        headers["Retry-After"] = "1"
    return Response(reply.body, reply.status, headers, reply.media_type)
