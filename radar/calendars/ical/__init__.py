"""Expands an iCalendar file into busy intervals. Only the child process of `reader` imports this."""
