import sys
from argparse import Namespace
from pathlib import Path

from config.client.api import MAX_TEXT, Api, Json
from config.client.connections import find_connection
from config.client.faults import Fault
from config.client.project import project_scope


def main(options: Namespace) -> int:
    api = Api(find_connection())
    print(api.post("items/", **item_from(options, api), key=options.key)["message"])
    return 0


def item_from(options: Namespace, api: Api) -> Json:
    """The fields that `send` and `ask` share."""
    return {
        "text": _standard_input() if options.text == "-" else options.text,
        "format": "markdown" if options.markdown else "plain",
        "title": options.title,
        "url": options.url,
        "scope": options.scope or project_scope(api, Path()),
        "acts_within": options.within,
    }


def _standard_input() -> str:
    try:
        with open(sys.stdin.fileno(), encoding="utf-8-sig", newline="", closefd=False) as stream:
            text = stream.read(MAX_TEXT + 1)
    except UnicodeDecodeError:
        raise Fault("Standard input isn't UTF-8 text.") from None
    if len(text) > MAX_TEXT:
        raise Fault(f"The text is over the limit of {MAX_TEXT:,} characters.")
    return text
