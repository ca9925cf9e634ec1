"""The page's addresses."""

from __future__ import annotations

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from math import inf
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from genehunch.errors import InputError
from genehunch.knowledge.base import Knowledge
from genehunch.report.templating import STATIC
from genehunch.web import choices, form, results
from genehunch.web.guard import Guard
from genehunch.web.jobs import Job, Jobs

WAIT = 1.0
"""Seconds that a request waits for a ranking before it answers with progress instead."""


def create_app(knowledge: Knowledge) -> ASGIApp:
    """The page for a knowledge base, which is read now so that the first query is quick too."""
    choices.warm_up(knowledge)
    site = _Site(knowledge)
    routes = [
        Route("/", site.home),
        Route("/suggestions/{kind}", site.suggest),
        Route("/results", site.submit, methods=["POST"]),
        Route("/results/{id}", site.poll),
        Route("/results/{id}", site.drop, methods=["DELETE"]),
        Route("/results/{id}/{part}", site.part, methods=["GET", "POST"]),
        Route("/contents", site.peek, methods=["POST"]),
        Mount("/shared", StaticFiles(directory=STATIC)),
        Mount("/static", StaticFiles(directory=Path(__file__).parent / "static")),
    ]
    app = Starlette(
        routes=routes,
        exception_handlers={InputError: _refusal, ClientDisconnect: _refusal},
        lifespan=site.lifespan,
        max_body_size=form.UPLOAD_LIMIT + form.PASTE_LIMIT,
    )
    return Guard(app)


def _refusal(_request: Request, error: Exception) -> Response:
    about = {name: getattr(error, name, None) for name in ("field", "choices")}
    return PlainTextResponse(str(error), 400, {"Genehunch-Problem": json.dumps(about)})


class _Site:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._jobs = knowledge, Jobs()
        self._home = choices.home(knowledge)

    @asynccontextmanager
    async def lifespan(self, _app: Starlette) -> AsyncIterator[None]:
        async def sweep() -> None:
            while True:
                await asyncio.sleep(5)
                self._jobs.sweep(time.monotonic())

        sweeper = asyncio.create_task(sweep())
        try:
            yield
        finally:
            sweeper.cancel()
            self._jobs.sweep(inf)

    def home(self, _request: Request) -> Response:
        return HTMLResponse(self._home)

    def suggest(self, request: Request) -> Response:
        kind, text = request.path_params["kind"], request.query_params.get("text", "")
        return JSONResponse(choices.suggestions(self._knowledge, kind, text))

    async def submit(self, request: Request) -> Response:
        async with request.form(max_files=50, max_part_size=form.PASTE_LIMIT) as fields:
            job = await run_in_threadpool(form.as_job, fields, self._knowledge)
        self._jobs.start(job)
        answer = await self._answer(job)
        if await request.is_disconnected():
            self._jobs.drop(job.id)
        return answer

    async def poll(self, request: Request) -> Response:
        return await self._answer(self._job(request))

    async def drop(self, request: Request) -> Response:
        self._jobs.drop(request.path_params["id"])
        return Response(status_code=204)

    async def part(self, request: Request) -> Response:
        outcome = self._job(request).outcome
        if not outcome.done():
            raise HTTPException(409, "This ranking is not finished. Wait for it.")
        try:
            rows = await request.json() if request.method == "POST" else None
        except ValueError:
            raise HTTPException(400, "These are not rows of this ranking.") from None
        return await run_in_threadpool(
            results.part, outcome.result(), request.path_params["part"], rows
        )

    async def peek(self, request: Request) -> Response:
        async with request.form(max_files=1) as fields:
            return JSONResponse(await run_in_threadpool(form.contents_of, fields))

    def _job(self, request: Request) -> Job:
        if job := self._jobs.find(request.path_params["id"]):
            return job
        raise HTTPException(404, "This result is no longer kept. Rank the genes again.")

    async def _answer(self, job: Job) -> Response:
        """The ranking if it is done in time, or else its progress."""
        address = f"/results/{job.id}"
        with suppress(Exception):  # The job's own error is raised again below.
            await asyncio.wait_for(asyncio.wrap_future(job.outcome), WAIT)
        if not job.outcome.done():
            step = dict(zip(("task", "done", "total"), job.step, strict=True))
            return JSONResponse(step, 202, {"Content-Location": address})
        if job.outcome.exception():
            self._jobs.drop(job.id)
        self._jobs.sweep(time.monotonic())
        return await run_in_threadpool(results.shown, job.outcome.result(), address)
