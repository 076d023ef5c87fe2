"""The health check, metrics and the request log.

The metrics and the log hold no question, address or secret.
"""

import json
import logging
import os
import time
from datetime import UTC, datetime
from secrets import compare_digest
from traceback import format_tb

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tabside.routing.state import StateDep

router = APIRouter()

_log = logging.getLogger("tabside.requests")
_registry = CollectorRegistry()
ProcessCollector(registry=_registry)
_requests = Counter("tabside_requests", "Requests", ["route", "status"], registry=_registry)
_seconds = Histogram("tabside_request_seconds", "Time to reply", ["route"], registry=_registry)
_pending = Gauge(
    "tabside_pending_passages", "Passages without a vector", ["site"], registry=_registry
)
_failed = Gauge("tabside_sync_failed", "Whether the last run stopped", ["site"], registry=_registry)


class MonitoringMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        status, started = 500, time.perf_counter()

        async def note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, note_status)
        finally:
            if scope["type"] == "http":
                # The route's pattern, since a path or query may hold a code or a token.
                route = getattr(scope.get("route"), "path", "other")
                took = time.perf_counter() - started
                _requests.labels(route, status).inc()
                _seconds.labels(route).observe(took)
                fields = {"method": scope["method"], "route": route, "status": status}
                _log.info("request", extra={"fields": fields | {"ms": round(1000 * took, 1)}})


@router.get("/healthz")
def health(state: StateDep) -> JSONResponse:
    """200 while every site that has an index can answer."""
    if state.warming_up:
        return JSONResponse({"status": "starting"}, 503, {"Retry-After": "1"})
    problems = filter(None, map(state.assistant.problem, state.store.sites.all()))
    if problem := next(problems, None):
        return JSONResponse({"status": "failing", "detail": problem}, 503, {"Retry-After": "2"})
    return JSONResponse({"status": "ready"})


@router.get("/metrics", include_in_schema=False)
def metrics(request: Request, state: StateDep) -> Response:
    token = os.environ.get("TABSIDE_METRICS_TOKEN")
    sent = request.headers.get("authorization", "").encode()
    if not (token and compare_digest(sent, f"Bearer {token}".encode())):
        raise HTTPException(403, "Set TABSIDE_METRICS_TOKEN, and send it as a bearer token")
    store = state.store
    # Clear the old labels, so that deleted sites disappear from the metrics.
    _pending.clear()
    _failed.clear()
    for site in store.sites.all():
        index = store.indexes.newest(site.id)
        _pending.labels(site.name).set(store.vectors.count_pending(index) if index else 0)
        _failed.labels(site.name).set("error" in (store.jobs.get(site).result or {}))
    return Response(generate_latest(_registry), media_type=CONTENT_TYPE_LATEST)


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        moment = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"time": moment, "level": record.levelname.lower(), "message": record.getMessage()}
        if record.exc_info and (error := record.exc_info[1]):
            # Where it happened, but not its message, which may quote the input.
            line |= {
                "error": type(error).__name__,
                "trace": "".join(format_tb(error.__traceback__)),
            }
        return json.dumps(line | getattr(record, "fields", {}))


def log_as_json() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("tabside").setLevel(logging.INFO)
