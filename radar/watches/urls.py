from django.urls import path

from radar.watches import views

urlpatterns = [
    path("watches/", views.watch_list, name="watches"),
    path("watches/new/", views.watch_page, name="add-watch"),
    path("watches/<int:pk>/", views.watch_page, name="watch"),
    path("watches/<int:pk>/remove/", views.remove_watch, name="remove-watch"),
]
