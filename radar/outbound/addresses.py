"""The guard on every outgoing request (against SSRF), and how much of a secret URL a page may show."""

import re
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any
from urllib.parse import quote, urlsplit, urlunsplit

import idna

from personal.rules.refusal import NotAllowed, Refusal

MAX_URL = 2000
WEB_SCHEMES = {"http": "http", "https": "https", "webcal": "https", "webcals": "https", "feed": "https"}
# In other Apprise URLs, what stands in the place of a host is often a token.
HOSTED_SCHEMES = re.compile(r"(ntfy|mailto|json|xml|form|gotify|mmost|rocket|hassio)s?")
LOCAL_NAMES = (".localhost", ".local", ".localdomain", ".internal", ".home.arpa")

GLOBAL_UNICAST = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")
# `is_global` lets these through in some or all of the Python versions that we run on.
RESERVED = (
    ip_network("168.63.129.16/32"),  # Azure's host agent
    ip_network("192.0.0.0/24"),  # protocol assignments
    ip_network("192.88.99.0/24"),  # 6to4 relays
    ip_network("2001::/23"),  # protocol assignments, Teredo among them
    ip_network("2002::/16"),  # 6to4
    ip_network("3fff::/20"),  # documentation
)


class PrivateAddress(NotAllowed):
    def __init__(self) -> None:
        super().__init__(
            "PRIVATE_ADDRESS",
            "That leads to a private or local network address, which only staff may use. "
            "Give an address on the public internet.",
            "url",
        )


def is_public(address: str) -> bool:
    """Whether this is the numeric address of one machine on the public internet."""
    try:
        ip = ip_address(address)
    except ValueError:
        return False
    if isinstance(ip, IPv6Address):
        if ip.ipv4_mapped or ip in NAT64:
            ip = IPv4Address(ip.packed[-4:])
        elif ip not in GLOBAL_UNICAST:
            return False
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in RESERVED)


def is_this_machine(url: str) -> bool:
    """Whether a link points at localhost, and so won't work from a phone."""
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        ip = ip_address(host)
    except ValueError:
        return f".{host}".endswith(".localhost")
    return ip.is_loopback or ip.is_unspecified


def check_host(host: str) -> None:
    """Refuse a private address or a local name. Other names are checked once they are resolved."""
    host = host.strip("[]").rstrip(".").lower()
    if f".{host}".endswith(LOCAL_NAMES):
        raise PrivateAddress
    if ":" not in host:
        try:
            # Resolvers also read 2130706433, 0x7f.1 and 0177.0.0.1 as addresses.
            host = socket.inet_ntoa(socket.inet_aton(host))
        except (OSError, ValueError):
            return
    if not is_public(host):
        raise PrivateAddress


def refuse_private_connections(event: str, arguments: tuple[Any, ...]) -> None:
    """An audit hook, which sees the numeric address of each connection that any library opens."""
    if event in ("socket.connect", "socket.sendto"):
        address = arguments[1]
        if not (isinstance(address, tuple) and is_public(address[0])):
            raise PrivateAddress


def check_url(url: str, *, allow_private: bool) -> str:
    """A calendar's or feed's URL, as pasted, in the form in which it is stored and fetched."""
    url = re.sub(r"^feed:(?=https?:)", "", url.strip().removeprefix("<").removesuffix(">"), flags=re.I)
    _check_length(url)
    if url.partition("://")[0].lower() not in WEB_SCHEMES:
        raise Refusal("INVALID_URL", "The address must start with https://, http:// or webcal://.", "url")
    try:
        host, normal = _normalise(url)
    except ValueError:
        raise Refusal(
            "INVALID_URL",
            "That isn't one valid address. Check its host and port; in a password, "
            "write / as %2F, ? as %3F and # as %23.",
            "url",
        ) from None
    # Escaping makes it longer, and this is the form that must fit its column.
    _check_length(normal)
    if not allow_private:
        check_host(host)
    return normal


def _check_length(url: str) -> None:
    if len(url) > MAX_URL:
        raise Refusal("INVALID_URL", f"An address can have at most {MAX_URL:,} characters.", "url")


def _normalise(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    host = parts.hostname or ""
    # Python's own codec follows an older standard, which turns faß.example into another host, fass.example.
    host = (host.encode("idna") if host.isascii() else idna.encode(host, uts46=True)).decode()
    if ":" in host:
        host = f"[{IPv6Address(host)}]"
    elif not re.fullmatch(r"[\w.-]+", host):
        raise ValueError("not a host name")
    if not url.isprintable() or parts.port == 0:
        raise ValueError("not a URL")
    login = parts.netloc.rpartition("@")[0]
    netloc = (quote(login, safe="%:") + "@" if login else "") + host
    if parts.port:
        netloc += f":{parts.port}"
    path, query = (quote(part, safe="%/:?@!$&'()*+,;=[]") for part in (parts.path or "/", parts.query))
    return host, urlunsplit((WEB_SCHEMES[parts.scheme], netloc, path, query, ""))


def mask(url: str) -> str:
    """Enough of a secret URL to tell it from the person's others: its scheme and, where safe, its host."""
    match = re.match(r"([a-z][a-z0-9]*)://(?:[^/?#]*@)?([^/?#]*)(.*)", url.strip(), flags=re.I | re.S)
    if not match:
        return "…"
    scheme, host, rest = match[1].lower(), match[2].lower(), match[3]
    # A later @ may mean that a password holds a bare slash, so that `host` is a piece of the login.
    if scheme in WEB_SCHEMES:
        shown = "@" not in rest or not re.search("[:@]", url.split("/")[2])
    else:
        shown = bool(HOSTED_SCHEMES.fullmatch(scheme)) and "@" not in rest and "." in host
    if shown and re.fullmatch(r"([\w.-]+|\[[0-9a-f:.]+\])(:\d{1,5})?", host):
        return f"{scheme}://{host}/…"
    return f"{scheme}://…"
