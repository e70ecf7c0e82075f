"""Running `tactful serve` at login, under systemd or launchd, with the settings that it last had."""

import json
import os
import plistlib
import re
import shutil
import subprocess
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError

from config.client.files import read_object, replace_file, user_folder
from config.client.host_settings import program

_SETTINGS = (
    *("TACTFUL_BASE_URL", "TACTFUL_MAX_OPEN_ITEMS", "TACTFUL_RATE_LIMIT", "FORWARDED_ALLOW_IPS"),
    *("HF_ENDPOINT", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"),
)
# `serve` remembers only that these were set, since they may have been kept out of files on purpose.
_SECRETS = ("DATABASE_URL", "TACTFUL_SECRET_KEY")


def _set(names: tuple[str, ...]) -> dict[str, str]:
    return {name: os.environ[name] for name in names if os.environ.get(name)}


def remember_options(*, host: str, workers: int, no_clock: bool) -> None:
    options = ["--host", host, "--workers", str(workers), *(["--no-clock"] if no_clock else [])]
    used = {"options": options, "settings": _set(_SETTINGS), "secrets": list(_set(_SECRETS))}
    replace_file(settings.DATA_DIR / "serve.json", json.dumps(used).encode(), private=True)


class Job:
    """What the service runs. A setting that is given now takes the place of the one that `serve` had."""

    def __init__(self) -> None:
        used = read_object(settings.DATA_DIR / "serve.json")
        self.secrets = _set(_SECRETS)
        if missing := [name for name in used.get("secrets", ()) if name not in self.secrets]:
            raise CommandError(f"`serve` was using {missing[0]}. Set it here too, and try again.")
        self.settings = {
            **used.get("settings", {}),
            **_set(_SETTINGS),
            "TACTFUL_DATA_DIR": str(settings.DATA_DIR),
        }
        self.command = [*program(), "serve", "--port", str(settings.PORT), *used.get("options", ())]


def _run(*command: str, check: bool = True) -> bool:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if check and done.returncode:
        raise CommandError(f"`{' '.join(command)}` failed. {done.stderr.strip()}")
    return not done.returncode


class Systemd:
    UNIT = "tactful.service"
    log = "`journalctl --user --unit tactful`"

    def __init__(self) -> None:
        self.path = user_folder("XDG_CONFIG_HOME", ".config") / "systemd" / "user" / self.UNIT
        # Apart from the unit, which people commit with their dotfiles.
        self._secrets = settings.DATA_DIR / "service.env"

    def install(self, job: Job) -> None:
        def quoted(value: str) -> str:
            return json.dumps(value, ensure_ascii=False).replace("%", "%%")

        escaped = {name: re.sub(r'["\\$`]', r"\\\g<0>", value) for name, value in job.secrets.items()}
        secrets = "".join(f'{name}="{value}"\n' for name, value in escaped.items())
        lines = [
            *("[Unit]", "Description=Tactful", "StartLimitIntervalSec=0", "", "[Service]"),
            f"ExecStart={' '.join(quoted(each).replace('$', '$$') for each in job.command)}",
            *(f"Environment={quoted(f'{name}={value}')}" for name, value in job.settings.items()),
            f"EnvironmentFile=-{str(self._secrets).replace('%', '%%')}",
            *("Restart=on-failure", "RestartSec=5"),
            "# Only the server gets SIGTERM, so a child process that is sending a nudge can finish.",
            *("KillMode=mixed", "", "[Install]", "WantedBy=default.target", ""),
        ]
        replace_file(self._secrets, secrets.encode(), private=True)
        replace_file(self.path, "\n".join(lines).encode())
        for act in (["daemon-reload"], ["enable", self.UNIT], ["restart", self.UNIT]):
            _run("systemctl", "--user", *act)

    def uninstall(self) -> None:
        _run("systemctl", "--user", "disable", "--now", self.UNIT)
        self.path.unlink()
        self._secrets.unlink(missing_ok=True)
        _run("systemctl", "--user", "daemon-reload")

    def is_running(self) -> bool:
        return _run("systemctl", "--user", "is-active", self.UNIT, check=False)


class Launchd:
    LABEL = "org.tactful.server"

    def __init__(self) -> None:
        self.path = Path.home() / "Library" / "LaunchAgents" / f"{self.LABEL}.plist"
        self.log = str(Path.home() / "Library" / "Logs" / "tactful.log")
        self._domain = f"gui/{os.getuid()}"

    def install(self, job: Job) -> None:
        agent = {
            "Label": self.LABEL,
            "ProgramArguments": job.command,
            "EnvironmentVariables": {**job.settings, **job.secrets},
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},
            "StandardOutPath": self.log,
            "StandardErrorPath": self.log,
            # The log holds the set-up link.
            "Umask": 0o077,
        }
        _run("launchctl", "bootout", self._domain, str(self.path), check=False)
        replace_file(self.path, plistlib.dumps(agent), private=True)
        _run("launchctl", "bootstrap", self._domain, str(self.path))

    def uninstall(self) -> None:
        _run("launchctl", "bootout", self._domain, str(self.path), check=False)
        self.path.unlink()

    def is_running(self) -> bool:
        return _run("launchctl", "print", f"{self._domain}/{self.LABEL}", check=False)


def manager() -> Systemd | Launchd:
    if shutil.which("launchctl"):
        return Launchd()
    if shutil.which("systemctl") and _run("systemctl", "--user", "show-environment", check=False):
        return Systemd()
    raise CommandError(
        "Neither systemd nor launchd is running for your user here. "
        "Have whatever starts programs at login run `tactful serve`."
    )
