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
  // A day without a time has no zone, and must not move to the day before.
  for (const time of root.querySelectorAll("time[datetime*=T]")) {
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

// The server answers 202 while the job is under way. After that the same address has its result.
async function followJob() {
  for (let failures = 0; ; ) {
    await new Promise((wake) => setTimeout(wake, 1500));
    if (document.hidden) continue;
    const asked = { headers: { "X-Job-Progress": "1" }, signal: AbortSignal.timeout(30000) };
    const reply = await fetch(location.href, asked).catch(() => null);
    if (reply && reply.status !== 202 && reply.status < 500) return location.reload();
    const text = reply?.ok ? await reply.text().catch(() => null) : null;
    failures = text === null ? failures + 1 : 0;
    document.querySelector("#unreachable").hidden = failures < 2;
    const fresh = new DOMParser().parseFromString(text ?? "", "text/html").querySelector("#job");
    if (fresh) document.querySelector("#job").replaceWith(fresh);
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
    if (!control.matches("input, textarea")) return control.click();
    control.focus();
    // What is typed next replaces the default, and is not added to it.
    control.select();
  });
  document.body.classList.add("keyed");
  move(at);
}

// Files that are dropped or chosen are added to those already there, and each can be taken out.
function listFiles(zone) {
  const input = zone.querySelector("input");
  const list = zone.appendChild(document.createElement("ul"));
  let files = [];
  const show = (wanted) => {
    files = input.multiple ? [...new Map(wanted.map((file) => [file.name, file])).values()] : wanted.slice(-1);
    const transfer = new DataTransfer();
    for (const file of files) transfer.items.add(file);
    input.files = transfer.files;
    list.replaceChildren(...files.map((file) => {
      const item = document.createElement("li");
      const remove = Object.assign(document.createElement("button"), { type: "button", className: "plain", textContent: "Remove" });
      remove.setAttribute("aria-label", `Remove ${file.name}`);
      remove.addEventListener("click", () => show(files.filter((other) => other !== file)));
      item.append(`${file.name} (${Math.ceil(file.size / 1000).toLocaleString("en")} kB)`, remove);
      return item;
    }));
  };
  // Two folders can hold files of the same name, so a dropped file keeps its path as its name.
  const filesIn = async (entry) => {
    if (entry.isFile) {
      const file = await new Promise((done, fail) => entry.file(done, fail));
      return [new File([file], entry.fullPath.slice(1))];
    }
    const reader = entry.createReader();
    const inside = [];
    for (let some; (some = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) inside.push(...some);
    return (await Promise.all(inside.map(filesIn))).flat();
  };
  input.addEventListener("change", () => show([...files, ...input.files]));
  zone.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", async (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesIn(entry) : [item.getAsFile()];
    });
    show([...files, ...(await Promise.all(dropped)).flat()]);
  });
  zone.classList.add("ready");
  show([...input.files]);
}

// The run starts as the page shows it, so a choice that was not yet applied must not seem to be.
document.querySelector("#reading")?.addEventListener("change", () => {
  document.querySelector("#start")?.setAttribute("disabled", "");
  document.querySelector("#unread")?.removeAttribute("hidden");
});

// The estimate of a run's cost follows the choices that change it.
const costChoices = ["sources", "institutions", "baseline", "refresh"];
let latestCost;
document.querySelector("#cost")?.closest("form").addEventListener("change", async (event) => {
  if (!costChoices.includes(event.target.name)) return;
  const form = event.currentTarget;
  const address = new URL(form.getAttribute("action"), location.href);
  address.pathname += "/cost";
  for (const [name, value] of new FormData(form)) if (costChoices.includes(name)) address.searchParams.append(name, value);
  const asked = (latestCost = fetch(address).then((reply) => reply.text()).catch(() => ""));
  const fresh = new DOMParser().parseFromString(await asked, "text/html").querySelector("#cost");
  if (asked === latestCost) document.querySelector("#cost").replaceChildren(...(fresh?.childNodes ?? ["The cost of these choices cannot be estimated."]));
});
document.querySelectorAll(".drop").forEach(listFiles);
showLocalTimes(document);
for (const field of document.querySelectorAll("[data-own-zone]")) {
  field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}
const live = document.querySelector("#live");
if (live) followProgress(live);
if (document.querySelector("#job")) followJob();
const queue = document.querySelector("#questions");
if (queue) reviewByKeyboard(queue);
