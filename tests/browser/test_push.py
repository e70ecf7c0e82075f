"""From a buzz to an answer, with the real service worker.

The browser's subscription is stood in for, and it can resolve no name, so no real push service is contacted.
"""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.browser.driving import chromium, follow, sign_in, watched_page
from tests.factories import PASSWORD
from tests.loopback import http_server
from tests.push_service import PushService
from tests.server import wait_for

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
# A name for the test's server that isn't localhost, as a phone would need.
HOST = "tactful.test"
STAND_IN = """{
    const {endpoint, ...keys} = SUBSCRIPTION;
    const subscription = {toJSON: () => ({endpoint, keys}), unsubscribe: async () => true};
    PushManager.prototype.subscribe = async (options) => {
        localStorage.key_given = options.applicationServerKey;
        return subscription;
    };
    PushManager.prototype.getSubscription = async () => localStorage.key_given ? subscription : null;
}"""
# Chromium may forget a notification that is listed while it is being shown, so the test waits first.
COUNT_SHOWN = """() => {
    const show = registration.showNotification.bind(registration);
    self.shown = 0;
    registration.showNotification = (...given) => show(...given).then(() => self.shown++);
}"""
REPLACE = """({endpoint, ...keys}) => {
    PushManager.prototype.getSubscription = async () => ({toJSON: () => ({endpoint, keys})});
    dispatchEvent(Object.assign(new Event("pushsubscriptionchange"), {waitUntil() {}}));
}"""
SHOWN = """async () => (await registration.getNotifications()).map(
    each => ({text: `${each.title} ${each.body}`, actions: each.actions.length}))"""
# Only a real tap may open a window, so the test opens the one that the worker asks for.
TAP = """() => new Promise(async resolve => {
    clients.openWindow = async url => resolve(url);
    const [notification] = await registration.getNotifications();
    const tap = new NotificationEvent("notificationclick", {notification});
    dispatchEvent(Object.assign(tap, {waitUntil() {}}));
})"""


@pytest.fixture(scope="module")
def browser():
    with chromium(
        f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    ) as launched:
        yield launched


@pytest.fixture(scope="module")
def server(shared_tactful):
    shared_tactful.env["TACTFUL_BASE_URL"] = f"http://{HOST}:{shared_tactful.port}"
    return shared_tactful.start()


def deliverer(page, origin):
    """Hands a decrypted message to the worker, as the browser does with one from its push service."""
    devtools, registrations = page.context.new_cdp_session(page), []
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda e: registrations.extend(e["registrations"]))
    devtools.send("ServiceWorker.enable")
    wait_for(lambda: page.evaluate("true") and registrations, "the worker's registration")
    target = {"origin": origin, "registrationId": registrations[0]["registrationId"]}
    return lambda data: devtools.send("ServiceWorker.deliverPushMessage", {**target, "data": data})


def test_a_push_leads_to_the_question_and_the_waiting_agent_gets_the_answer(browser, server):
    agent = server.add_source("coder")
    with (
        http_server() as site,
        watched_page(browser, **PHONE, permissions=["notifications"]) as page,
        ThreadPoolExecutor(1) as pool,
    ):
        service = PushService(site)
        page.context.add_init_script(STAND_IN.replace("SUBSCRIPTION", json.dumps(service.subscription)))
        sign_in(page, server, then="/settings/nudges/")
        page.get_by_role("button", name="Notify this device").tap()
        expect(page.get_by_text("Notifications are on for this device.")).to_be_visible()
        (worker,), deliver = page.context.service_workers, deliverer(page, server.url)
        worker.evaluate(COUNT_SHOWN)

        def shown_after(message):
            before = worker.evaluate("self.shown")
            deliver(message)
            wait_for(lambda: worker.evaluate("self.shown") > before, "the notification")
            return worker.evaluate(SHOWN)

        replaced = {**service.subscription, "endpoint": f"{service.subscription['endpoint']}?again"}
        for subscription in (replaced, service.subscription):
            worker.evaluate(REPLACE, subscription)
            now = [(subscription["endpoint"],)]
            wait_for(lambda now=now: server.rows("SELECT url FROM radar_channel") == now, "the renewal")

        (notification,) = shown_after("not JSON")
        assert "Something needs you" in notification["text"]
        item = agent.post("items/", text="Ship the release?", choices=["Ship", "Hold"], acts_within="1h")
        answer = pool.submit(agent.get, f"items/{item['id']}/wait/")
        (push,) = wait_for(lambda: service.pushes, "the push")
        assert push.key == page.evaluate("localStorage.key_given")
        (notification,) = shown_after(push.text)
        assert "Ship the release?" in notification["text"]
        assert notification["actions"] == 0
        assert server.rows("SELECT * FROM radar_humanreceipt") == []

        page.goto(worker.evaluate(TAP))
        assert page.url == f"{server.url}/items/{item['id']}/"
        choice = page.get_by_role("button", name="Hold", exact=True)
        expect(choice).to_be_in_viewport()
        assert not answer.done()
        with page.expect_navigation():
            choice.tap()

        assert answer.result(20)["reply"] == "Hold"
        assert worker.evaluate(SHOWN) == []
        assert worker.evaluate("caches.keys()") == []


@pytest.mark.parametrize(
    ("browser_is", "says"),
    [
        ("Object.defineProperty(Notification, 'permission', {value: 'denied'})", "are blocked for this site"),
        ("delete window.PushManager; navigator.standalone = false", "Add to Home Screen"),
        ("delete window.PushManager", "has no push notifications"),
    ],
)
def test_the_page_says_why_push_cannot_work(browser, server, browser_is, says):
    with watched_page(browser, **PHONE) as page:
        page.add_init_script(browser_is)
        sign_in(page, server, then="/settings/nudges/")
        expect(page.get_by_text(says)).to_be_visible()
        expect(page.get_by_role("button", name="Notify this device")).to_be_hidden()


def test_a_scanned_code_signs_a_phone_in_and_plain_http_is_explained(browser, server, page):
    sign_in(page, server, then="/settings/devices/")
    page.get_by_label("Your password").fill(PASSWORD)
    follow(page.get_by_role("button", name="Show the code"))
    link = page.locator("#phone-link").text_content()
    with watched_page(browser, **PHONE) as phone:
        phone.goto(link)
        phone.get_by_role("button", name="Sign in").tap()
        expect(phone.get_by_text("signed in as ada")).to_be_visible()
        expect(phone.get_by_text("only over HTTPS")).to_be_visible()
        expect(page.locator("#phone-link")).to_have_count(0)
        # Chromium remarks on this header over plain HTTP.
        phone.errors[:] = [each for each in phone.errors if "Cross-Origin-Opener-Policy" not in each]
    assert link.partition("#")[2] not in server.log.read_text()
