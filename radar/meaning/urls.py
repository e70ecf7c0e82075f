from django.urls import path

from radar.meaning import views

urlpatterns = [
    path("about/tidy/fetch-model/", views.fetch_model, name="fetch-model"),
]
