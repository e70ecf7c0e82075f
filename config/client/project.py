"""The scope of the project that a command is run in."""

import subprocess
import unicodedata
from pathlib import Path

from config.client.api import Api


def project_scope(api: Api, folder: Path) -> str:
    """`git config tactful.scope`, or else the repository's name below the source's scope."""
    if configured := _git(folder, "config", "tactful.scope"):
        return configured
    outer: str = api.source["scope"]
    name = _scope_name(_repository_name(folder))
    if not name or outer.rpartition(":")[2] == name:
        return outer
    return name if outer == "*" else f"{outer}:{name}"


def _repository_name(folder: Path) -> str:
    # Every worktree of a repository shares this folder: `shop/.git`, or `shop.git` if it is bare.
    if not (found := _git(folder, "rev-parse", "--git-common-dir")):
        return ""
    shared = (folder / found).resolve()
    return shared.parent.name if shared.name.startswith(".") else shared.name.removesuffix(".git")


def _scope_name(name: str) -> str:
    kept = (
        each if unicodedata.category(each)[0] in "LMN" or each in "-_.@#+&'" else " "
        for each in unicodedata.normalize("NFC", name.lower())
    )
    return "-".join("".join(kept).split())


def _git(folder: Path, *arguments: str) -> str:
    """Nothing where there is no git, no repository or no such setting."""
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError:
        return ""
    return done.stdout.decode(errors="surrogateescape").strip() if done.returncode == 0 else ""
