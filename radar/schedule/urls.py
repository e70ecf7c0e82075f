from django.urls import include, path

from radar.rules.context import Key
from radar.schedule import views

QUIET, FOCUS = {"key": Key.DO_NOT_DISTURB}, {"key": Key.FOCUS_MODE}
status = [
    path("do-not-disturb/", views.declare, {**QUIET, "value": "on"}, name="do-not-disturb"),
    path("do-not-disturb/lift/", views.declare, {**QUIET, "value": "off"}, name="lift-quiet-hours"),
    path("do-not-disturb/end/", views.end_declaration, QUIET, name="end-do-not-disturb"),
    path("focus/", views.declare, {**FOCUS, "value": "blockers_only"}, name="focus"),
    path("focus/end/", views.end_declaration, FOCUS, name="end-focus"),
    path("away/", views.set_away, {"away": True}, name="away"),
    path("away/end/", views.set_away, {"away": False}, name="end-away"),
    path("meeting/end/", views.end_meeting, name="end-meeting"),
    path("meeting/resume/", views.resume_meeting, name="resume-meeting"),
]

urlpatterns = [
    path("status/", include(status)),
    path("settings/", views.day, name="settings"),
    path("settings/quiet-hours/", views.quiet_hours, name="quiet-hours"),
    path("settings/agents/", views.agents, name="agent-settings"),
]
