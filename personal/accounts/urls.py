from django.contrib.auth.views import LogoutView
from django.urls import path, re_path

from personal.accounts import source_views, views

urlpatterns = [
    path("login/", views.SignIn.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("settings/password/", views.ChangePassword.as_view(), name="password"),
    path("settings/people/", views.people, name="people"),
    path("sources/", source_views.source_list, name="sources"),
    re_path(r"^sources/new/(?P<kind>model|system)/$", source_views.add_source, name="add-source"),
    path("sources/<int:pk>/", source_views.source_page, name="source"),
    path("sources/<int:pk>/heard/", source_views.heard_from, name="source-heard"),
    path("sources/<int:pk>/connect/", source_views.token_page, name="source-token"),
    path("sources/<int:pk>/token/", source_views.replace_token, name="replace-token"),
    path("sources/<int:pk>/revoke/", source_views.revoke_source, name="revoke-source"),
]
