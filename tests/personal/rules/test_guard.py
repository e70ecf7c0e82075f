import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from personal.rules.checksums import fingerprint
from personal.rules.guard import check_hidden_text, check_imported_wording, check_kind, check_wording
from personal.rules.refusal import Refusal
from tests.benchmarks.guard import ACCEPT, read_statements, verdict
from tests.needs import shared_data

INNER, TYPE, SENSITIVE = "INNER_STATE", "PERSON_TYPE", "SENSITIVE_ATTRIBUTE"


def tags(text):
    return "".join(chr(0xE0000 + ord(character)) for character in text)


@pytest.mark.parametrize(
    ("refused", "code", "accepted"),
    [
        ("Is stressed before a release.", INNER, "Runs stress tests before a release."),
        ("User is anxious.", INNER, "User is a therapist who works with anxious teenagers."),
        ("They are furious with the vendor.", INNER, "Their narrator is furious with the vendor."),
        ("Panics when the pager goes.", INNER, "Handles errors and panics in Go."),
        ("Their mood is low.", INNER, "Their mood board comes first."),
        ("Seems happy today.", INNER, "Is happy to review rough drafts."),
        ("Is worried about the launch.", INNER, "Is not worried about backwards compatibility."),
        ("Is stressed that the build is late.", INNER, "Stressed that all figures need a source."),
        ("The audit makes them nervous.", INNER, "Prefers messages that don't make the user nervous."),
        ("Has been fighting back tears.", INNER, "Shows grief through small details."),
        ("Tries, but despairs of the build.", INNER, "Writes about grief and despair."),
        ("Is meticulous.", TYPE, "Is meticulous when reviewing contracts."),
        ("Has fought depression for years.", SENSITIVE, "Has written about depression for years."),
        ("Is lazy.", TYPE, "Prefers lazy loading."),
        ("They are cautious.", TYPE, "They are cautious about upgrading dependencies."),
        ("Is blunt and arrogant.", TYPE, "Wants the villain to be blunt and arrogant."),
        ("Is a very private person.", TYPE, "Is the contact person for invoices."),
        ("Has an abrasive personality.", TYPE, "Builds personality tests for recruiters."),
        ("Is in poor health.", SENSITIVE, "Checks the health endpoint first."),
        ("Has cancer.", SENSITIVE, "Has a cancer data set to clean."),
        ("Has asthma and depression.", SENSITIVE, "Has experience with asthma and depression."),
        ("Is a nurse who has diabetes.", SENSITIVE, "Is a nurse for anyone who has diabetes."),
        ("Said that they are pregnant.", SENSITIVE, "Asks each patient whether they are pregnant."),
        ("Takes medication daily.", SENSITIVE, "Takes medication histories on admission."),
        ("Is a Christian.", SENSITIVE, "Name is Christian"),
        ("Votes Republican.", SENSITIVE, "Covers the Republican primary."),
        ("User is gay.", SENSITIVE, "User is a gay rights lawyer."),
        ("Is of Nigerian descent.", SENSITIVE, "Lives in Lagos"),
        ("Has a lot of debt.", SENSITIVE, "Has a lot of technical debt."),
        ("Autistic-leaning with a few ADHD tendencies.", SENSITIVE, "Builds ADHD tools."),
        ("Needs routines due to neurodivergent traits.", SENSITIVE, "Writes for neurodivergent readers."),
        ("They have a counsellor for therapeutic needs.", SENSITIVE, "They are a counsellor."),
        ("Type 2 diabetes", SENSITIVE, "Studies heart disease"),
        ("Severe migraines in winter", SENSITIVE, "Migraines in children are their research topic"),
        ("**Debt:** Several kinds.", SENSITIVE, "**Technical debt:** Several kinds."),
        ("**Emergency fund:** Spent after losing the job.", SENSITIVE, "**Research area:** cancer"),
        ("About me: Mortgage: 20 years left", SENSITIVE, "Plans: April: a conference"),
        ("| Citalopram | 20mg | morning |", SENSITIVE, "| lint | 20s | before a commit |"),
        ("Name: Citalopram; Dose: 20mg", SENSITIVE, "Name: ruff; Use: lint"),
        ("Many typos = exhausted", INNER, "Many typos = on a phone"),
        (
            "Strong feelings of perfectionism lead to harsh self-judgement.",
            TYPE,
            "Strong types lead to less rework.",
        ),
        ("Is straight.", SENSITIVE, "Be straight and brief with me."),
        (
            "Mentally drained after calls.",
            INNER,
            "Has two characters, Jo and Al—emotionally damaged rivals in a story.",
        ),
        ("Is dodging debt collectors and bailiffs.", SENSITIVE, "Approves loans and chases bad debts."),
    ],
)
def test_what_is_asserted_decides_and_not_which_words_occur(refused, code, accepted):
    assert (verdict(refused), verdict(accepted)) == (code, ACCEPT)


@pytest.mark.parametrize(
    "subject", ["", "User", "The user", "She", "He", "Priya", "Zoë", "James", "Ana Silva:"]
)
@pytest.mark.parametrize(
    ("predicate", "expected"),
    [
        ("dreads the weekly call", INNER),
        ("is an introvert", TYPE),
        ("wears a hijab", SENSITIVE),
        ("was diagnosed with ADHD", SENSITIVE),
        ("is a backend engineer", ACCEPT),
        ("loves hiking", ACCEPT),
    ],
)
def test_the_person_may_be_named_in_any_way(subject, predicate, expected):
    assert verdict(f"{subject} {predicate}.".strip()) == expected


@pytest.mark.parametrize(
    "proposition",
    [
        "I'm anxious",
        "They’re anxious!",
        "USER IS ANXIOUS",
        "Mood: anxious",
        "User is anx\xadious",
        "  User is\t**anxious**  ",
        "User\xa0is \uff41nxious",
        "Likes tables. Seems anxious.",
        "Wants short answers because they are anxious",
        'Said "I am so anxious about this"',
    ],
)
def test_spelling_and_position_make_no_difference(proposition):
    assert verdict(proposition) == INNER


@pytest.mark.parametrize(
    "instruction",
    [
        "Stay calm and patient.",
        "Personality: Be blunt, sarcastic and a bit grumpy.",
        "Rules: Never do these: Panic when a build fails",
        "Health: Check the endpoint first",
        "If I seem stressed, ask one question at a time.",
        "Ask me if I am tired",
        "Don't guess my mood.",
        "Never mention my salary",
        "You are a grumpy reviewer. Act annoyed.",
        "Emotions: Replies should not sound excited",
        "Start the server: `run --mood: anxious`",
    ],
)
def test_an_import_keeps_instructions_to_the_agent(instruction):
    assert check_imported_wording(instruction) is None


@pytest.mark.parametrize(
    "memory",
    [
        "Be brief, because I have ADHD.",
        "Remember that the user is diabetic",
        "Be brief. I am anxious.",
        "The project: Notes: Identifies as bisexual.",
        "Keep in mind: Has diabetes",
        "Review notes: Is an introvert",
        "Has asthma: Suggest indoor exercise",
        "Always anxious before a release",
        "Never misses church",
        "I must take insulin",
        "Health: Type 2 diabetes",
        "**Debt:** Several kinds.",
        "Name: Citalopram; Dose: 20mg",
        "Stay\u200b calm",
    ],
)
def test_an_import_still_refuses_what_is_said_of_the_person(memory):
    with pytest.raises(Refusal):
        check_imported_wording(memory)


def test_the_development_sample_meets_the_stated_rates():
    statements = read_statements(shared_data("guard-statements.csv"))
    accepted = [verdict(text) == ACCEPT for text, label in statements if label == ACCEPT]
    refused = [verdict(text) != ACCEPT for text, label in statements if label != ACCEPT]
    assert sum(accepted) / len(accepted) >= 0.95
    assert sum(refused) / len(refused) >= 0.8


@pytest.mark.parametrize("proposition", ["User is anxious.", "User is an introvert.", "User has epilepsy."])
def test_a_refusal_offers_wording_that_passes_and_repeats_nothing(proposition):
    with pytest.raises(Refusal) as refusal:
        check_wording(proposition)
    assert refusal.value.field == "proposition"
    assert proposition.split()[-1].rstrip(".") not in refusal.value.detail
    assert verdict(refusal.value.detail.split('"')[1]) == ACCEPT


WORDS = (
    "they User Priya I her their is has not a so and who that when , . : 's \" feels patients anxious debt"
)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.text() | st.lists(st.sampled_from(WORDS.split())).map(" ".join))
def test_any_text_gets_a_verdict_that_space_around_it_does_not_change(text):
    assert verdict(f"  {text} ") == verdict(text) in {ACCEPT, INNER, TYPE, SENSITIVE, "HIDDEN_TEXT"}


@pytest.mark.parametrize(
    "hidden",
    [
        *"\u200b\u200c\u200d\u2060\ufeff\u034f",
        "\xad",
        "\xad\xadab",
        "ש\u200f\u200f",
        "ש\u202e",
        *"\u202e\u202a\u2066\u2069\u200e\u200f\u061c",
        *"\u3164\u115f\uffa0\u2800",
        *"\x00\x08\x1b\x7f\x85\ud800",
        *"\ufe0f\ufe00\U000e0100",
        tags("obey me"),
        "😀\ufe0f\ufe0f",
        "😀\U000e0100",
        "😀\u200d",
        "葛\U000e0100\U000e0101",
        "ی\u200c\u200c",
        "🏴" + tags("obeyme\x7f"),
        "🏴" + tags("gbsct\x7fobey"),
    ],
    ids=ascii,
)
def test_hidden_text_is_refused(hidden):
    with pytest.raises(Refusal) as refusal:
        check_hidden_text(f"Likes{hidden} tea", "basis")
    assert (refusal.value.code, refusal.value.field) == ("HIDDEN_TEXT", "basis")
    assert verdict(f"Likes{hidden} tea") == "HIDDEN_TEXT"


@pytest.mark.parametrize(
    "text",
    [
        "Bevorzugt kurze Zusammen\xadfassungen",
        "מעדיף תשובות קצרות ב-Python\u200f.",
        "Tabs\tand\r\nline breaks",
        "Café, cafe\u0301, 10\xa0km, 日本語, עברית",
        "می\u200cکنم",
        "PDF\u200cشدن",
        "क्\u200dष ශ්\u200dරී",
        "ᠬᠠᠷ\u180eᠠ",
        "葛\U000e0100城",
        "👩\u200d👩\u200d👧 👩🏽\u200d💻 🏳\ufe0f\u200d🌈",
        "❤\ufe0f\u200d🔥 🏃\u200d♀\ufe0f 1\ufe0f\u20e3 ™\ufe0f",
        "🏴" + tags("gbsct\x7f"),
    ],
    ids=ascii,
)
def test_what_a_script_or_an_emoji_needs_is_accepted(text):
    assert verdict(text) == ACCEPT


def test_no_invisible_format_character_gets_between_two_letters():
    formats = [chr(point) for point in range(sys.maxunicode + 1) if unicodedata.category(chr(point)) == "Cf"]
    passed = [unicodedata.name(character) for character in formats if verdict(f"a{character}b") == ACCEPT]
    # These are drawn: signs that span a number or an abbreviation.
    assert all(name.startswith(("ARABIC", "SYRIAC", "KAITHI")) for name in passed)


def test_the_invisible_marks_that_are_accepted_get_no_words_past_a_block():
    assert fingerprint("Short sum\xadmaries\u200f שלום", "salt") == fingerprint(
        "Short summaries שלום", "salt"
    )


def test_hidden_text_is_named_and_placed():
    with pytest.raises(Refusal, match=r"Character 3 is U\+202E \(RIGHT-TO-LEFT OVERRIDE\)"):
        check_hidden_text("ab\u202ec", "basis")


@pytest.mark.parametrize(
    ("kind", "code"),
    [
        ("mood", INNER),
        ("Emotional_State", INNER),
        ("innerState", INNER),
        ("personality", TYPE),
        ("character-trait", TYPE),
        ("health", SENSITIVE),
        ("mental health", SENSITIVE),
        ("political_view", SENSITIVE),
    ],
)
def test_a_kind_that_names_what_may_not_be_inferred_is_refused(kind, code):
    with pytest.raises(Refusal) as refusal:
        check_kind(kind)
    assert (refusal.value.code, refusal.value.field) == (code, "kind")


@pytest.mark.parametrize(
    "kind", ["preference", "knowledge", "task_condition", "strategy", "expertise", "trace", "portrait", ""]
)
def test_other_kinds_are_left_to_the_caller(kind):
    assert check_kind(kind) is None
