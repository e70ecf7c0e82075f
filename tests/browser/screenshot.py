"""Make the README's picture, docs/pictures/inbox.png, from the demo.

python -m tests.browser.screenshot
"""

import os
import re
import socket
import subprocess
import sys

import django

WIDTH = 1100
CARDS = 3


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.browser.driving import chromium, watched_page
    from tests.needs import ROOT
    from tests.server import free_port, wait_for

    port, picture = free_port(), ROOT / "docs" / "pictures" / "inbox.png"
    del os.environ["DJANGO_SETTINGS_MODULE"]
    command = [sys.executable, ROOT / "manage.py", "demo", "--serve", "--meeting-ended", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            link = next(
                found[0] for line in demo.stdout if (found := re.search(r"http://\S+/demo/\S+", line))
            )
            with (
                chromium() as browser,
                watched_page(browser, viewport={"width": WIDTH, "height": 1200}) as page,
            ):
                wait_for(lambda: _listens(port), "the demo")
                page.goto(link)
                last = page.get_by_role("article").nth(CARDS - 1).bounding_box()
                height = round(last["y"] + last["height"]) + 11
                page.screenshot(path=picture, clip={"x": 0, "y": 0, "width": WIDTH, "height": height})
        finally:
            demo.terminate()
    print(f"{picture}: {picture.stat().st_size // 1024} kB")


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


if __name__ == "__main__":
    main()
