"""What the tests of the inbox, History and the week share."""

from radar.models import HumanReceipt, InboxState

HTMX = {"HX-Request": "true"}


def send_many(source, count, **fields):
    items = [{"title": f"Title {n}.", "text": f"Words of item {n}.", **fields} for n in range(count)]
    return source.created("items/batch/", {"items": items})["results"]


def tray_of(item):
    return InboxState.objects.get(item__public_id=item["id"]).tray


def presented():
    return set(HumanReceipt.objects.values_list("item__public_id", flat=True))
