from typing import Any

from django.contrib import messages
from django.contrib.auth import views
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.urls import reverse_lazy
from django.views.csrf import csrf_failure

from personal.views.base import is_htmx, page_of_form
from personal.views.repeats import repeated

SIGNED_OUT = "Your sign-in had ended, so that wasn't done. Sign in, and then try it again."


class SignIn(views.LoginView):
    template_name = "personal/login.html"


class ChangePassword(SuccessMessageMixin, views.PasswordChangeView):
    template_name = "personal/password.html"
    success_url = reverse_lazy("password")
    success_message = "Your password is changed, and any other browser is signed out."


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        """After a POST, signing in leads back to the form's page. The act is never done for them."""
        if request.method != "POST" or is_htmx(request):
            return super().handle_no_permission(request, view_func)
        if first := repeated(request):
            return first
        messages.error(request, SIGNED_OUT)
        return views.redirect_to_login(page_of_form(request))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in changes the CSRF token, so the second of two clicks on that form arrives here."""
    return repeated(request) or csrf_failure(request, reason)
