"""A model on loopback that makes one given tool call and then says that it is done.

It speaks just enough of Anthropic's Messages, OpenAI's Responses and Google's Gemini API.
"""

import json
from contextlib import contextmanager

from tests.loopback import http_server

LAST_WORDS = "All done: the tests pass."


class Model:
    def __init__(self, server):
        self.server, self.url = server, server.url("")
        self.call = None
        server.scripts[None] = self._answer

    def will_call(self, name, namespace=None, **arguments):
        self.call = (name, arguments, namespace)

    def heard(self, words):
        return any(json.dumps(words)[1:-1] in request.body.decode() for request in self.server.requests)

    def _answer(self, handler):
        path = handler.path.partition("?")[0]
        formats = {"/messages": _anthropic, "/responses": _openai, ":streamGenerateContent": _google}
        stream = next((stream for end, stream in formats.items() if path.endswith(end)), None)
        handler.send_response(200 if stream else 404)
        handler.send_header("Content-Type", "text/event-stream")
        handler.end_headers()
        if not stream:
            return
        call = None
        # Hosts also ask for titles and the like, with no tools on offer.
        sent = next(each for each in reversed(self.server.requests) if each.headers is handler.headers)
        if sent.json().get("tools"):
            call, self.call = self.call, None
        for event in stream(call):
            name = f"event: {event['type']}\n" if "type" in event else ""
            handler.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())


def _anthropic(call):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {
        "id": "msg_1" if call else "msg_2",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
    }
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": LAST_WORDS}
    if call:
        block = {"type": "tool_use", "id": "toolu_1", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    yield {"type": "message_start", "message": {**message, "content": [], "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": "tool_use" if call else "end_turn"},
        "usage": usage,
    }
    yield {"type": "message_stop"}


def _openai(call):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": LAST_WORDS}]}
    if call:
        item = {
            "type": "function_call",
            "call_id": "call_1",
            "name": call[0],
            "arguments": json.dumps(call[1]),
        }
        item["namespace"] = call[2]
    yield {"type": "response.created", "response": {"id": "resp_1"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": "resp_1"}}


def _google(call):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": LAST_WORDS}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


@contextmanager
def scripted_model():
    with http_server() as server:
        yield Model(server)
