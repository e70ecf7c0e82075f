"""What `personal` must tell `radar`, which it may not import. Each is sent inside the act's transaction."""

from django.dispatch import Signal

# With `source`, `by` and `now`, once the source is saved with its new scope and permissions, or as revoked.
source_changed = Signal()

# With `person`, when their password is changed, on a page or by a command.
password_changed = Signal()

# With `person` and `now`, when a boundary is ended before its time.
boundary_ended = Signal()
