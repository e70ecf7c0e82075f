import pytest
from django.db import connection

from tests.clients import queries_for
from tests.personal.beliefs.control import do, paste, press, read, write


def test_each_line_says_who_said_it_on_what_evidence_and_what_used_it(pages, agent, monitor):
    write(pages)
    agent.propose(evidence=[monitor.observe()])
    agent.propose("Still waits.", basis="Said so.")
    do(pages, "approve")
    agent.plan("work")
    monitor.plan("home")
    page = read(pages, "/about/")
    assert "rule-001 · your standing rule of 15 Oct · used in 2 plans, by agent, monitor" in page
    assert (
        "inf-001 · proposed by agent, approved by you on 15 Oct · used in 1 plan, by agent "
        "Evidence: Opened a full derivation"
    ) in page
    assert page.index("Lead with") < page.index("in work") < page.index("Prefers full")
    assert "Still waits." not in page


@pytest.mark.parametrize(
    ("search", "found"),
    [("BESANÇON", [1]), ("home lives", [1]), ("c++ (", [2]), ("%", []), ("in", [1, 2]), ("\x00", [1, 2])],
)
def test_search_finds_every_word_in_text_or_scope(pages, search, found):
    write(pages, "Lives in Besançon.", scope="home")
    write(pages, "Writes in C++ (17).")
    page = pages.get("/about/", {"q": search}).context["page"]
    assert sorted(rule.number for rule in page) == found


def test_the_preview_is_the_plan_and_says_why_each_other_record_is_left_out(
    time, person, pages, agent, monitor
):
    seen = [monitor.observe()]
    for name in ("kept", "waiting", "rejected", "revoked", "adopted", "erased", "forged"):
        agent.propose(f"Reads the {name} log.", evidence=seen)
    agent.propose("Reads the wide log.", evidence=seen, applied_scope="*")
    agent.propose("Reads elsewhere.", basis="Said so.", applied_scope="home")
    for number, act in [(1, "approve"), (3, "reject"), (4, "approve"), (4, "revoke"), (5, "adopt")]:
        do(pages, act, f"inf-00{number}")
    do(pages, "erase", "inf-006")
    do(pages, "approve", "inf-008")
    person.beliefs.filter(number=7).update(standing="approved")
    write(pages, "Short-lived.", ends_at="2026-10-15T15:00")
    write(pages, "Old.", "/rules/rule-001/", scope="work")
    time.go("15:00")

    context = pages.get("/about/plan/", {"scope": "Work:Search"}).context
    assert not person.plans.exists()
    told = agent.plan("work:search")["text"]
    assert told == context["plan"].text + "\nNothing uses the scope work:search itself."
    assert {str(entry.record): entry.left_out for entry in context["entries"]} == {
        "inf-002": "It waits for your review.",
        "inf-003": "You rejected it.",
        "inf-004": "You revoked it.",
        "inf-006": "You erased it.",
        "inf-007": "Its record was changed outside Tactful, and no longer matches its checksum.",
        "inf-008": "The evidence supports work, but this would apply to *.",
        "rule-001": "You replaced it.",
        "rule-002": "It has ended.",
    }
    past = {str(entry.record) for entry in pages.get("/about/past/").context["entries"]}
    assert past == {"inf-003", "inf-004", "inf-005", "inf-006", "rule-001", "rule-002"}
    about = pages.get("/about/").context
    assert {str(entry.record) for entry in about["without_effect"]} == {"inf-007", "inf-008"}


def test_an_observation_shows_what_cites_it_and_erasing_it_ends_their_support(person, pages, agent, monitor):
    agent.propose(evidence=[monitor.observe()])
    do(pages, "approve")
    page = read(pages, "/about/observations/", q="opened the")
    assert "Cited by inf-001 (approved)." in page
    assert "Opened the derivation." in page
    erase = f"{person.observations.get().get_absolute_url()}erase/"
    assert "Older backups" in press(pages, "/about/observations/", erase)
    assert agent.rules("work") == []
    assert "derivation" not in read(pages, "/about/observations/")


@pytest.mark.parametrize(
    ("table", "change", "name"),
    [
        ("belief", "standing = 'approved'", "inf-001"),
        ("belief", "proposition = 'Other words.'", "inf-001"),
        ("belief", "checksum = 'x'", "inf-001"),
        ("declaration", "scope = 'home'", "rule-001"),
        ("observation", "evidence = 'Other words.'", "obs-001"),
    ],
)
def test_review_reports_damage_however_old(pages, outsider, agent, monitor, table, change, name):
    agent.propose(evidence=[monitor.observe()])
    do(pages, "reject")
    write(pages)
    paste(pages, *(f"Uses tool {number}" for number in range(30)))
    pages.act("/review/together/", act="keep", ticked=list(range(2, 32)))
    with connection.cursor() as cursor:
        cursor.execute(f"UPDATE personal_{table} SET {change} WHERE number = 1")
        cursor.execute(f"UPDATE personal_{table} SET number = number WHERE number = 2")
    [record] = pages.get("/review/").context["damaged"]
    assert f"{name} was changed outside Tactful" in read(pages, "/review/")
    assert "changed outside Tactful" in read(pages, record.get_absolute_url())
    assert "changed outside" not in read(outsider, "/review/")


def test_tactfuls_own_writes_leave_nothing_for_review_to_check(person, pages, agent, monitor):
    agent.propose(evidence=[monitor.observe()])
    for act in ("approve", "adopt", "block", "erase"):
        do(pages, act)
    pages.act("/rules/rule-001/retire/")
    pages.act(f"{person.observations.get().get_absolute_url()}erase/")
    for table in (person.beliefs, person.declarations, person.observations):
        assert list(table.values_list("edited_outside", flat=True)) == [False]


def add_one_of_everything(pages, agent, monitor, number):
    seen = [monitor.observe(evidence=f"Click {number}")]
    for act in ("approve", "block", "adopt", None):
        belief = agent.propose(f"Reads log {act} {number}.", evidence=seen)
        if act:
            do(pages, act, belief["id"])
    pages.act(f"/rules/{write(pages, scope='work').split()[1].rstrip('.')}/retire/")
    paste(pages, f"Reads log imported {number}.", scope="work")
    agent.plan("work")


def test_pages_use_a_fixed_number_of_queries(pages, agent, monitor):
    paths = [
        *("/review/", "/review/together/", "/beliefs/inf-004/", "/rules/rule-001/", "/about/"),
        *("/about/plan/?scope=work", "/about/past/", "/about/blocks/", "/about/observations/"),
    ]

    add_one_of_everything(pages, agent, monitor, 0)
    few = {path: queries_for(pages.get, path) for path in paths}
    for number in range(1, 5):
        add_one_of_everything(pages, agent, monitor, number)
    assert {path: queries_for(pages.get, path) for path in paths} == few
    assert max(few.values()) <= 45


def test_another_person_sees_and_changes_nothing(person, pages, outsider, agent, monitor):
    add_one_of_everything(pages, agent, monitor, 0)
    observation = person.observations.get().get_absolute_url()
    reads = ["/beliefs/inf-004/", "/beliefs/inf-004/reword/", "/rules/rule-001/", observation]
    writes = [
        *(f"/beliefs/inf-004/{act}/" for act in ("adopt", "reword", "block", "erase")),
        *(f"/rules/rule-001/{act}" for act in ("", "retire/", "erase/")),
        *(f"{observation}erase/", f"/about/blocks/{person.blocks.get().pk}/unblock/"),
    ]
    lists = ["/review/together/", "/about/", "/about/plan/?scope=work", "/about/past/", "/about/blocks/"]
    lists.append("/about/observations/")
    assert {outsider.get(path).status_code for path in reads} == {404}
    assert {outsider.post(path).status_code for path in writes} == {404}
    for path in lists:
        assert "Reads log" not in outsider.get(path).text
        assert "Click 0" not in outsider.get(path).text
    assert "no longer wait" in outsider.post("/review/together/", {"act": "keep", "ticked": 4}).text
    assert person.beliefs.get(number=4).standing == "proposed"

    for path in [*reads, *writes, *lists, "/rules/new/", "/about/import/", "/about/observations/full-text/"]:
        assert agent.client.post(path).url.startswith("/login/"), "a token opens no page"


def test_senders_text_stays_text(pages, agent, monitor):
    markup = "<img src=x> reads logs"
    agent.propose(markup, evidence=[monitor.observe(behaviour=markup, evidence=markup)], basis=markup)
    write(pages, markup)
    paths = ["/review/", "/review/together/", "/beliefs/inf-001/", "/beliefs/inf-001/reword/"]
    paths += ["/rules/rule-001/", "/about/?q=<img src=x>", "/about/plan/?scope=work", "/about/observations/"]
    for path in paths:
        page = pages.get(path).text
        assert "<img src=x>" not in page
        assert "&lt;img src=x&gt;" in page
