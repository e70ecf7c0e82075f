from django.urls import path

from personal.importing import views

urlpatterns = [
    path("about/import/", views.import_page, name="import"),
]
