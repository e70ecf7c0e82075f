"""What a sender wrote, on a page."""

from dataclasses import replace
from typing import Any

from django import template
from django.template import Context
from django.utils.safestring import SafeString, mark_safe

from personal.rules.display.characters import prepared
from personal.rules.display.html import to_html
from personal.rules.display.parsing import MAX_COST, cost_of
from personal.rules.display.style import Format
from radar.services.receipts import Shown

register = template.Library()

# What the texts of one page may cost to parse. Once it is spent, those that aren't short are shown plain.
PAGE_BUDGET = 2 * MAX_COST
SHORT = 300


@register.simple_tag(takes_context=True)
def sent_text(context: Context, card: Shown) -> SafeString:
    style = card.item.shown_style
    if style.format != Format.PLAIN and SHORT < (cost := cost_of(prepared(card.text, style))) <= MAX_COST:
        # The bottom of the render context is shared by all the templates of a page.
        page: dict[Any, Any] = context.render_context.dicts[0]
        spent = page.get("parsing_cost", 0) + cost
        if spent > PAGE_BUDGET:
            style = replace(style, format=Format.PLAIN)
        else:
            page["parsing_cost"] = spent
    return mark_safe(to_html(card.text, style))
