from django.urls import path

from radar.accounts import device_views, views

urlpatterns = [
    path("setup/<str:token>/", views.setup, name="setup"),
    path("welcome/", views.welcome, name="welcome"),
    path("account-deleted/", views.account_deleted, name="account-deleted"),
    path("settings/devices/", device_views.device_list, name="devices"),
    path("settings/devices/code/", device_views.code_page, name="phone-code"),
    path("settings/devices/<slug:device_id>/sign-out/", device_views.sign_out, name="sign-out-device"),
    path("phone/", device_views.sign_in_with_code, name="phone-sign-in"),
]
