from argparse import Namespace
from contextlib import suppress

from config.client.api import Api
from config.client.commands.send import item_from
from config.client.connections import find_connection
from config.client.faults import Fault, Interrupted, warn


def main(options: Namespace) -> int:
    api = Api(find_connection())
    item = api.post("items/", **item_from(options, api), choices=options.choice, awaits_reply=True)
    try:
        # On standard error, so that `$(tactful ask …)` holds the answer alone.
        warn(item["message"])
        outcome = api.wait(item, through_restarts=True)
    except Interrupted:
        with suppress(Fault):
            api.withdraw(item["id"])
        raise
    if outcome["state"] != "answered":
        warn(outcome["message"])
        return 1
    print(outcome["reply"])
    return 0
