// Shows each push, and opens its page on a tap. It fetches no page, so it caches no item and writes no receipt.
"use strict";

self.addEventListener("install", () => self.skipWaiting());

// iOS ends a subscription whose pushes show nothing, so even one that can't be read is shown.
function read(data) {
  const plain = { title: "Something needs you", body: "", path: "/inbox/", tag: "newnudge" };
  try {
    return { ...plain, ...data.json() };
  } catch {
    return plain;
  }
}

// There are no answer buttons: nobody approves what no page has shown them.
self.addEventListener("push", (event) => {
  const { title, body, path, tag } = read(event.data);
  const options = { body, tag, renotify: true, icon: "/static/tactful/icon-192.png", data: { path } };
  event.waitUntil(self.registration.showNotification(title, options));
});

// A browser may replace a subscription. Not every one says so, so an open page asks for this check too.
const RENEW = "/settings/nudges/this-device/renew/";

async function renew() {
  const asked = await fetch(RENEW, { redirect: "manual" });
  if (!asked.ok || Notification.permission !== "granted") return;
  const { key, gone, csrf } = await asked.json();
  const { pushManager } = self.registration;
  if (gone) await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = (await pushManager.getSubscription()) ?? (await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key }));
  const { endpoint, keys } = subscription.toJSON();
  await fetch(RENEW, { method: "POST", headers: { "X-CSRFToken": csrf }, body: new URLSearchParams({ endpoint, ...keys }) });
}

for (const name of ["pushsubscriptionchange", "message"]) self.addEventListener(name, (event) => event.waitUntil(renew()));

// No open page is led elsewhere, since it may hold an answer that is half typed.
async function show(path) {
  const url = new URL(path, self.location.origin).href;
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const open = windows.find((each) => each.url === url);
  return open ? open.focus() : self.clients.openWindow(url);
}

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data.path));
});
