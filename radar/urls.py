from django.urls import include, path, re_path

from radar.rules.context import Key
from radar.views import accounts, context, devices, history, inbox, item_actions, items, site, watches

item = [
    path("", items.item_page, name="item"),
    path("done/", item_actions.done, name="done"),
    path("later/", item_actions.later, name="later"),
    path("undo/", item_actions.undo, name="undo"),
    path("reply/", item_actions.reply, name="reply"),
    path("feedback/", items.feedback, name="feedback"),
    path("full-text/", items.full_text, name="full-text"),
    path("reopen/", items.reopen, name="reopen"),
    path("erase/", items.erase_item, name="erase-item"),
    path("bridge/", items.give_bridge, name="give-bridge"),
]

QUIET, FOCUS = {"key": Key.DO_NOT_DISTURB}, {"key": Key.FOCUS_MODE}
status = [
    path("do-not-disturb/", context.declare, {**QUIET, "value": "on"}, name="do-not-disturb"),
    path("do-not-disturb/lift/", context.declare, {**QUIET, "value": "off"}, name="lift-quiet-hours"),
    path("do-not-disturb/end/", context.end_declaration, QUIET, name="end-do-not-disturb"),
    path("focus/", context.declare, {**FOCUS, "value": "blockers_only"}, name="focus"),
    path("focus/end/", context.end_declaration, FOCUS, name="end-focus"),
    path("away/", context.set_away, {"away": True}, name="away"),
    path("away/end/", context.set_away, {"away": False}, name="end-away"),
    path("meeting/end/", context.end_meeting, name="end-meeting"),
    path("meeting/resume/", context.resume_meeting, name="resume-meeting"),
]

urlpatterns = [
    path("healthz", site.healthz),
    path("setup/<str:token>/", accounts.setup, name="setup"),
    path("welcome/", accounts.welcome, name="welcome"),
    path("account-deleted/", accounts.account_deleted, name="account-deleted"),
    path("inbox/", inbox.inbox, name="inbox"),
    path("inbox/next-question/", items.next_question, name="next-question"),
    path("inbox/count/", inbox.count, name="count"),
    path("inbox/aside/", inbox.aside, name="aside"),
    path("inbox/today/", inbox.today, name="today"),
    path("inbox/done/", item_actions.done_with_all, name="done-with-all"),
    path("inbox/called-off/done/", item_actions.done_with_called_off, name="done-with-called-off"),
    path("inbox/undo/", item_actions.undo, name="undo-all"),
    re_path(r"^inbox/(?P<name>missed|waiting|later|available|withheld)/$", inbox.tray, name="tray"),
    path("history/", history.history, name="history"),
    path("week/", history.week, name="week"),
    path("items/<slug:public_id>/", include(item)),
    path("status/", include(status)),
    path("bridges/<int:pk>/confirm/", items.settle_bridge, {"confirmed": True}, name="confirm-bridge"),
    path("bridges/<int:pk>/refuse/", items.settle_bridge, {"confirmed": False}, name="refuse-bridge"),
    path("sources/<int:pk>/policy/", context.source_policy, name="source-policy"),
    path("watches/", watches.watch_list, name="watches"),
    path("watches/new/", watches.watch_page, name="add-watch"),
    path("watches/<int:pk>/", watches.watch_page, name="watch"),
    path("watches/<int:pk>/remove/", watches.remove_watch, name="remove-watch"),
    path("settings/", context.day, name="settings"),
    path("settings/quiet-hours/", context.quiet_hours, name="quiet-hours"),
    path("settings/devices/", devices.device_list, name="devices"),
    path("settings/devices/code/", devices.code_page, name="phone-code"),
    path("settings/devices/<slug:device_id>/sign-out/", devices.sign_out, name="sign-out-device"),
    path("phone/", devices.sign_in_with_code, name="phone-sign-in"),
    path("settings/agents/", context.agents, name="agent-settings"),
    path("settings/your-data/", accounts.your_data, name="your-data"),
    path("settings/your-data/export/", accounts.export, name="export"),
    path("", include("radar.integrations.urls")),
]
