"""`tactful hook`: `events` reads what a host sends, `moments` acts on it, and `wording` writes the items."""
