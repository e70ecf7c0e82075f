"""The wording check. Each module builds on the one before: displayed, words, clauses, passage, check."""

from radar.rules.wording.check import Wording

__all__ = ["Wording"]
