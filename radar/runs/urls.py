from django.urls import path

from radar.runs import views

urlpatterns = [
    path("agents/", views.agents, name="agents"),
    path("agents/<slug:run_id>/", views.run_page, name="run"),
    path("agents/<slug:run_id>/news/", views.news, name="run-news"),
    path("agents/<slug:run_id>/message/", views.leave_message, name="leave-message"),
    path("agents/<slug:run_id>/message/take-back/", views.take_message_back, name="take-message-back"),
    path("agents/<slug:run_id>/erase/", views.erase, name="erase-run"),
    path("sources/<int:pk>/first-run/", views.first_run, name="first-run"),
]
