"""What the pages of both apps share."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponseRedirect
from django.shortcuts import redirect, resolve_url
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.text import get_text_list
from django_htmx.middleware import HtmxDetails

from personal.core.scrubbing import unfinished_scrubs
from personal.models import Person
from personal.rules.refusal import Refusal

PAGE_SIZE = 25


class PersonRequest(HttpRequest):
    """A request that got past the sign-in middleware."""

    user: Person
    # Set when the page may be out of date: "backlog" or "disk".
    behind: str


def posted(request: HttpRequest) -> Any:
    """The data to bind a form to, if it was posted."""
    return request.POST if request.method == "POST" else None


def is_htmx(request: HttpRequest) -> bool:
    """The answer will be put into a page that is already open."""
    return bool(HtmxDetails(request))


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """The data of a button's form, which has no page of its own to show errors on."""
    if not form.is_valid():
        raise Refusal(
            "INVALID_FIELD", " ".join(str(error) for errors in form.errors.values() for error in errors)
        )
    return form.cleaned_data


def back(request: HttpRequest, default: Any = "inbox") -> HttpResponseRedirect:
    """To the page that the form named as `next`, if it is one of ours."""
    target = request.POST.get("next", "")
    return redirect(target if _is_ours(target) else resolve_url(default))


def page_of_form(request: HttpRequest) -> str:
    """The page on which a posted form stood. Its own address may take nothing but a POST."""
    referer = request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(referer, {request.get_host(), urlsplit(settings.BASE_URL).netloc}):
        page = urlsplit(referer)._replace(scheme="", netloc="").geturl()
        if _is_ours(page):
            return page
    return back(request).url


def _is_ours(target: str) -> bool:
    return target.startswith("/") and target.isprintable() and url_has_allowed_host_and_scheme(target, None)


def page_of(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def what_remains(others: Sequence[object] = ()) -> str:
    """Where erased words may still be, so that a page never claims more than is true yet."""
    names = get_text_list([str(other) for other in others], "and")
    remains = "Older backups keep its words" + (f", and so may {names}." if others else ".")
    return f"{remains} {copies_remain()}".strip()


def copies_remain() -> str:
    if not unfinished_scrubs().exists():
        return ""
    return "Copies may stay in the database's files for some minutes, until Tactful has cleared them."
