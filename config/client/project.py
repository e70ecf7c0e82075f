"""The project that a command is run in."""

import subprocess
import unicodedata
from functools import cached_property
from pathlib import Path


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()

    @cached_property
    def _nesting(self) -> list[Path]:
        """The folder, and then each repository that holds it as a submodule."""
        folders = [self.folder]
        while parent := _git(folders[-1], "rev-parse", "--show-superproject-working-tree"):
            folders.append(Path(parent))
        return folders

    @cached_property
    def repository(self) -> str:
        # Every worktree of a repository shares this folder: `shop/.git`, or `shop.git` if it is bare.
        if not (found := _git(self._nesting[-1], "rev-parse", "--git-common-dir")):
            return ""
        shared = (self._nesting[-1] / found).resolve()
        return shared.parent.name if shared.name.startswith(".") else shared.name.removesuffix(".git")

    @property
    def name(self) -> str:
        return self.repository or self.folder.name

    @cached_property
    def branch(self) -> str:
        return self.repository and _git(self._nesting[-1], "branch", "--show-current")

    def scope(self, outer: str) -> str:
        """`git config tactful.scope`, or else the repository's name below the source's scope."""
        for folder in self._nesting:
            if configured := _git(folder, "config", "tactful.scope"):
                return configured
        name = _scope_name(self.repository)
        if not name or outer.rpartition(":")[2] == name:
            return outer
        return name if outer == "*" else f"{outer}:{name}"


def _scope_name(name: str) -> str:
    kept = (
        each if unicodedata.category(each)[0] in "LMN" or each in "-_.@#+&'" else " "
        for each in unicodedata.normalize("NFC", name.lower())
    )
    return "-".join("".join(kept).split())


def _git(folder: Path, *arguments: str) -> str:
    return output_of("git", "-C", str(folder), *arguments)


def output_of(*command: str) -> str:
    """Nothing if the program is missing or fails."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    except (OSError, ValueError):
        return ""
    return done.stdout.decode(errors="surrogateescape").strip() if done.returncode == 0 else ""
