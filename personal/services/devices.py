"""Signing a phone in with a code, and signing a device out from another."""

from datetime import datetime
from typing import Any

from django.contrib.auth.signals import user_logged_in
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils import timezone

from personal import signals
from personal.models import Person, SignInCode
from personal.queries.devices import NAME, SIGNED_IN_AT, Device, devices_of, usable_codes
from personal.rules.refusal import NotFound, Refusal
from personal.rules.user_agents import device_name
from personal.services.locks import lock


@transaction.atomic
def issue_sign_in_code(*, by: Person, secret: str, now: datetime) -> None:
    lock(by)
    fields = {"secret_hash": SignInCode.hash(secret), "expires_at": now + SignInCode.LASTS}
    SignInCode.objects.update_or_create(person=by, defaults=fields)


@transaction.atomic
def use_sign_in_code(*, secret: str, now: datetime) -> Person:
    """Whose code it is. Of several servers that are given it at once, only one can delete its row."""
    codes = usable_codes(secret, now)
    if code := codes.filter(person__is_active=True).first():
        lock(code.person)
        deleted, _ = codes.delete()
        if deleted:
            return code.person
    raise Refusal(
        "CODE_USED",
        "That code has been used, or is more than five minutes old. Make a new one under Settings › Devices.",
    )


@transaction.atomic
def sign_out_device(*, by: Person, device_id: str, now: datetime) -> Device:
    lock(by)
    for device in devices_of(by, now):
        if device.id == device_id:
            Session.objects.filter(pk=device.session_key).delete()
            return device
    raise NotFound("device")


@receiver(user_logged_in)
def name_device(request: HttpRequest, **signal: Any) -> None:
    request.session[NAME] = device_name(request.headers.get("User-Agent", ""))
    request.session[SIGNED_IN_AT] = timezone.now().isoformat()


@receiver(post_save, sender=Person)
def follow_password(instance: Person, created: bool, **signal: Any) -> None:
    """What the old password opened ends with it."""
    # Django holds a new password here until it is saved, and doesn't when it only upgrades the hash.
    if not created and getattr(instance, "_password", None) is not None:
        with transaction.atomic():
            lock(instance)
            SignInCode.objects.filter(person=instance).delete()
            signals.password_changed.send(Person, person=instance)
