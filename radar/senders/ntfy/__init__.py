"""ntfy's publishing protocol (https://docs.ntfy.sh/publish/)."""
