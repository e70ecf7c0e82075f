"""Whatever is proposed and pressed, in whatever order, blocked words stay out of plans."""

from contextlib import suppress

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from personal.beliefs import authority
from personal.beliefs.authority import block_belief, unblock
from personal.beliefs.erasure import erase_belief
from personal.beliefs.plans import in_force
from personal.core.integrity import damage
from personal.rules.refusal import Conflict
from personal.rules.scopes import covers
from tests.clients import Api, proposal
from tests.factories import PersonFactory

SCOPES = ["team", "team:chat", "team:chat:ops", "team:mail"]
ACTS = [
    authority.approve_belief,
    authority.narrow_belief,
    authority.revoke_belief,
    block_belief,
    erase_belief,
]
scopes, places = st.sampled_from(SCOPES), st.integers(0, 7)


class Twins(RuleBasedStateMachine):
    """Every belief has the same words, so every block bears on all of them."""

    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.person = PersonFactory()
        self.source = Api(person=self.person, trusted=True)
        self.seen = {scope: self.source.observe(scope) for scope in SCOPES}

    def plans(self):
        return {scope: in_force(self.person, scope, timezone.now()).beliefs for scope in SCOPES}

    @initialize()
    def one_in_each_scope(self):
        for scope in SCOPES:
            self.source.propose(evidence=[self.seen[scope]])

    @rule(cited=st.lists(scopes, min_size=1, max_size=2), applied=scopes)
    def propose(self, cited, applied):
        before = self.plans()
        body = proposal(evidence=[self.seen[scope] for scope in cited], applied_scope=applied)
        assert self.source.post("proposals/", body).status_code in (200, 201, 400)
        assert self.plans() == before

    @rule(acts=st.lists(st.tuples(st.sampled_from(ACTS), places), min_size=1, max_size=4))
    def press(self, acts):
        beliefs = list(self.person.beliefs.order_by("number"))
        for act, place in acts:
            with suppress(Conflict):
                act(belief=beliefs[place % len(beliefs)], by=self.person, now=timezone.now())

    @rule()
    def unblock(self):
        if block := self.person.blocks.order_by("pk").first():
            unblock(block=block, by=self.person, now=timezone.now())

    @invariant()
    def a_plan_holds_what_is_in_force_unless_a_block_covers_it(self):
        blocked = self.person.blocks.values_list("scope", flat=True)
        effective = [each for each in self.person.beliefs.all() if each.in_force(timezone.now())]
        for scope, held in self.plans().items():
            due = {each for each in effective if covers(each.applied_scope, scope)}
            assert set(held) == (set() if any(covers(each, scope) for each in blocked) else due)

    def teardown(self):
        try:
            assert list(damage()) == []
        finally:
            transaction.savepoint_rollback(self.savepoint)


@pytest.mark.django_db
@pytest.mark.parametrize("runs", [12])
def test_blocked_words_reach_no_plan_in_that_scope(runs):
    run_state_machine_as_test(Twins, settings=settings(max_examples=runs, stateful_step_count=12))
