// Conveniences only: every page works without them.
"use strict";

for (const button of document.querySelectorAll("[data-back]")) {
  button.hidden = history.length < 2;
  button.addEventListener("click", () => history.back());
}

// A form that failed is shown under its page's own address, so that reloading sends nothing again.
if (document.body.dataset.address) history.replaceState(null, "", document.body.dataset.address);
document.querySelector("#error-0")?.scrollIntoView({ block: "center" });
document.querySelector("[aria-invalid]")?.focus({ preventScroll: true });

const aimedAt = document.getElementById(location.hash.slice(1));
if (aimedAt?.matches("details")) aimedAt.open = true;

// A second click, or a key held down, must not make a second decision.
const sent = new WeakMap();
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (Date.now() - (sent.get(event.target) ?? 0) < 3000) event.preventDefault();
  else sent.set(event.target, Date.now());
});

function showLocalTimes(root) {
  const style = { year: "numeric", month: "long", day: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short" };
  for (const time of root.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString("en-GB", style);
  }
}

async function followProgress(live) {
  let failures = 0;
  const state = (root) => root.querySelector("[data-state]")?.dataset.state;
  while (["running", "parked"].includes(state(live))) {
    await new Promise((wake) => setTimeout(wake, state(live) === "running" ? 1000 : 30000));
    if (document.hidden) continue;
    const reply = await fetch("?part=1", { signal: AbortSignal.timeout(10000) }).catch(() => null);
    if (reply?.redirected || reply?.status === 404) return location.reload();
    const text = reply?.ok ? await reply.text().catch(() => null) : null;
    failures = text === null ? failures + 1 : 0;
    document.querySelector("#unreachable").hidden = failures < 2;
    if (text === null) continue;
    const fresh = new DOMParser().parseFromString(text, "text/html").body;
    showLocalTimes(fresh);
    if (state(fresh) !== state(live)) {
      live.replaceChildren(...fresh.childNodes);
      document.querySelector(".notice[role=status]")?.remove();
      continue;
    }
    // The buttons stay, so that none loses the focus.
    for (const id of ["#outlook", "#counts"]) live.querySelector(id).replaceWith(fresh.querySelector(id));
  }
}

function reviewByKeyboard(queue) {
  const questions = [...queue.querySelectorAll(".question")];
  let at = Math.min(Number(queue.dataset.at), questions.length - 1);
  const mark = (place) => {
    at = Math.max(0, Math.min(place, questions.length - 1));
    questions.forEach((each, i) => each.classList.toggle("current", i === at));
  };
  const move = (place) => {
    mark(place);
    questions[at]?.focus({ preventScroll: true });
    questions[at]?.scrollIntoView({ block: "nearest" });
  };
  questions.forEach((each, i) => each.addEventListener("focusin", () => mark(i)));
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") return move(at);
    if (event.target.matches("input, select, textarea")) return;
    if (event.key === "j" || event.key === "k") return move(at + (event.key === "j" ? 1 : -1));
    if (event.repeat || !/^[a-z0-9]$/.test(event.key)) return;
    const control =
      questions[at]?.querySelector(`[data-key="${event.key}"]`) ??
      document.querySelector(`[data-page-key="${event.key}"]`);
    if (!control) return;
    event.preventDefault();
    if (!control.matches("input")) return control.click();
    control.focus();
    // What is typed next replaces the default, and is not added to it.
    control.select();
  });
  document.body.classList.add("keyed");
  move(at);
}

showLocalTimes(document);
for (const field of document.querySelectorAll("[data-own-zone]")) {
  field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}
const live = document.querySelector("#live");
if (live) followProgress(live);
const queue = document.querySelector("#questions");
if (queue) reviewByKeyboard(queue);
