import socket
import ssl
import subprocess

import pytest

from tests.loopback import http_server
from tests.needs import program


@pytest.fixture
def site():
    with http_server() as server:
        yield server


@pytest.fixture
def names(monkeypatch):
    """Stands in for DNS: each look-up of a name takes the next of its addresses."""
    answers, real = {}, socket.getaddrinfo

    def look_up(host, port, *args, **kwargs):
        address = answers[host].pop(0) if answers.get(host) else host
        return real(address, port, type=socket.SOCK_STREAM, flags=socket.AI_NUMERICHOST)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return answers


@pytest.fixture
def tls(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=DNS:calendar.example"
    options += ",DNS:push.example"
    command = [program("openssl"), *options.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with http_server(tls=context) as server:
        yield server, str(certificate)
