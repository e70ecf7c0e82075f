"""The checks alone: nothing here looks a name up or opens a connection."""

import pytest

from personal.rules.refusal import Refusal
from radar.outbound.addresses import PrivateAddress, check_url, is_public, mask

PRIVATE_V4 = [
    *("0.0.0.0", "10.1.2.3", "100.64.0.1", "127.0.0.1", "127.255.0.9", "169.254.169.254", "172.16.0.1"),
    *("168.63.129.16", "192.0.0.192", "192.168.1.1", "198.18.0.1", "224.0.0.1", "255.255.255.255"),
]
PRIVATE_V6 = [
    *("::", "::1", "fe80::1", "fec0::1", "fd00:ec2::254", "ff02::1", "ff0e::1", "::127.0.0.1"),
    *("::ffff:0:10.0.0.1", "64:ff9b:1::a00:1", "2002:7f00:1::", "2001::1", "2001:db8::1"),
    *(prefix + address for prefix in ("::ffff:", "64:ff9b::") for address in PRIVATE_V4),
]


@pytest.mark.parametrize("address", [*PRIVATE_V4, *PRIVATE_V6, "fe80::1%eth0", "example.com", ""])
def test_is_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["8.8.8.8", "172.32.0.1", "2606:4700::1111", "64:ff9b::8.8.8.8"])
def test_is_public(address):
    assert is_public(address)


@pytest.mark.parametrize(
    "host",
    [
        *PRIVATE_V4,
        *("[::1]", "[::ffff:10.0.0.1]", "localhost", "LOCALHOST.", "app.localhost", "nas.local"),
        *("2130706433", "0x7f.1", "0177.0.0.1", "127.1", "127.0.0.1.", "example.com@127.0.0.1:8000"),
        *("example.com\\@10.0.0.1", "①②⑦.0.0.1", "127。0。0。1"),
    ],
)
def test_a_private_host_is_for_staff_only(host):
    assert check_url(f"http://{host}/a", allow_private=True).endswith("/a")
    with pytest.raises(PrivateAddress):
        check_url(f"http://{host}/a", allow_private=False)


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        (" WebCal://Example.com/Cal.ics#top\n", "https://example.com/Cal.ics"),
        ("<http://example.com>", "http://example.com/"),
        ("https://faß.example/", "https://xn--fa-hia.example/"),
        ("https://my_nas.example/", "https://my_nas.example/"),
        ("feed:https://example.com/rss", "https://example.com/rss"),
        ("https://bücher.example/my café?q=a b", "https://xn--bcher-kva.example/my%20caf%C3%A9?q=a%20b"),
        ("https://me@work:p%2Fw@example.com:8443/a%40b", "https://me%40work:p%2Fw@example.com:8443/a%40b"),
    ],
)
def test_a_url_is_normalised_once_and_for_all(typed, stored):
    assert check_url(typed, allow_private=False) == stored == check_url(stored, allow_private=False)


@pytest.mark.parametrize(
    "url",
    [
        *("", "https", "example.com/SECRET", "file:///SECRET", "ftp://example.com/SECRET", "https:///SECRET"),
        *("https://me:SECRET/x@example.com", "https://[::1/SECRET", "https://a b/SECRET", "https://a..b/"),
        *("https://example.com/SECRET\r\nHost: x", "https://example.com:0/", "https://a.example/\ud800"),
        "https://example.com/" + "SECRET" * 400,
        # Short enough as typed, but not once it is escaped.
        "https://example.com/" + "é" * 400 + "SECRET",
    ],
    ids=lambda url: ascii(url[:40]),
)
def test_a_bad_url_is_refused_without_being_quoted(url):
    with pytest.raises(Refusal) as refused:
        check_url(url, allow_private=True)
    assert (refused.value.code, refused.value.field) == ("INVALID_URL", "url")
    assert "SECRET" not in refused.value.detail


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://me:secret@example.com:8443/secret.ics?k=secret", "https://example.com:8443/…"),
        ("webcal://example.com/me@example.com/secret", "webcal://example.com/…"),
        ("https://me:123/secret@example.com/", "https://…"),
        ("ntfys://ntfy.sh/secret", "ntfys://ntfy.sh/…"),
        ("ntfy://secret", "ntfy://…"),
        ("mailtos://me:secret@example.com", "mailtos://example.com/…"),
        ("mailtos://me:a@sec.ret/b@example.com", "mailtos://…"),
        ("tgram://123:secret/456", "tgram://…"),
        ("pbul://o.secret", "pbul://…"),
        ("secret", "…"),
    ],
)
def test_mask(url, shown):
    assert mask(url) == shown
