from django.urls import path

from radar.data import views

urlpatterns = [
    path("settings/your-data/", views.your_data, name="your-data"),
    path("settings/your-data/export/", views.export, name="export"),
    path("settings/your-data/retention/", views.choose_retention, name="retention"),
    path("settings/your-data/erase-labels/", views.erase_labels, name="erase-labels"),
]
