"""The one sentence that answers "Why now?". The decision's own reasons fold below it."""

from personal.templatetags.words import when
from radar.models import Decision, Item
from radar.rules.circumstances import Situation
from radar.rules.timing import Mode

_ONLY_LISTED = {
    Decision.Muted.REOPENED.value: "you reopened it",
    Decision.Muted.UNRESOLVED.value: "nothing shows yet how it bears on the claim that you follow",
    Decision.Muted.SOURCE.value: "its source said that it needn't",
}


def why_now(item: Item, situation: Situation) -> str:
    decision, inbox_state = item.decision, item.inbox_state
    if decision.status == Decision.Status.WITHDRAWN:
        if decision.trigger == Decision.Trigger.DISMISSED:
            return "You closed it unread, with the rest from its source."
        state = inbox_state.question.state_at(situation.now)
        return state.words if state.called_off else "It was taken back before it reached you."
    if inbox_state.came_back:
        return f"You put it off, and it came back at {when(inbox_state.surfaced_at)} as you asked."
    if decision.muted_by == Decision.Muted.BOUNDARY:
        rule = next((each["ref"] for each in decision.reasons if each["dimension"] == "boundary"), "")
        return f"It didn't ask for your attention, because your boundary {rule} holds it back."
    if decision.muted_by:
        cause = _ONLY_LISTED.get(decision.muted_by, "you chose that")
        return f"It didn't ask for your attention, because {cause}."
    if inbox_state.late_since:
        missed = ", and its deadline passed" if decision.status == Decision.Status.EXPIRED else ""
        return f"It should have come at {when(inbox_state.late_since)}, but Tactful wasn't running{missed}."
    if decision.status == Decision.Status.EXPIRED:
        return f"Its deadline passed at {when(item.acts_by)}, before it could be brought to you."
    if decision.mode == Mode.AVAILABLE:
        return "It isn't pressing, so it was only listed."
    if inbox_state.due_at is None:
        due = f": it would have come {when_it_comes(item, situation)}" if decision.pending else ""
        return f"You opened it before its turn{due}."
    return _why_it_fell_due(item)


def _why_it_fell_due(item: Item) -> str:
    decision, inbox_state = item.decision, item.inbox_state
    at_once = inbox_state.due_at == item.received_at
    if any(reason["ref"] == "delay-exceeds-interruption" for reason in decision.reasons):
        return "You let its source interrupt you, and it said that this couldn't wait for your break."
    if decision.mode == Mode.DIGEST and at_once:
        return "It took the place of an earlier one that was in your inbox."
    if decision.mode == Mode.DIGEST:
        return f"It wasn't pressing, so it waited for your digest at {when(decision.deliver_after)}."
    if decision.mode == Mode.QUEUE:
        return f"No break was in sight, so it came with your digest at {when(inbox_state.due_at)}."
    if at_once:
        return "You were free, and it wasn't one to leave for the next digest."
    if inbox_state.held_by:
        came = when(inbox_state.due_at)
        return f"It arrived while you counted as busy, and came at {came}, once you were free."
    return "Your day changed, so it could no longer wait for a digest."


def when_it_comes(item: Item, situation: Situation) -> str:
    if item.decision.mode == Mode.DIGEST:
        return f"in the digest at {when(item.decision.deliver_after)}"
    if situation.next_break:
        return f"at your break, {when(situation.next_break)}"
    # With no break in sight it is queued, but once the person is free the table may choose the digest.
    if item.acts_by and not item.skips_digest and situation.digest_would_serve(item.acts_by):
        return f"in the digest at {when(situation.digest)}"
    return f"at your next break, or at {when(situation.digest)}"
