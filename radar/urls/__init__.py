from radar.integrations import urls as integrations
from radar.urls import accounts, pages

urlpatterns = [*pages.urlpatterns, *accounts.urlpatterns, *integrations.urlpatterns]
