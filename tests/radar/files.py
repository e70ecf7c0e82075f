"""Calendars around 15 October 2026, small feeds, and the clock's round of both."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from django.utils.html import escape

from radar.clock import CALENDARS, FEEDS
from tests.radar.calendars.ical_files import event

UNREADABLE = event("DTSTART;TZID=Nowhere:20261020T090000", "DURATION:PT1H", uid="odd")


def meeting(start="1400", end="1530", *lines, day=15):
    times = f"DTSTART:202610{day}T{start}00Z", f"DTEND:202610{day}T{end}00Z"
    return event(*times, *lines, uid=f"{day}-{start}")


def entry(name, more=""):
    return f"<item><title>{name}</title><description>About {name}</description>{more}</item>"


def rss(*entries, title="News"):
    return f'<rss version="2.0"><channel><title>{title}</title>{"".join(entries)}</channel></rss>'.encode()


def opml(*feeds):
    outlines = "".join(f'<outline type="rss" text="{title}" xmlUrl="{url}"/>' for title, url in feeds)
    return f'<opml version="2.0"><body>{outlines}</body></opml>'.encode()


def upload(content, name="export.ics"):
    return SimpleUploadedFile(name, content)


def poll():
    """Run the jobs that are due, and count them."""
    due = [(job, row) for job in (CALENDARS, FEEDS) for row in job.due(timezone.now())]
    for job, row in due:
        job.run(row)
    return len(due)


def refused(pages, path, **data):
    """The errors on a form that was turned back."""
    response = pages.post(path, data)
    assert response.status_code == 200
    errors = " ".join(error for errors in response.context["form"].errors.values() for error in errors)
    assert "s3cret" not in errors
    assert response.context["form"]["url"].value() == data.get("url")
    assert escape(data.get("url", "")) in response.text, "the link stays in its field"
    return errors


def writes(captured):
    statements = [query["sql"] for query in captured]
    return [sql for sql in statements if sql.startswith(("INSERT", "UPDATE", "DELETE"))]
