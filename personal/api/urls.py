from django.urls import path

from personal.api import views

urlpatterns = [
    path("observations/", views.Observations.as_view()),
    path("typed/", views.Typed.as_view()),
    path("proposals/", views.Proposals.as_view()),
    path("proposals/<str:id>/", views.ProposalDetail.as_view()),
    path("plans/", views.Plans.as_view()),
    path("plans/<str:id>/", views.PlanDetail.as_view()),
]
