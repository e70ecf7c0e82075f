from django.urls import path

from radar.history import views

urlpatterns = [
    path("history/", views.history, name="history"),
    path("week/", views.week, name="week"),
]
