"""A push service on loopback, with the one browser that has subscribed to it.

It verifies with py-vapid and decrypts with http-ece, neither of which the product uses.
"""

import json
import os
import re
import time
from dataclasses import dataclass
from http.client import HTTPMessage

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import jwt
from py_vapid.utils import b64urlencode

SECRET = "s3cret-endpoint"


@dataclass(frozen=True)
class Push:
    text: str
    claims: dict
    key: str
    headers: HTTPMessage

    @property
    def message(self):
        return json.loads(self.text)


class PushService:
    """On one of `tests.loopback`'s HTTP servers, under the name `host`."""

    def __init__(self, server, host="127.0.0.1"):
        self.server, self.audience = server, f"{server.scheme}://{host}"
        self.private_key, self.auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        public = self.private_key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.subscription = {
            "endpoint": f"{self.audience}:{server.port}/push/{SECRET}",
            "p256dh": b64urlencode(public),
            "auth": b64urlencode(self.auth),
        }
        server.serve(status=201)

    @property
    def pushes(self):
        """All that has come, whatever the answer was. One that a real service would refuse fails the test."""
        return [self._open(request) for request in self.server.requests]

    def _open(self, request):
        assert (request.method, request.path) == ("POST", f"/push/{SECRET}")
        assert request.headers["Content-Encoding"] == "aes128gcm"
        assert int(request.headers["TTL"]) > 0
        assert re.fullmatch(r"[\w-]{1,32}", request.headers["Topic"])
        assert len(request.body) <= 4096
        token, key = re.fullmatch(r"vapid t=(\S+), ?k=(\S+)", request.headers["Authorization"]).groups()
        claims = jwt.decode(token, key)
        assert claims["aud"] == self.audience
        assert time.time() < claims["exp"] <= time.time() + 24 * 60 * 60
        assert not claims["sub"].endswith(("localhost", ".local", ".invalid"))
        text = http_ece.decrypt(request.body, private_key=self.private_key, auth_secret=self.auth).decode()
        return Push(text, claims, key, request.headers)
