"""Django's command runner, as `tactful` uses it."""

from django.core.management import BaseCommand, ManagementUtility, get_commands

from config import client

_APPS = ("config", "personal", "radar")
# Django's commands that use the database without declaring `requires_migrations_checks`.
_USE_THE_DATABASE = ("axes_", "clearsessions", "dumpdata", "loaddata", "shell")


class Utility(ManagementUtility):
    def fetch_command(self, subcommand: str) -> BaseCommand:
        """Where Django would warn of unapplied migrations, apply them."""
        from config.database import prepare_database

        command: BaseCommand = super().fetch_command(subcommand)
        command.requires_migrations_checks |= subcommand.startswith(_USE_THE_DATABASE)
        command.check_migrations = prepare_database  # type: ignore[method-assign]
        return command

    def main_help_text(self, commands_only: bool = False) -> str:
        """Tactful's own commands, each with what it does."""
        if commands_only or self.settings_exception:
            return super().main_help_text(commands_only)
        own = {name: self.fetch_command(name).help for name, app in get_commands().items() if app in _APPS}
        lines = [f"  {name:<13}{does}" for name, does in sorted({**own, **client.COMMANDS}.items())]
        rest = (
            "`tactful help COMMAND` gives a command's options, and `tactful help --commands` adds Django's."
        )
        return "\n".join(["usage: tactful COMMAND", "", *lines, "", rest])
