"""The routes, and the guard that keeps other sites and hosts out."""

import json
import secrets
from collections import deque
from collections.abc import Callable, Iterator
from http import HTTPStatus
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from queenslab._util.text import template_environment
from queenslab.core.puzzle import RULE_NAMES, Puzzle
from queenslab.errors import IncompleteError, InputError, WrongAnswerError
from queenslab.hints.rating import Difficulty
from queenslab.models.registry import TEACHING_MODELS
from queenslab.notations.palette import LETTERS, REGION_COLOURS
from queenslab.notations.parsed import MAX_PICTURE_BYTES
from queenslab.notations.svg import CROWN, PALETTE
from queenslab.runners.isolation.watch import cancelled_when
from queenslab.web import actions
from queenslab.web.last_game import last_game
from queenslab.web.puzzles import MAX_SIZE, for_page

MAX_BODY_BYTES = 100_000
_POLICY = (
    "default-src 'self'; img-src data:; frame-ancestors 'none'; style-src 'self' 'unsafe-inline'"
)
_TRACE_POLICY = (
    "default-src 'none'; img-src data:; script-src 'unsafe-inline'; style-src 'unsafe-inline'"
)
_KEPT_TRACES = 4
_TRACE_IS_GONE = "Only the latest traces are kept. Make this one again under Compare."
_EXPECTED = (InputError, IncompleteError, WrongAnswerError)


def create_app(puzzle: Puzzle | None, stopping: Event) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.before_request(_refuse_strangers)
    app.after_request(_with_headers)
    for kind in (*_EXPECTED, HTTPException):
        app.register_error_handler(kind, _error)
    first_puzzle = for_page(puzzle) if puzzle else None
    launch = secrets.token_hex(8)  # Tells a new `queenslab play` from a reload.
    traces: deque[tuple[str, str]] = deque(maxlen=_KEPT_TRACES)

    def cancellation() -> Callable[[], bool]:
        has_left = request.environ.get("waitress.client_disconnected", lambda: False)
        return lambda: stopping.is_set() or has_left()

    @app.get("/")
    def home() -> str:
        return _page(first_puzzle, launch)

    @app.get("/api/last")
    def last() -> dict[str, Any]:
        return {"last": last_game()}

    def publish(trace_page: str) -> str:
        name = secrets.token_hex(8)
        traces.append((name, trace_page))
        return f"trace/{name}"

    @app.get("/trace/<name>")
    def traced(name: str) -> tuple[str, dict[str, str]]:
        shown = dict(traces).get(name)
        if shown is None:
            abort(HTTPStatus.NOT_FOUND, _TRACE_IS_GONE)
        return shown, {"Content-Security-Policy": _TRACE_POLICY}

    @app.post("/api/trace")
    def trace() -> Response:
        work = actions.trace(actions.decode(actions.Board, request.get_data()), publish)
        return Response(_as_they_come(work, cancellation()), mimetype="application/x-ndjson")

    @app.post("/api/race")
    def race() -> Response:
        work = actions.race(actions.decode(actions.Race, request.get_data()))
        return Response(_as_they_come(work, cancellation()), mimetype="application/x-ndjson")

    @app.post("/api/picture")
    def picture() -> dict[str, Any]:
        request.max_content_length = MAX_PICTURE_BYTES
        return actions.picture(request.get_data())

    @app.post("/api/<name>")
    def act(name: str) -> dict[str, Any]:
        if name not in actions.BY_NAME:
            abort(HTTPStatus.NOT_FOUND)
        kind, action = actions.BY_NAME[name]
        with cancelled_when(cancellation()):
            return action(actions.decode(kind, request.get_data()))

    return app


def _page(puzzle: dict[str, Any] | None, launch: str) -> str:
    start = {
        "puzzle": puzzle,
        "brushes": list(zip(LETTERS, REGION_COLOURS, strict=False)),
        "last": last_game(),
        "maxPictureBytes": MAX_PICTURE_BYTES,
        "launch": launch,
        "sizes": actions.sizes(),
    }
    return (
        template_environment("queenslab.web")
        .get_template("play.html")
        .render(
            palette=PALETTE,
            crown=CROWN,
            start=start,
            models=actions.racers(),
            default_models=TEACHING_MODELS,
            difficulties=Difficulty,
            named_rules=RULE_NAMES,
            max_size=MAX_SIZE,
        )
    )


def _refuse_strangers() -> None:
    """A name that only resolves to loopback, and a page from any other site, get nothing."""
    port = request.environ["SERVER_PORT"]
    host = request.headers.get("Host", "")
    names = ("127.0.0.1", "localhost")
    own_hosts = [f"{name}:{port}" for name in names]
    if port == "80":  # A browser leaves out the default port.
        own_hosts += names
    if host not in own_hosts:
        abort(HTTPStatus.FORBIDDEN, "this page is served to its own address only")
    is_foreign = request.headers.get("Origin", f"http://{host}") != f"http://{host}"
    is_linked = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if is_foreign or (is_linked and request.path != "/"):
        abort(HTTPStatus.FORBIDDEN, "requests from other pages are refused")
    # A form on another site can send neither of these types.
    if request.path == "/api/picture":
        if request.mimetype != "application/octet-stream":
            abort(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "send the picture as application/octet-stream")
    elif request.method == "POST" and not request.is_json:
        abort(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "send JSON")


def _with_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", _POLICY)
    response.headers.update({"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"})
    return response


def _error(error: Exception) -> tuple[dict[str, str | None] | str, int]:
    """JSON for the page's own requests, and a page for an address that a person has opened."""
    if not isinstance(error, HTTPException):
        is_bad_input = isinstance(error, InputError)
        status = HTTPStatus.BAD_REQUEST if is_bad_input else HTTPStatus.UNPROCESSABLE_ENTITY
        return {"error": str(error)}, status
    code = error.code or HTTPStatus.INTERNAL_SERVER_ERROR
    if not request.path.startswith("/api/"):
        page = template_environment("queenslab.web").get_template("error.html")
        return page.render(palette=PALETTE, error=error), code
    if code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return {
            "error": f"the page takes up to {request.max_content_length:,} bytes at a time"
        }, code
    return {"error": error.description}, code


def _as_they_come(work: actions.Work, is_cancelled: Callable[[], bool]) -> Iterator[str]:
    """A line of JSON for each thing that the work tells."""
    told: SimpleQueue[dict[str, Any] | None] = SimpleQueue()

    def run() -> None:
        try:
            with cancelled_when(is_cancelled):
                work(told.put)
        except _EXPECTED as error:
            told.put({"error": str(error)})
        finally:
            told.put(None)

    Thread(target=run, daemon=True).start()
    yield from (f"{json.dumps(each)}\n" for each in iter(told.get, None))
