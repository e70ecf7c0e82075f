// Copies the sign-in code from the address into the form. It stays there too, for "Open in browser".

function takeCode() {
  if (!location.hash) return;
  const form = document.querySelector("form[data-code]");
  form.elements.code.value = location.hash.slice(1);
  form.hidden = false;
  document.getElementById("no-code").hidden = true;
}

addEventListener("hashchange", takeCode);
takeCode();
