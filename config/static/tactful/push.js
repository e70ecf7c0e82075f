// "Notify this device": subscribes the browser to Web Push, or shows why it can't be.

const form = document.querySelector("form[data-push-key]");
const button = form.querySelector("button");

function show(state) {
  for (const part of form.querySelectorAll("[data-when]")) part.hidden = !part.dataset.when.split(" ").includes(state);
}

async function currentState() {
  if (!isSecureContext) return "insecure";
  // Only Apple's browsers have `standalone`, and on a touch screen they offer push only from the home screen.
  if (!("PushManager" in window)) return navigator.standalone === false ? "home-screen" : "unsupported";
  if (!("serviceWorker" in navigator && "Notification" in window)) return "unsupported";
  if (Notification.permission === "denied") return "denied";
  if (!("notified" in form.dataset) || Notification.permission !== "granted") return "off";
  const registration = await navigator.serviceWorker.getRegistration("/");
  return (await registration?.pushManager.getSubscription()) ? "on" : "off";
}

async function subscribe() {
  await navigator.serviceWorker.register(form.dataset.worker, { scope: "/" });
  const { pushManager } = await navigator.serviceWorker.ready;
  // An earlier subscription may have ended, or be another account's.
  await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: form.dataset.pushKey });
  const { endpoint, keys } = subscription.toJSON();
  for (const [name, value] of Object.entries({ endpoint, p256dh: keys.p256dh, auth: keys.auth })) form.elements[name].value = value;
}

button.addEventListener("click", async () => {
  button.disabled = true;
  try {
    // This comes first, since Safari asks only in direct answer to a tap.
    const permission = await Notification.requestPermission();
    if (permission !== "granted") return show(permission === "denied" ? "denied" : "unanswered");
    show("working");
    await subscribe();
    form.submit();
  } catch {
    show("failed");
  } finally {
    button.disabled = false;
  }
});

show(await currentState());
