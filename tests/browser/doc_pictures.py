"""Make every picture in docs/pictures/ from the running product: `python -m tests.browser.doc_pictures`.

It follows docs/getting-started.md and runs that page's own commands, so it fails if the page is out of date.
"""

import json
import re
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.browser import screenshot

VIEWPORT = {"width": 900, "height": 900}
MARGIN = 8


def main():
    # This also sets up Django, which the imports below need.
    screenshot.main()
    from tests.browser.driving import chromium, watched_page
    from tests.needs import ROOT
    from tests.server import installation

    with (
        tempfile.TemporaryDirectory() as folder,
        installation(Path(folder)) as server,
        chromium() as browser,
        watched_page(browser, viewport=VIEWPORT, timezone_id="Europe/Lisbon") as page,
    ):
        follow_getting_started(page, server.start(), ROOT / "docs")


def follow_getting_started(page, server, docs):
    from tests.factories import PASSWORD
    from tests.senders import paste

    guide = (docs / "getting-started.md").read_text().replace("http://127.0.0.1:8228", server.url)
    ask, read_reply = re.findall(r"```sh\n(curl .*?)```", guide, re.DOTALL)
    pictures = docs / "pictures"

    page.goto(re.search(r"http://\S+/setup/\S+", server.log.read_text())[0])
    page.get_by_label("Name").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    save(page.locator(".alone"), pictures / "account.png")
    page.get_by_role("button", name="Make my account").click()

    first_item = page.locator("#first-item").inner_text()
    token = re.search(r"Bearer ([^']+)", first_item)[1]
    paste(first_item, "curl")
    page.goto(f"{server.url}/inbox/")
    with page.expect_response("**/done/"):
        page.get_by_role("button", name="Done", exact=True).click()

    page.get_by_role("button", name="Focus").click()
    expect(page.get_by_role("button", name="End focus")).to_be_visible()
    paste(ask.replace("$TOKEN", token), "curl")
    page.reload()
    expect(page.get_by_role("complementary")).to_contain_text("May I deploy?")
    expect(page.get_by_role("article")).to_have_count(0)
    save(page.locator(".columns"), pictures / "held.png", with_all_above=True)

    page.get_by_role("button", name="End focus").click()
    save(page.get_by_role("article"), pictures / "question.png")
    with page.expect_response("**/reply/"):
        page.get_by_role("button", name="Go ahead").click()
    answered = json.loads(paste(read_reply.replace("$TOKEN", token), "curl"))
    assert answered["results"][0]["reply"] == "Go ahead"


def save(element, picture, with_all_above=False):
    """The page is cropped to the element, so that the file is small."""
    box = element.bounding_box()
    left, top = (0, 0) if with_all_above else (box["x"] - MARGIN, box["y"] - MARGIN)
    width = box["width"] + 2 * (box["x"] - left)
    height = box["y"] + box["height"] + MARGIN - top
    element.page.mouse.move(0, 0)
    element.page.screenshot(path=picture, clip={"x": left, "y": top, "width": width, "height": height})
    print(f"{picture}: {picture.stat().st_size // 1024} kB")


if __name__ == "__main__":
    main()
