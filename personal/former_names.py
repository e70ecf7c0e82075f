"""Names that a release had and today's code doesn't use. Programs that import them keep working.

A module that is listed here ends with `keep_former_names(__name__)`.
"""

import sys
from dataclasses import dataclass
from typing import Any

# For each module, its former names and what they are called now.
FORMER_NAMES = {
    "personal.models.beliefs": {"Belief.evidence_in_hand": "cited", "Belief.goes_alone": "needs_own_review"},
    "personal.models.edits": {"MarkedWhenEdited": "FlaggedWhenEdited"},
    "personal.models.integrity": {
        "Checksummed.SEALED": "CHECKSUM_FIELDS",
        "Checksummed.seal": "set_checksum",
        "ErasableText.WORDS": "TEXT_FIELDS",
        "ErasableText.FIXED_WITH_WORDS": "DIGESTED_WITH_TEXT",
        "ErasableText.ERASED_WITH_WORDS": "ERASED_WITH_TEXT",
        "ErasableText.blank_words": "erase_text",
        "ErasableText.digest_of_words": "compute_digest",
        "ErasableText.words_hold": "text_matches_digest",
        "Sealed": "Checksummed",
        "Unchanging": "AppendOnly",
        "Worded": "ErasableText",
    },
    "personal.queries.export": {"WORDED": "ERASABLE"},
    "personal.queries.sources": {"sources_let_in": "token_sources", "standing_of": "current_access"},
    "personal.rules.guard.claims": {"Claim": "Predicate"},
    "personal.rules.precedence": {"MARKS": "KIND_LABELS"},
    "personal.services.authority": {"begin_act": "lock_and_check_act"},
    "personal.services.erasure": {"rejoin_history": "continue_from_last_revision"},
    "personal.services.locks": {"admit": "lock_and_authorize"},
    "personal.services.receipts": {"note_sent": "record_model_receipt"},
    "personal.services.sources": {"note_seen": "update_last_seen"},
    "radar.models.marks": {"Marks.ask": "request_attention", "Marks.file": "update_tray"},
    "radar.queries.clock": {"people_behind": "people_to_catch_up"},
    "radar.rules.units": {"mark_units": "split_by_units"},
    "radar.rules.resolution": {"mark_units": "split_by_units"},
    "radar.services.clocks": {"beat": "record_heartbeat", "stop_beating": "remove_heartbeat"},
    "radar.services.decisions": {"sound": "quarantine_damaged", "stir_channels": "request_nudge_check"},
    "radar.services.events": {"begin": "lock_and_catch_up"},
    "radar.services.nudges": {"Claim": "LeasedNudge"},
    "radar.services.polling": {
        "settle": "record_success",
        "settle_failure": "record_failure",
        "still_held": "lock_and_check_lease",
    },
}


def keep_former_names(module_name: str) -> None:
    module = sys.modules[module_name]
    for former, current in FORMER_NAMES[module_name].items():
        class_name, _, name = former.rpartition(".")
        if class_name:
            setattr(getattr(module, class_name), name, _Alias(current))
        else:
            setattr(module, name, getattr(module, current))


@dataclass(frozen=True)
class _Alias:
    """An attribute that is looked up under its current name, so it follows a subclass's own value."""

    current: str

    def __get__(self, instance: Any, owner: type) -> Any:
        return getattr(owner if instance is None else instance, self.current)

    def __set__(self, instance: Any, value: Any) -> None:
        setattr(instance, self.current, value)
