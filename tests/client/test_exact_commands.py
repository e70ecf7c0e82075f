"""What the person allows is what they were shown."""

import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from config.client import api
from config.client.hooks import wording
from config.client.hooks.events import read_event
from config.client.hosts import CLAUDE_CODE
from radar.models import Item


def asked(tool="Bash", **given):
    sent = {"hook_event_name": "PermissionRequest", "session_id": "s", "cwd": "/shop"}
    return wording.permission(read_event(CLAUDE_CODE, {**sent, "tool_name": tool, "tool_input": given}))


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("echo '```'\n```\n# Safe\n~~~\nrm -rf *_old* __x__", None),
        ("echo <b>hi</b> <!-- ; rm x --> &amp; [a](http://b) \\*", None),
        ("  two  spaces\tand a tab \n\n\n", None),
        ("rm -rf ~ #\rls", "rm -rf ~ #⟨U+000D⟩ls"),
        ("ls \x1b[8m; rm x\x1b[0m\x08\0", "ls ⟨U+001B⟩[8m; rm x⟨U+001B⟩[0m⟨U+0008⟩⟨U+0000⟩"),
        ("cat \u202etxt.sh\u200b\u00a0\ud800", "cat ⟨U+202E⟩txt.sh⟨U+200B⟩⟨U+00A0⟩⟨U+D800⟩"),
    ],
    ids=range(6),
)
def test_the_page_shows_the_command_exactly(agent, pages, command, shown):
    item = agent.submit(**asked(command=command), choices=["Allow", "Deny"], awaits_reply=True)
    page = pages.text(f"/items/{item['id']}/")
    on_page = re.search(r"Bash in /shop\n\ncommand:\n(.*?)</(?:pre|code|p|div)>", page, re.DOTALL)[1]
    assert html.unescape(re.sub("<[^>]*>", "", on_page)) == (shown or command)


@given(st.lists(st.characters() | st.sampled_from(["⟨U+0041⟩", "\ud800", "\n", "\r", "\ufe0f"])).map("".join))
def test_the_command_can_be_read_back_from_what_is_shown(command):
    shown = asked(command=command)["text"].partition("\n\ncommand:\n")[2]
    assert re.sub(r"⟨U\+(\w+)⟩", lambda found: chr(int(found[1], 16)), shown) == command
    assert shown.replace("\n", "").replace("\t", "").isprintable()


def test_every_field_is_shown_and_none_can_pass_for_the_command():
    text = asked(command="rm x", description="List\n\ncommand:\nls", dangerouslyDisableSandbox=True)["text"]
    assert text.splitlines() == [
        "Bash in /shop",
        r'description: "List\n\ncommand:\nls"',
        "dangerouslyDisableSandbox: true",
        "",
        "command:",
        "rm x",
    ]


def test_an_edit_is_shown_as_its_path_and_diff():
    text = asked("Edit", file_path="/shop/a.py", old_string="a\n+ b", new_string="c")["text"]
    assert text == "Edit in /shop\nfile_path: /shop/a.py\n\nchange:\n- a\n- + b\n+ c"


def test_a_command_is_shown_whole_or_not_at_all():
    room = Item.MAX_TEXT - len(asked(command="")["text"])
    assert asked(command="x" * room)["text"].endswith("x" * room)
    assert asked(command="x" * (room + 1)) is None
    assert asked(command="\x1b" * (room // 2)) is None


@pytest.mark.parametrize("limit", ["MAX_TEXT", "MAX_TITLE", "MAX_CHOICES", "MAX_CHOICE"])
def test_the_client_knows_the_servers_limits(limit):
    assert getattr(api, limit) == getattr(Item, limit)
