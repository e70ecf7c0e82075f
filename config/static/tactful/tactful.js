// Conveniences only: every page works without this file.
"use strict";

for (const select of document.querySelectorAll("select[data-guess-zone]")) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (select.value === "UTC" && [...select.options].some((option) => option.value === zone)) select.value = zone;
}

document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(event.target)) menu.open = false;
  }
});

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector("details.menu[open]");
  if (event.key !== "Escape" || !menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

// A token or a recipe is there to be pasted. The clipboard is open only over HTTPS, or on this machine.
for (const block of navigator.clipboard ? document.querySelectorAll("pre[id]") : []) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet copy", textContent: "Copy" });
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(block.textContent.trim());
    button.textContent = "Copied";
  });
  block.after(button);
}

// Copies a JSON string exactly. Over plain HTTP only the older way is open.
for (const button of document.querySelectorAll("button[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const text = JSON.parse(document.getElementById(button.dataset.copy).textContent);
    if (navigator.clipboard) {
      await navigator.clipboard.writeText(text);
    } else {
      const fill = (event) => {
        event.clipboardData.setData("text/plain", text);
        event.preventDefault();
      };
      document.addEventListener("copy", fill, { once: true });
      if (!document.execCommand("copy")) return;
    }
    button.textContent = "Copied";
  });
}
