"""What a model is told when it connects. Each tool describes itself."""

from personal.models import Source
from radar.items.judging import scopes_in_use

SCOPES_LISTED = 50

_HOW_TO_WORK = """\
Tactful stands between you and the person you work for. It picks the moment at which to show them what you \
send, and it holds what they allow you to assume about them.

1. Before you start a task, call personal_plan for its scope, and follow the text that it returns.
2. While they aren't talking to you, tell them things with radar_submit. When you can't go on without an \
answer, call radar_ask, and then radar_wait for as long as the state is `waiting`. Silence is no consent.
3. When an item no longer needs them, call radar_withdraw.
4. When you learn something lasting about how they work, call personal_propose. It counts only once they \
have approved it and a plan holds it.

An error starts with a code, and says how to mend the call. After UNAVAILABLE or RATE_LIMITED, wait and \
repeat it."""


def instructions_for(source: Source) -> str:
    permissions = ", ".join(source.permissions) or "none"
    return f"{_HOW_TO_WORK}\n\nYour permissions: {permissions}. {about_scopes(source)}"


def about_scopes(source: Source) -> str:
    widest_first = sorted(scopes_in_use(source), key=lambda scope: scope.count(":"))
    listed = ", ".join(sorted(widest_first[:SCOPES_LISTED]))
    more = " and others" if len(widest_first) > SCOPES_LISTED else ""
    return (
        "A scope is a path such as work:search, which covers all below it; * covers everything. "
        f"You may use {source.scope} and any scope below it. Prefer those in use: {listed}{more}."
    )
