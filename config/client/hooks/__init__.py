"""`tactful hook`. Start at `moments`, which acts on an event that one of `hosts` has read."""
