import re
import textwrap
from unittest.mock import ANY

import pytest
from hypothesis import given
from hypothesis import strategies as st

from personal.importing.documents import MAX_LENGTH, MAX_LINES
from personal.importing.entries import Memory, Skipped
from tests.personal.importing.test_memories import SAVED, read, refusal_of, seeded, texts

GOVERNED = {
    "headings": (
        "# Rules\n\n## Never do these\n- Force-push\n### Data\n- Delete it\n\n## In the sandbox\n- Merge",
        [
            "Rules: Never do these: Force-push",
            "Rules: Never do these: Data: Delete it",
            "Rules: In the sandbox: Merge",
        ],
    ),
    "an underlined heading": ("Niemals\n-------\nDaten löschen", ["Niemals: Daten löschen"]),
    "bold headings": ("**Never**\n- Push\n\n**Always**\n\n- Test", ["Never: Push", "Always: Test"]),
    "a lead-in": ("Never:\n\n- Push\n- Merge\n\nLikes tea", ["Never: Push", "Never: Merge", "Likes tea"]),
    "a lead-in to lines": (
        "Never:\nPush\nMerge\nAlways:\nTest",
        ["Never: Push", "Never: Merge", "Always: Test"],
    ),
    "a lead-in with no colon": ("【禁止】\n・削除する", ["【禁止】: 削除する"]),
    "a sentence": ("Do none of these.\n\n1. Push", ["Do none of these.", "Do none of these. Push"]),
    "two lead-ins": (
        "Never:\n\nIn git:\n- Push\n\nIn SQL:\n- Drop",
        ["Never: In git: Push", "Never: In SQL: Drop"],
    ),
    "a lead-in to mixed bullets": (
        "Never:\n- Push\n* Merge\n• Drop",
        ["Never: Push", "Never: Merge", "Never: Drop"],
    ),
    "parent bullets": ("- Jamais\n  - Git\n    ◦ Forcer\n- Tester", ["Jamais: Git: Forcer", "Tester"]),
    "a bullet that leads into its siblings": ("- Never:\n- Push\n- Merge", ["Never: Push", "Never: Merge"]),
    "a number above unindented bullets": (
        "1. Never\n- Push\n2. Always\n- Test",
        ["Never: Push", "Always: Test"],
    ),
    "a table": (
        "| Do | Don't |\n|---|---|\n| Rebase | Merge |\n| | Push |",
        ["Do: Rebase; Don't: Merge", "Don't: Push"],
    ),
    "a row with a pipe": (
        "| Never | Why |\n|-|-|\n| `a | sh` | Unsafe |",
        ["Never | Why: `a | sh` | Unsafe"],
    ),
    "a tag": ("<never>\n# Git\n- Push\n</never>\nLikes tea", ["never: Git: Push", "Likes tea"]),
    "code": ("Never run:\n```bash\ngit push -f\nmake reset\n```", ["Never run: `git push -f ⏎ make reset`"]),
    "code in an item": (
        "- Test with\n  ```\n  make test\n  ```\n- Hikes",
        ["Test with: `make test`", "Hikes"],
    ),
    "a JSON example": (
        '- Use tabs\n\nOur config\n```json\n{\n  "memory": true\n}\n```',
        ["Use tabs", 'Our config: `{ "memory": true }`'],
    ),
    "a bare JSON example": ('Reply with:\n\n{\n"ok": true\n}', ['Reply with: `{ "ok": true }`']),
    "a quotation": ("Never say:\n> Great question", ["Never say: Great question"]),
    "a bold rule": (
        "- Hikes\n\n**Stop after three tries.**\n\n- Use tabs",
        ["Hikes", "Stop after three tries.", "Use tabs"],
    ),
    "bold rules": ("**Never push**\n**Use tabs**", ["Never push", "Use tabs"]),
    "a bold rule above lines": ("**Never push**\n\nLikes tea", ["Never push: Likes tea"]),
}


@pytest.mark.parametrize("saved", [each for each in SAVED if each != "in a code block"])
@pytest.mark.parametrize("shape", GOVERNED)
def test_each_memory_stands_alone(shape, saved):
    text, memories = GOVERNED[shape]
    assert read(SAVED[saved](text)) == [Memory(ANY, each) for each in memories]


@pytest.mark.parametrize(
    "text",
    [
        "This repository is public, so you must never\nmention the client by name in a commit.",
        "You must never\nmention the client.",
        "This repository is public, so you must never\nmention the client",
        "Dieses Repository ist öffentlich, nenne also nie\nKundennamen in einem Commit.",
        "המאגר הזה ציבורי, לכן לעולם אל תזכיר בהודעות\nאת שם הלקוח.",
        "Push to main only when the build has passed.\nEven then, wait until Jo and Al have read it\ntoo.",
    ],
)
@pytest.mark.parametrize(("first", "rest"), [("", ""), ("- ", "  "), ("- ", ""), ("> ", "> ")])
def test_a_wrapped_sentence_is_one_memory(text, first, rest):
    assert texts(first + text.replace("\n", f"\n{rest}")) == [text.replace("\n", " ")]


def test_japanese_is_unwrapped_without_a_space():
    text = "このリポジトリは公開されているので顧客の名前を\n書かないこと。"
    assert texts(text) == [text.replace("\n", "")]


@pytest.mark.parametrize(
    "lines",
    [
        ["Likes tea", "Uses vim", "iPhone user"],
        ["likes tea", "uses vim when working on the servers at the office", "hikes"],
        ["Prefers short answers with the code first.", "Works in Berlin on a search engine team."],
        ["Prefers short answers with the code first", "Works in Berlin on a search engine team"],
        ["Prefers short answers with the code first", "Works in Berlin on search", "Likes tea", "Hikes."],
        ["Name: Sam", "City: Oslo"],
        ["短い返事が好き", "お茶が好き"],
        [
            "> 400 lines needs a second reviewer",
            ">= 3.11 only",
            ">90% coverage",
            "<div> needs a role",
            "< 5 files",
        ],
    ],
    ids=range(8),
)
@pytest.mark.parametrize("start", ["", "- ", "    "])
def test_a_plain_list_gives_a_memory_for_each_line(lines, start):
    assert texts("\n".join(start + line for line in lines)) == lines


def test_a_long_paragraph_is_split_between_sentences_and_each_part_keeps_its_labels():
    steps = [f"Step {number} fails, e.g. In `a. B` mode, and you hide the error." for number in range(20)]
    parts = texts(f"# Never\n\n**Releases:** {textwrap.fill(' '.join(steps), 80)}")
    assert len(parts) == 3
    assert all(len(part) <= MAX_LENGTH and part.startswith("Never: **Releases:** Step") for part in parts)
    assert " ".join(part.removeprefix("Never: **Releases:** ") for part in parts) == " ".join(steps)


def test_what_is_no_memory_is_skipped_with_its_line_and_reason():
    text = (
        "---\nglobs: web/**\n---\n```sh\nls\n```\n<!-- Sample:\n\n- Calls at dawn\n-->\n"
        "- Use tabs <!-- ask Jo --> and `<!-- -->`\n\n<br>\n\n# Empty\n# Setup\n```sh\n"
        + "make\n" * 99
        + "```"
    )
    entries = read(text)
    assert [each for each in entries if isinstance(each, Memory)] == [
        Memory("line 11", "Use tabs and `<!-- -->`")
    ]
    reasons = {each.where: each.reason for each in entries if isinstance(each, Skipped)}
    expected = {1: "front matter", 5: "no words", 7: "comment", 11: "comment", 13: "markup", 15: "heading"}
    for line, reason in {**expected, 16: "heading", 18: "at most 500"}.items():
        assert reason in reasons.pop(f"line {line}")
    assert not reasons


@pytest.mark.parametrize(
    "text",
    ["- a\n" * (MAX_LINES + 1), "a " * 1_000_001, "> " * 50 + "a", "<a>\n" * 50 + "</a>"],
    ids=range(4),
)
def test_a_document_past_a_limit_is_refused(text):
    assert refusal_of(text.encode()).code == "TOO_LARGE"


LINES = [
    *(
        "@",
        "@.",
        "@:",
        "# @",
        "## @",
        "**@**",
        "**@.**",
        "- @",
        "- @:",
        "  - @",
        "1. @",
        "> @",
        "    @",
        "  @",
    ),
    *("| @ | @ |", "|-|-|", "```", "<!-- @ -->", "<a>", "</a>", "---", "===", "", "[@]: @"),
]


@seeded
@given(st.lists(st.sampled_from(LINES), max_size=10))
def test_no_word_is_lost(lines):
    numbers = iter(range(100))
    text = re.sub("@", lambda _: f"W{next(numbers)}x", "\n".join(lines))
    reported = " ".join(entry.text for entry in read(text))
    assert set(re.findall(r"W\d+x", text)) == set(re.findall(r"W\d+x", reported))
