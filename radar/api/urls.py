from django.urls import path

from radar.api import views

urlpatterns = [
    path("items/", views.Items.as_view()),
    path("items/batch/", views.Batch.as_view()),
    path("items/withdraw/", views.WithdrawThread.as_view()),
    path("items/<str:id>/", views.ItemDetail.as_view()),
    path("items/<str:id>/withdraw/", views.Withdraw.as_view()),
    path("items/<str:id>/wait/", views.WaitForAnswer.as_view()),
    path("items/<str:id>/bridge/", views.Bridges.as_view()),
    path("context/", views.Context.as_view()),
    path("timing/", views.Timing.as_view()),
    path("source/", views.OwnSource.as_view()),
]
