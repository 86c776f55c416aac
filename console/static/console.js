// Comforts only: every page and form works without this script.
"use strict";

const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const atEnd = (box) => box.scrollHeight - box.scrollTop - box.clientHeight < 40;
const target = (control) => control.getAttribute("href") ?? control.form?.getAttribute("action");

// Parts marked data-refresh are fetched again every so many seconds, for as long as the server marks them.
function scheduleRefresh() {
  const part = document.querySelector("[data-refresh]");
  if (part) setTimeout(refresh, part.dataset.refresh * 1000);
}

async function refresh() {
  try {
    if (document.hidden || !getSelection().isCollapsed) return scheduleRefresh();
    const reply = await fetch(location.href);
    if (reply.redirected) return location.reload(); // signed out
    const page = parse(await reply.text());
    for (const part of document.querySelectorAll("[data-refresh]")) {
      const fresh = page.getElementById(part.id);
      if (fresh) update(part, fresh);
    }
  } catch {
    // The scheduler may be restarting, so try again.
  }
  scheduleRefresh();
}

function update(part, fresh) {
  if (!fresh.dataset.refresh) delete part.dataset.refresh;
  if (part.innerHTML === fresh.innerHTML) return;
  const following = "follow" in part.dataset && atEnd(part);
  const focused = part.contains(document.activeElement) && target(document.activeElement);
  part.replaceChildren(...fresh.childNodes);
  if (following) part.scrollTop = part.scrollHeight;
  if (focused) [...part.querySelectorAll("a, button")].find((control) => target(control) === focused)?.focus({ preventScroll: true });
}

function previewWhileTyping(section) {
  let latest = 0;
  section.addEventListener("input", async (event) => {
    const turn = ++latest;
    await new Promise((resolve) => setTimeout(resolve, 200));
    if (turn !== latest) return;
    const reply = await fetch(section.dataset.preview, { method: "POST", body: new URLSearchParams(new FormData(event.target.form)) });
    const times = parse(await reply.text()).body.childNodes;
    if (turn === latest && reply.ok && !reply.redirected) document.getElementById("preview").replaceChildren(...times);
  });
}

// Asks before research that was typed into one form is lost by a link, or by sending another.
function guardTyping(form) {
  let unsaved = false;
  form.addEventListener("input", () => (unsaved = true));
  form.addEventListener("submit", () => (unsaved = false));
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
}

for (const form of document.querySelectorAll("[data-precious]")) guardTyping(form);
for (const log of document.querySelectorAll("[data-follow]")) log.scrollTop = log.scrollHeight;
for (const section of document.querySelectorAll("[data-preview]")) previewWhileTyping(section);
for (const warning of document.querySelectorAll("[data-shown-by-typing-in]")) {
  document.getElementById(warning.dataset.shownByTypingIn).addEventListener("input", () => (warning.hidden = false));
}
scheduleRefresh();
