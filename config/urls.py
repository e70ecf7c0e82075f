from csp.decorators import csp_update
from django.urls import URLPattern, URLResolver, include, path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

import personal.admin
import radar.admin  # noqa: F401
from config import views
from personal.api.base import NoSuchRoute
from radar.views.site import root

# Swagger UI draws its icons from data: URLs.
api_page = csp_update({"img-src": ["'self'", "data:"]})(
    SpectacularSwaggerSplitView.as_view(url_name="schema", template_name="api.html")
)

api: list[URLPattern | URLResolver] = [
    path("", include("personal.api.urls")),
    path("", include("radar.api.urls")),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", api_page, name="api-docs"),
    re_path("", NoSuchRoute.as_view()),
]

urlpatterns = [
    path("api/v1/", include(api)),
    path("", root),
    path("sources/new/agent/<slug:host>/", views.add_agent, name="add-agent"),
    path("sources/<int:pk>/connect/<slug:host>/", views.connect_agent, name="connect-agent"),
    path("", include("personal.urls")),
    path("", include("radar.urls")),
    path("admin/", personal.admin.site.urls),
]
