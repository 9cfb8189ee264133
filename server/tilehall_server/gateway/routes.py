"""The HTTP routes. Every error is `{code, message}`, as on the websocket."""

from http import HTTPStatus
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tilehall_protocol.errors import Code, Refusal
from tilehall_protocol.ids import match_id
from tilehall_server.commands import Peek
from tilehall_server.gateway.hub import Hub
from tilehall_server.gateway.link import PATH

_STATUS: dict[str, int] = {
    Code.BAD_MESSAGE: 400,
    Code.UNKNOWN_GAME: 404,
    Code.UNKNOWN_MATCH: 404,
    Code.RATE_LIMITED: 429,
    Code.UNAVAILABLE: 503,
}
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


def application(hub: Hub) -> Starlette:
    app = Starlette(
        routes=[
            Route("/healthz", health),
            Route("/v1/games", games),
            Route("/v1/matches/{match}", match),
            Route(PATH, not_upgraded),
        ],
        # Any page may read these routes, because none of them takes a credential.
        middleware=[Middleware(CORSMiddleware, allow_origins=["*"])],
        exception_handlers={Refusal: _refused, HTTPException: _not_routed},
    )
    app.state.hub = hub
    return app


async def health(request: Request) -> Response:
    if not await _hub(request).can_serve():
        raise Refusal(Code.UNAVAILABLE, "This gateway cannot reach Redis, or no worker is running.")
    return _json({"status": "ok"})


async def games(request: Request) -> Response:
    catalogue = await _hub(request).store.roster.games()
    if catalogue is None:
        raise Refusal(Code.UNAVAILABLE, "No worker is running, so there is nothing to play yet.")
    return _json(msgspec.Raw(catalogue))


async def match(request: Request) -> Response:
    hub, name = _hub(request), match_id(request.path_params["match"])
    partition = hub.store.partition_of(name)
    record = await partition.record(name)
    if record is None:
        view = (await hub.request(Peek(name))).view
        if view is None or view.status != "over" or (record := await partition.record(name)) is None:
            return _json(view)
    return _json({"status": "over", **msgspec.json.decode(record)})


async def not_upgraded(_: Request) -> Response:
    message = "This is a websocket. If you asked for one, a proxy on the way dropped the Upgrade header."
    return _json({"code": "upgrade_required", "message": message}, 426)


def _hub(request: Request) -> Hub:
    hub: Hub = request.app.state.hub
    return hub


def _json(body: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(body), status, _HEADERS, "application/json")


async def _refused(_: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    return _json({"code": refusal.code, "message": refusal.message}, _STATUS.get(refusal.code, 500))


async def _not_routed(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    status = HTTPStatus(error.status_code)
    response = _json({"code": status.name.lower(), "message": f"{status.description}."}, status)
    response.headers.update(error.headers or {})
    return response
