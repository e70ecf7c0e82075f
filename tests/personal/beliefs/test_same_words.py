"""Blocks, repeats, edits and erasure, where several records hold the same words."""

from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from personal.beliefs.declarations import adopt_belief, edit_declaration, keep_proposals
from personal.importing.entries import Memory
from personal.importing.imports import import_memories
from personal.models import Belief, Block
from personal.rules.checksums import fingerprint, fingerprint_without_signs
from personal.rules.precedence import Statement
from tests.clients import error, proposal
from tests.populated import declare, tables_holding

UNDER, OVER = "Wants files of < 400 lines.", "Wants files of > 400 lines."


def edit(rule, text):
    statement = Statement(text=text, scope=rule.scope)
    return edit_declaration(declaration=rule, by=rule.person, statement=statement, now=timezone.now())


def sent_again(agent, *words, **fields):
    reply = agent.post("proposals/", proposal(*words, **fields))
    return reply.status_code, reply.json().get("id") or reply.json()["code"]


def test_a_wider_twin_holds_everywhere_but_under_the_block(agent, monitor, pages):
    chat = monitor.observe("team:chat")
    agent.propose(evidence=[chat])
    pages.act("/beliefs/inf-001/block/")
    agent.propose(evidence=[chat, monitor.observe("team:mail")])
    pages.act("/beliefs/inf-002/approve/")
    assert (agent.rules("team:mail"), agent.rules("team:chat"), agent.rules("team:chat:x")) == (
        ["inf-002"],
        [],
        [],
    )
    assert "These words are blocked" in pages.text(reverse("plan-preview"), scope="team:chat")


def test_a_waiting_copy_cannot_be_narrowed_or_approved_into_a_block(agent, monitor, pages):
    cited = [monitor.observe("team:chat")]
    for scope in ("team:chat", "team", "team:chat:x"):
        agent.propose(evidence=cited, applied_scope=scope)
    declare(pages.person, "Prefers full derivations.")
    assert "still in inf-002, inf-003 and rule-001" in pages.act("/beliefs/inf-001/block/")
    assert "can't narrow" in pages.act("/beliefs/inf-002/narrow/")
    assert "can't approve" in pages.act("/beliefs/inf-003/approve/")


@pytest.mark.parametrize("pair", [(UNDER, OVER), ("a == b", "a != b"), ("x <= 1", "x < 1"), ("5%", "$5")])
def test_opposites_are_no_repeats(pair):
    assert fingerprint(pair[0], "salt") != fingerprint(pair[1], "salt")
    assert fingerprint(f"**`{pair[0]}`**!", "salt") == fingerprint(pair[0].replace(" < ", "<"), "salt")


@pytest.mark.parametrize(("erased", "opposite"), [(False, 201), (True, 400)])
def test_blocks_and_repeats_stored_without_signs_still_work(agent, pages, person, erased, opposite):
    for words in (UNDER, "Wants x = 1."):
        number = int(agent.propose(words, basis="Said so.")["id"][4:])
        person.beliefs.filter(number=number).update(fingerprint=fingerprint_without_signs(words, person.salt))
    pages.act("/beliefs/inf-001/block/")
    if erased:
        pages.act("/beliefs/inf-001/erase/")
    assert Block.objects.get().fingerprint != fingerprint(UNDER, person.salt)

    migration = import_module("personal.migrations.0003_fill_in_for_0_2_0")
    migration.count_signs(apps, None)

    assert error(agent.post("proposals/", proposal(UNDER, basis="Again.")))[1] == "BLOCKED"
    assert sent_again(agent, "Wants x = 1.", basis="Again.") == (200, "inf-002")
    assert sent_again(agent, OVER, basis="Again.")[0] == opposite
    call_command("verify")


def test_narrowing_sticks_until_the_evidence_reaches_further(agent, monitor, pages):
    cited = [monitor.observe("team:chat")]
    agent.propose(evidence=cited, applied_scope="team")
    pages.act("/beliefs/inf-001/narrow/")
    assert sent_again(agent, evidence=cited, applied_scope="team") == (200, "inf-001")
    assert sent_again(agent, evidence=[*cited, monitor.observe("team:mail")]) == (201, "inf-002")


@pytest.mark.parametrize("scope", ["work", "work:app"])
def test_importing_again_where_memories_were_kept_adds_nothing(person, scope):
    now = timezone.now()
    import_memories(person=person, memories=[Memory("", "Likes tabs.")], scope="*", now=now)
    keep_proposals(by=person, numbers=[1], scope="work", now=now)
    assert import_memories(person=person, memories=[Memory("", "Likes tabs.")], scope=scope, now=now) == [
        None
    ]


def test_a_waiting_proposal_gains_evidence_and_its_old_page_goes_stale(agent, monitor, pages):
    cited = [monitor.observe(evidence="one"), monitor.observe(evidence="two")]
    agent.propose(evidence=cited[:1], consequence="medium")
    again = agent.post("proposals/", proposal(evidence=cited, consequence="medium"))
    assert (again.status_code, again.json()["valid"]) == (200, True)
    assert "changed after that page" in pages.act("/beliefs/inf-001/approve/", seen=1)
    assert [row.trigger for row in Belief.objects.get().revisions()] == ["proposed", "evidence added"]
    call_command("verify")


def test_more_evidence_never_puts_an_approved_belief_into_effect(agent, monitor, pages):
    cited = [monitor.observe(evidence="one"), monitor.observe(evidence="two")]
    agent.propose(evidence=cited[:1], consequence="medium")
    pages.act("/beliefs/inf-001/approve/")
    assert sent_again(agent, evidence=cited, consequence="medium") == (201, "inf-002")
    assert sent_again(agent, evidence=cited, consequence="medium") == (200, "inf-002")
    assert agent.rules("work") == []


@pytest.mark.parametrize("page", ["/rules/rule-004/", "/rules/rule-002/", "/beliefs/inf-001/"])
def test_every_version_twin_and_quotation_is_erased_at_once(agent, monitor, pages, person, page):
    monitor.created("typed/", {"scope": "work", "text": "Call it zanzibar."})
    agent.propose("Calls it zanzibar.", quote="Call it zanzibar.")
    agent.propose("calls it zanzibar", basis="Said so.", applied_scope="home")
    other = declare(person, "Call it something else.")
    rule = adopt_belief(belief=person.beliefs.get(number=1), by=person, replaces=other, now=timezone.now())
    edit(edit(rule, "Say zanzibar."), "Always say zanzibar.")
    offered = " ".join(map(str, pages.get(page).context["same_words"]))
    assert f'name="also" value="{offered}"' in pages.text(page)

    pages.act(f"{page}erase/", also=f"{offered} {other}")

    assert not tables_holding("zanzibar")
    assert tables_holding("something else")
    call_command("verify")


def test_erasing_one_version_names_all_the_others(pages, person):
    edit(edit(declare(person, "One."), "Two."), "Three.")
    assert "so may rule-001 and rule-003" in pages.act("/rules/rule-002/erase/")
    assert "so may rule-001." in pages.act("/rules/rule-003/erase/")
