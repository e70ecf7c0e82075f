from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from personal.accounts.sources import planners, told_about
from personal.beliefs.assessment import beliefs_of
from personal.beliefs.declarations import (
    declare,
    edit_declaration,
    restore_declaration,
    retire_declaration,
)
from personal.beliefs.erasure import erasable_with, erase_together, still_told
from personal.beliefs.forms import ActForm, EraseForm, RuleForm
from personal.beliefs.records import entries, record_called, where_blocked
from personal.beliefs.review import offers, similar_to
from personal.beliefs.tidying import accept_belief
from personal.beliefs.uses import uses_of
from personal.core.forms import showing_refusals
from personal.core.integrity import faults_of
from personal.core.pages import PersonRequest, back, cleaned, confirmed, posted, what_remains
from personal.models import Declaration
from personal.rules.precedence import Statement
from personal.rules.scopes import EVERYTHING


def new_rule(request: PersonRequest) -> HttpResponse:
    def write(statement: Statement) -> str:
        return f"Wrote {declare(by=request.user, statement=statement, now=timezone.now())}."

    return _form_page(
        request, "personal/beliefs/rule_new.html", Statement(text="", scope=EVERYTHING), write, {}
    )


def reword(request: PersonRequest, number: int) -> HttpResponse:
    """Make a belief the person's rule, after they have edited it."""
    belief, now = get_object_or_404(beliefs_of(request.user), number=number), timezone.now()
    if not belief.is_open:
        return redirect(belief)

    def write(statement: Statement) -> str:
        seen = cleaned(ActForm(request.POST))["seen"]
        replaces = earlier[0] if earlier and "replace" in request.POST else None
        rule = accept_belief(
            belief=belief,
            how="adopt",
            by=request.user,
            statement=statement,
            replaces=replaces,
            seen=seen,
            confirmed=confirmed(request),
            now=now,
        )
        instead = f", in place of {replaces}" if replaces else ""
        return f"{belief} is now your own {rule}{instead}.{where_blocked([rule])}"

    earlier = similar_to(request.user, [belief], now)[0] if belief.is_document else []
    context = {"belief": belief, "earlier": earlier, "then": "review"}
    return _form_page(request, "personal/beliefs/rule_new.html", belief.as_statement(now), write, context)


def rule_page(request: PersonRequest, number: int) -> HttpResponse:
    rule, now = get_object_or_404(request.user.declarations, number=number), timezone.now()

    def write(statement: Statement) -> str:
        successor = edit_declaration(declaration=rule, by=request.user, statement=statement, now=now)
        return f"{successor} now stands in place of {rule}.{where_blocked([successor])}"

    revisions = rule.revisions()
    context = {
        "rule": rule,
        "entry": entries([rule], now)[0],
        "told": told_about(rule.scope, planners(request.user)),
        "successor": record_called(request.user, rule.replaced_by)
        if rule.replaced_by
        else rule.retired_at and rule.successors.first(),
        "can_be_restored": rule.can_be_restored(now),
        "same_words": erasable_with(rule),
        "uses": uses_of(rule),
        "revisions": revisions,
        "damage": faults_of(rule, revisions),
    }
    return _form_page(request, "personal/beliefs/rule.html", rule.statement, write, context)


def _form_page(
    request: PersonRequest,
    template: str,
    initial: Statement,
    write: Callable[[Statement], str],
    context: dict[str, Any],
) -> HttpResponse:
    """The form for a rule, with the line that it would add to plans. A preview writes nothing."""
    form = RuleForm(posted(request), initial=asdict(initial))
    if form.is_valid() and "preview" not in request.POST:
        with showing_refusals(form):
            messages.success(request, write(form.statement()))
            return redirect(context.get("then", "about"))
    shown = [form.statement()] if form.is_valid() else [] if form.is_bound or not initial.text else [initial]
    return render(request, template, {**context, "form": form, "offers": offers(request.user, shown)})


@require_POST
def retire(request: PersonRequest, number: int) -> HttpResponse:
    rule = _acted_on(request, number)
    retire_declaration(declaration=rule, by=request.user, now=timezone.now())
    messages.success(request, f"Retired {rule}. Later plans go without it.{still_told(rule, timezone.now())}")
    return back(request, rule)


@require_POST
def restore(request: PersonRequest, number: int) -> HttpResponse:
    rule = _acted_on(request, number)
    beside = f" That changes nothing about {rule.replaced_by}." if rule.replaced_by else ""
    restore_declaration(declaration=rule, by=request.user, confirmed=confirmed(request), now=timezone.now())
    messages.success(
        request, f"Restored {rule}.{where_blocked([rule]) or ' Agents are told it again.'}{beside}"
    )
    return back(request, rule)


@require_POST
def erase(request: PersonRequest, number: int) -> HttpResponse:
    rule = _acted_on(request, number)
    also = cleaned(EraseForm(request.POST))["also"].split()
    erased, left = erase_together(record=rule, by=request.user, also=also, now=timezone.now())
    messages.success(request, f"Erased {', '.join(erased)}. {what_remains(left)}")
    return back(request, rule)


def _acted_on(request: PersonRequest, number: int) -> Declaration:
    rule: Declaration = get_object_or_404(request.user.declarations, number=number)
    request.turn_back_to = rule  # type: ignore[attr-defined]
    return rule
