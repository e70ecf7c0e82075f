from django.apps import AppConfig


class RadarConfig(AppConfig):
    name = "radar"

    def ready(self) -> None:
        from radar.items import receivers  # noqa: F401
