"""A refusal in words that may be kept. Its detail may quote the sender, and that could never be erased."""

import re

from personal.rules.refusal import NotAllowed, Refusal

_CAUSES = {
    "INVALID_JSON": "What it sent wasn't valid JSON",
    "UNKNOWN_FIELD": "It sent a field that Tactful doesn't know",
    "MISSING_FIELD": "It left out a field that is required",
    "LIMIT_EXCEEDED": "Something in it was past a limit",
    "RATE_LIMITED": "It sent more requests than the rate limit allows",
    "TOO_MANY_OPEN": "It has as many items waiting or due as one source may",
    "TOO_LARGE": "It was too large",
    "NOT_FOUND": "It asked for something that isn't there",
    "KEY_REUSED": "It used the key of an earlier request for different content",
    "UNSUPPORTED": "It asked for something that Tactful doesn't offer",
    "QUOTE_NOT_FOUND": "It quoted words that you aren't known to have typed",
    "BLOCKED": "It proposed something that you blocked or turned down",
}
_FIELD_PATH = re.compile(r"[a-z_0-9.\[\]]{1,60}")


def summarize(refusal: Refusal) -> str:
    if isinstance(refusal, NotAllowed):
        # These speak only of the source's own permissions and scope.
        return f"{refusal.detail} ({refusal.code})"
    ours = refusal.code != "UNKNOWN_FIELD" and _FIELD_PATH.fullmatch(refusal.field or "")
    where = f", field {refusal.field}" if ours else ""
    cause = _CAUSES.get(refusal.code, "Something in it couldn't be accepted")
    return f"{cause} ({refusal.code}{where}). The reply that it got says how to mend that."
