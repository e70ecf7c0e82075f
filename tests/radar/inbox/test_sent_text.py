"""What a sender wrote, from the API to the page."""

import pytest

from radar.models import Decision, Watch
from radar.watches.editing import save_watch
from tests.clients import Pages
from tests.factories import PersonFactory


def test_a_questions_title_choices_and_label_hide_nothing(agent, pages):
    item = agent.submit("ls\u202e", title="Run\u202e it?", choices=["Al\u200blow", "Deny"], acts_within="20m")
    for path in ("/inbox/", f"/items/{item['id']}/"):
        page = pages.text(path)
        assert "Run⟨U+202E⟩ it?" in page
        assert ">Al⟨U+200B⟩low<" in page
        assert "\u202e" not in page
    assert "Run⟨U+202E⟩ it?" in pages.text("/history/")


def test_the_admin_spells_out_hidden_characters(agent):
    agent.submit("ls\u202e -l", key="a\u200bb", choices=["Allow"])
    page = Pages(PersonFactory(admin=True)).text(f"/admin/radar/decision/{Decision.objects.get().pk}/change/")
    assert "ls⟨U+202E⟩ -l</pre>" in page
    assert not {"\u202e", "\u200b"} & set(page)


def test_past_a_pages_budget_long_texts_are_plain_and_short_ones_are_not(agent, pages):
    for text in ["**Short**", *["**Long** " + "a-" * 12_000 + "\x1b[m" * 2000] * 3, "**Short**"]:
        agent.submit(text, acts_within="20m")
    page = pages.text("/inbox/")
    assert page.count("<strong>Long</strong>") == page.count("<strong>Short</strong>") == 2
    assert page.count("**Long**") == 1


@pytest.mark.parametrize(
    ("terms", "text", "status"),
    [
        ({"exclude": ["sponsored"]}, "[Read](https://a.example/?utm_campaign=sponsored)", "PENDING"),
        ({"exclude": ["sponsored post"]}, "A **sponsored** post", "WITHDRAWN"),
        ({"require": ["[security]"]}, r"\[security\] patch", "PENDING"),
    ],
)
def test_watch_terms_match_the_visible_words(person, agent, time, terms, text, status):
    save_watch(watch=Watch(person=person, scope="news", **terms), by=person, now=time.at("14:40"))
    assert agent.submit(text, format="markdown", scope="news")["status"] == status


@pytest.mark.parametrize(("stated", "resolution"), [("markdown", "SOURCE"), ("plain", "GLANCE")])
def test_the_wording_check_reads_the_format_that_is_displayed(agent, stated, resolution):
    item = agent.submit(
        "The run ended. See [it](https://a.example/passed) for more.",
        format=stated,
        units=[{"id": "a", "quote": "passed", "role": "claim"}],
        renderings=[
            {"level": "GLANCE", "text": "See [it](https://a.example/passed) for more.", "units": ["a"]}
        ],
    )
    assert item["resolution"] == resolution


@pytest.mark.parametrize("asks", [{"choices": ["Allow", "Deny"]}, {"awaits_reply": True}])
def test_a_question_is_whole_wherever_it_can_be_answered(person, agent, pages, asks):
    item = agent.submit(
        "May I run the tests? I would then drop the database.",
        units=[{"id": "a", "quote": "May I run the tests?", "role": "claim"}],
        renderings=[{"level": "GLANCE", "text": "May I run the tests?", "units": ["a"]}],
        acts_within="20m",
        **asks,
    )
    assert item["resolution"] == "GLANCE"
    for path in ("/inbox/", f"/items/{item['id']}/"):
        assert "I would then drop the database." in pages.text(path)
        assert [receipt.resolution for receipt in person.human_receipts.all()] == ["SOURCE"]
