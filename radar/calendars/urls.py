from django.urls import path

from radar.calendars import views

urlpatterns = [
    path("settings/calendars/", views.calendar_list, name="calendars"),
    path("settings/calendars/what-counts/", views.what_counts, name="what-counts"),
    path("settings/calendars/<int:pk>/sync/", views.sync, name="sync-calendar"),
    path("settings/calendars/<int:pk>/rename/", views.rename, name="rename-calendar"),
    path("settings/calendars/<int:pk>/remove/", views.remove, name="remove-calendar"),
]
