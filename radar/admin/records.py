from typing import Any

from django.contrib import admin
from django.urls import reverse
from django.utils.html import format_html_join

from personal.admin.base import AuditAdmin, site, steps
from personal.core.integrity import faults_of
from radar.models import HumanReceipt, Item, Nudge, Watch

ITEMS_LISTED = 200


def decision_links(items: list[Item]) -> str:
    rows = [(reverse("admin:radar_decision_change", args=[item.pk]), item.label) for item in items]
    return format_html_join(", ", '<a href="{}">{}</a>', rows)


@admin.register(Watch, site=site)
class WatchAdmin(AuditAdmin):
    TERMS = (
        *("scope", "need", "standings", "published_from", "require", "exclude", "default_deadline"),
        *("claim_text", "claim_scope", "claim_relation", "removed_at"),
    )

    list_display = ("scope", "need", "claim_text", "person", "revision", "revised_at", "removed_at")
    list_filter = ("need", ("removed_at", admin.EmptyFieldListFilter))
    list_select_related = ("person",)
    search_fields = ("scope", "claim_text")
    fields = (*TERMS, "person")

    def audit(self, watch: Watch) -> dict[str, Any]:
        revisions = watch.revisions()
        compared = {name: name.replace("_", " ") for name in self.TERMS}
        return {"steps": steps(watch, revisions, compared), "damage": faults_of(watch, revisions)}


@admin.register(HumanReceipt, site=site)
class HumanReceiptAdmin(AuditAdmin):
    list_display = ("presented_at", "decision", "revision", "resolution", "page", "person")
    list_filter = ("page", "presented_at")
    list_select_related = ("person", "item")
    search_fields = ("=item__public_id", "item__key", "item__title")
    fields = (*list_display, "digest")

    def decision(self, receipt: HumanReceipt) -> str:
        return decision_links([receipt.item])


@admin.register(Nudge, site=site)
class NudgeAdmin(AuditAdmin):
    list_display = ("sent_at", "service", "despite", "person")
    list_filter = ("sent_at",)
    list_select_related = ("person",)
    search_fields = ("service",)
    fields = (*list_display, "carried")

    def carried(self, nudge: Nudge) -> str:
        return decision_links(list(nudge.items.order_by("pk")[:ITEMS_LISTED]))
