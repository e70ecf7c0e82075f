from django.urls import path

from radar.feeds import views

urlpatterns = [
    path("feeds/", views.feed_list, name="feeds"),
    path("feeds/<int:pk>/", views.feed_page, name="feed"),
    path("feeds/<int:pk>/sync/", views.sync, name="sync-feed"),
    path("feeds/<int:pk>/remove/", views.remove, name="remove-feed"),
]
