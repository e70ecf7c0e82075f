import json
import os
import re
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from config.client.api import Api
from config.client.connections import Connection, find_connection, saved_connections, saved_path
from config.client.faults import Fault, Refused, warn
from config.client.files import parse_object, read_text, replace_file
from config.client.host_settings import Edit, Entry, edits_for, opencode_plugin
from config.client.hosts import CODEX, HOSTS, OPENCODE, Host


def main(options: Namespace) -> int:
    host = HOSTS[options.host]
    if options.remove:
        _change(host, Connection("", ""), remove=True)
        print(
            f"{host.label} isn't connected any more. Its token works until you revoke it on the Sources page."
        )
        return 0
    connection = find_connection(
        host.name, url=options.url, token=options.token, host_token=options.host_token
    )
    if options.no_prompts:
        connection = connection._replace(host_token="")
    if options.print:
        _print(host, connection)
        return 0
    source = _check(connection)
    _change(host, connection, remove=False)
    print(f"{host.label} is connected to {connection.url} as {source}, from its next start.")
    print(_what_is_reported(connection))
    if host is CODEX:
        print("Codex runs hooks only once you trust them: start it, and review them under /hooks.")
    return 0


def _what_is_reported(connection: Connection) -> str:
    if connection.host_token:
        return (
            "Each prompt that you type is sent there, so that the agent can quote you. Tactful keeps a "
            "digest of each sentence for seven days, and stores only the words that are quoted. "
            "To stop that, connect again with --no-prompts."
        )
    if os.environ.get("TACTFUL_HOST_TOKEN"):
        return "To keep your prompts from being sent, also unset TACTFUL_HOST_TOKEN where the agent runs."
    return "Your prompts aren't sent, so the agent can't quote them. To allow that, add --host-token."


def _check(connection: Connection) -> str:
    """The source's name, if the server takes the tokens."""
    source = Api(connection).source
    for permission, loss in (("plan", "get your rules"), ("submit", "ask you anything")):
        if permission not in source["permissions"]:
            warn(f"{source['name']} isn't allowed `{permission}`, so the agent won't {loss}.")
    if connection.host_token:
        try:
            observer = Api(connection._replace(token=connection.host_token)).source
        except Refused:
            raise Fault(f"{connection.url} refused the host token. Give another with --host-token.") from None
        if "observe" not in observer["permissions"]:
            raise Fault("The host token must be that of a system source allowed `observe`.")
    return str(source["name"])


def _print(host: Host, connection: Connection) -> None:
    for path, edits in edits_for(host, connection).items():
        print(f"# {path}\n{_edited(path, '', edits, remove=False)}")
    if host is OPENCODE:
        print("# {}\n{}".format(*opencode_plugin()))
    print("# The hooks then need TACTFUL_URL and TACTFUL_TOKEN in the agent's environment.")
    print("# With TACTFUL_HOST_TOKEN there too, they report your prompts, so that the agent can quote you.")


def _change(host: Host, connection: Connection, *, remove: bool) -> None:
    """Every file is read and edited before any is written, so one that is refused leaves all as they were."""
    saved = {name: each._asdict() for name, each in {**saved_connections(), host.name: connection}.items()}
    if remove:
        del saved[host.name]
    contents = {saved_path(): json.dumps(saved, indent=2) + "\n" if saved else ""}
    with_tokens = {saved_path()}
    for path, edits in edits_for(host, connection).items():
        contents[path] = _edited(path, read_text(path), edits, remove=remove)
        if not remove and any(isinstance(edit, Entry) for edit in edits):
            with_tokens.add(path)
    if host is OPENCODE:
        path, plugin = opencode_plugin()
        contents[path] = "" if remove else plugin

    for path in [path for path, content in contents.items() if content != read_text(path)]:
        if contents[path] or path.is_symlink():
            # Half of a surrogate pair, which JSON can hold, goes back as the escape that it came as.
            replace_file(path, contents[path].encode(errors="backslashreplace"), private=path in with_tokens)
            print(f"Wrote {path}")
        else:
            path.unlink()
            print(f"Removed {path}")


def _edited(path: Path, text: str, edits: Sequence[Edit], *, remove: bool) -> str:
    """The very same text if the edits change no setting."""
    try:
        settings, before = _parse(path, text), _parse(path, text)
    except Fault as fault:
        raise Fault(f"{fault} Nothing was changed. With --print, you can add the settings by hand.") from None
    try:
        for edit in edits:
            (edit.remove if remove else edit.add)(settings)
    except Fault as fault:
        raise Fault(f"In {path}, {fault} Nothing was changed.") from None
    if settings == before:
        return text
    if path.suffix == ".toml":
        written = tomlkit.dumps(settings)
    else:
        indent = re.search(r"^[ \t]+", text, re.MULTILINE)
        written = json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
    return re.sub(r"\r?\n", "\r\n", written) if "\r\n" in text else written


def _parse(path: Path, text: str) -> dict:
    if path.suffix != ".toml":
        return parse_object(text if text.strip() else "{}", path)
    try:
        return tomlkit.parse(text)
    except TOMLKitError as error:
        raise Fault(f"{path} isn't valid TOML: {error}.") from None
