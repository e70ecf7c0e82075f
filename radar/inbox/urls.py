from django.urls import include, path, re_path

from radar.inbox import act_views, item_views, views

item = [
    path("", item_views.item_page, name="item"),
    path("done/", act_views.done, name="done"),
    path("later/", act_views.later, name="later"),
    path("undo/", act_views.undo, name="undo"),
    path("reply/", act_views.reply, name="reply"),
    path("pickup/", act_views.pickup, name="pickup"),
    path("feedback/", item_views.feedback, name="feedback"),
    path("full-text/", item_views.full_text, name="full-text"),
    path("reopen/", item_views.reopen, name="reopen"),
    path("erase/", item_views.erase_item, name="erase-item"),
    path("bridge/", item_views.give_bridge, name="give-bridge"),
]

urlpatterns = [
    path("inbox/", views.inbox, name="inbox"),
    path("inbox/next-question/", item_views.next_question, name="next-question"),
    path("inbox/count/", views.count, name="count"),
    path("inbox/aside/", views.aside, name="aside"),
    path("inbox/today/", views.today, name="today"),
    path("inbox/done/", act_views.done_with_all, name="done-with-all"),
    path("inbox/<slug:name>/done/", act_views.done_with_fold, name="done-with-fold"),
    path("inbox/undo/", act_views.undo, name="undo-all"),
    re_path(r"^inbox/(?P<name>missed|waiting|later|available|withheld)/$", views.tray, name="tray"),
    path("items/<slug:public_id>/", include(item)),
    path("bridges/<int:pk>/confirm/", item_views.settle_bridge, {"confirmed": True}, name="confirm-bridge"),
    path("bridges/<int:pk>/refuse/", item_views.settle_bridge, {"confirmed": False}, name="refuse-bridge"),
    path("sources/<int:pk>/done/", act_views.done_with_source, name="done-with-source"),
]
