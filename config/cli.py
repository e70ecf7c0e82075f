"""`tactful X` is `manage.py X`. Django's own commands pass through.

Imports wait until they are needed, since a hook runs this at every step of an agent's work.
"""

import io
import os
import sys

from config import client


def main() -> None:
    _speak_utf8()
    match sys.argv[1:]:
        case ["--version" | "version"]:
            from importlib.metadata import version

            sys.stdout.write(f"{version('tactful')}\n")
        case ["help", command] if command in client.COMMANDS:
            _run_client(command, ["--help"])
        case [command, *arguments] if command in client.COMMANDS:
            _run_client(command, arguments)
        case _:
            _run_django()


def _speak_utf8() -> None:
    """Python does so itself in the C locale, but not in every other that has only ASCII."""
    if sys.getfilesystemencoding() == "ascii":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _run_client(command: str, arguments: list[str]) -> None:
    from config.client.main import main

    sys.exit(main(command, arguments))


def _run_django() -> None:
    from config import demo
    from config.management.utility import Utility

    # The database, its log and any backup hold a person's private records.
    os.umask(0o077)
    if sys.argv[1:2] == ["demo"]:
        # Before any settings load, since loading the real ones makes the user's data folder.
        os.environ["DJANGO_SETTINGS_MODULE"] = demo.SETTINGS
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    Utility(sys.argv).execute()
