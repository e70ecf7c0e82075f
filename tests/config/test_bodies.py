"""Bodies are read in front of Django, within a time and a share of memory."""

import asyncio
import json

import pytest

from config import bodies


async def echo(scope, receive, send):
    body = (await receive())["body"]
    assert dict(scope["headers"]) == {b"content-length": b"%d" % len(body)}
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body", "body": body})


async def post(app, *parts, pause=0, finish=True):
    """The status, and the body or the error's code."""
    unsent, replies = list(parts), []

    async def receive():
        await asyncio.sleep(pause if unsent else 60)
        part = unsent.pop(0)
        return {"type": "http.request", "body": part, "more_body": bool(unsent) or not finish}

    async def send(message):
        replies.append(message)

    await app({"type": "http", "headers": [(b"transfer-encoding", b"chunked")]}, receive, send)
    status, body = replies[0]["status"], replies[1]["body"]
    return status, body if status == 200 else json.loads(body)["code"]


@pytest.fixture
def app(monkeypatch):
    for name, value in {"MAX_HELD": 100, "SMALL_BODY": 10, "MAX_PAUSE": 0.05}.items():
        monkeypatch.setattr(bodies, name, value)
    return bodies.with_whole_body(echo)


def test_a_body_that_trickles_for_ever_is_given_up(app, monkeypatch):
    monkeypatch.setattr(bodies, "MAX_UPLOAD_TIME", 0.03)
    assert asyncio.run(post(app, *[b"x"] * 50, pause=0.005)) == (408, "TIMED_OUT")


def test_a_stalled_body_keeps_out_only_large_ones_and_only_until_it_is_given_up(app):
    async def together():
        return await asyncio.gather(
            post(app, b"x" * 99, finish=False), post(app, b"x" * 20), post(app, b"sm", b"all")
        )

    assert asyncio.run(together()) == [(408, "TIMED_OUT"), (503, "UNAVAILABLE"), (200, b"small")]
    assert asyncio.run(post(app, b"x" * 100)) == (200, b"x" * 100)
