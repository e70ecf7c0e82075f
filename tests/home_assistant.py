"""What Home Assistant asks of aiontfy, for a Python that has it: home_assistant.py URL USERNAME PASSWORD."""

import asyncio
import json
import sys
from contextlib import suppress

from aiontfy import Message, Ntfy, ViewAction
from aiontfy.exceptions import NtfyForbiddenError, NtfyNotFoundPageError


async def main(url, username, password):
    async with Ntfy(url, username=username, password=password) as setting_up:
        account = await setting_up.account()
        token = (await setting_up.generate_token("Home Assistant")).token

    async with Ntfy(url, token=token) as ntfy:
        # Home Assistant carries on after these two errors, and after no others.
        with suppress(NtfyNotFoundPageError):
            await ntfy.version()
        with suppress(NtfyForbiddenError):
            await ntfy.can_subscribe(["home"])

        view = ViewAction(label="Look, now", url="https://a.example/door")
        washing = await ntfy.publish(Message(topic="home", message="Washing done", sequence_id="washing"))
        door = Message(topic="home", message="At the door", filename="door.jpg", actions=[view])
        picture = await ntfy.publish(door, attachment=bytes(range(256)) * 100)
        await ntfy.clear("home", "washing")
    print(json.dumps([account.username, token, washing.id, picture.id]))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
