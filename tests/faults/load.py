"""Traffic for a running server, with a record of all that it acknowledged."""

import itertools
import re
import threading
from contextlib import contextmanager, suppress

import requests

BATCH = 20


def every_decision(sender):
    url, decisions = f"{sender.url}/api/v1/items/", []
    while url:
        page = sender.session.get(url, timeout=60).json()
        decisions, url = decisions + page["results"], page["next"]
    return decisions


@contextmanager
def repeating(*steps):
    """Run each step over and over in its own thread. A broken connection is expected; nothing else is."""
    stop, faults = threading.Event(), []

    def repeat(step):
        try:
            while not stop.is_set():
                with suppress(requests.RequestException):
                    step()
        except Exception as fault:
            faults.append(fault)

    threads = [threading.Thread(target=repeat, args=[step]) for step in steps]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()
    assert not faults, faults


class Load:
    """A sender of items, one of batches, a calendar that keeps changing, and a person reading the inbox."""

    def __init__(self, sender, browser):
        self.sender, self.browser = sender, browser
        self.acknowledged, self.presented, self.unanswered = {}, set(), {}
        self._numbers = itertools.count()
        self._states = itertools.cycle(["in_meeting", "free"])

    def running(self):
        return repeating(lambda: self.send(1), lambda: self.send(BATCH), self.change_context, self.read_inbox)

    def send(self, size):
        """Like any careful sender, this one repeats a request until it is answered."""
        if size not in self.unanswered:
            keys = [f"k{next(self._numbers)}-of-{size}" for _ in range(size)]
            self.unanswered[size] = [
                {"key": key, "text": f"Body of {key}.", "acts_within": "25m"} for key in keys
            ]
        items = self.unanswered[size]
        decisions = (
            [self._post("items/", items[0])]
            if size == 1
            else self._post("items/batch/", {"items": items})["results"]
        )
        self.acknowledged.update({each["key"]: each["id"] for each in decisions})
        del self.unanswered[size]

    def change_context(self):
        self._post(
            "context/", {"facts": [{"key": "calendar_state", "value": next(self._states), "ref": "load"}]}
        )

    def read_inbox(self):
        # The inbox's first page folds so many items into one line, which presents none.
        page = self.browser.get(f"{self.sender.url}/inbox/?list=soon&source=1", timeout=60)
        assert page.status_code == 200
        self.presented.update(re.findall(r'<p dir="auto">Body of (\S+)\.</p>', page.text))

    def _post(self, path, body):
        headers = {"Authorization": f"Bearer {self.sender.token}"}
        response = requests.post(f"{self.sender.url}/api/v1/{path}", json=body, headers=headers, timeout=60)
        assert response.ok, response.text
        return response.json()
