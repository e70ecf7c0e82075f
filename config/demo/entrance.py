"""What only the demo's server has: a link that signs its person in."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.signing import BadSignature, Signer
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse

from config import urls
from personal.models import Person


def _signer() -> Signer:
    return Signer(salt="demo", sep=".")


def entrance_path(person: Person, page: str) -> str:
    return reverse("demo", args=[_signer().sign_object([person.pk, page])])


@login_not_required
def enter(request: HttpRequest, token: str) -> HttpResponse:
    try:
        pk, page = _signer().unsign_object(token)
    except BadSignature:
        raise Http404 from None
    login(request, get_object_or_404(Person, pk=pk), backend="django.contrib.auth.backends.ModelBackend")
    return redirect(page)


urlpatterns = [path("demo/<str:token>/", enter, name="demo"), *urls.urlpatterns]
