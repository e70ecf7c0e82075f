"""A first filter on what a model may propose about the person. It never applies to what they declare."""

from personal.rules.guard.codes import check_kind
from personal.rules.guard.hidden_text import check_hidden_text
from personal.rules.guard.wording import check_imported_wording, check_wording, doubtful_lines

__all__ = ["check_hidden_text", "check_imported_wording", "check_kind", "check_wording", "doubtful_lines"]
