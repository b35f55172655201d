// Sends forms without leaving the page, and puts in the HTML that the server pushes.

const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));
const scroller = document.querySelector("[data-follow]");
const fragment = /** @type {HTMLInputElement | null} */ (document.querySelector("[data-from-fragment]"));

/** A form that may or may not have arrived is sent again under the same key.
 * @type {WeakMap<HTMLFormElement, {body: string, key: string}>} */
const unconfirmed = new WeakMap();

/** @param {string} text */
function tell(text) {
  notice.textContent = text;
  notice.hidden = !text;
}

/** @param {HTMLFormElement} form @param {HTMLElement | null} button */
async function send(form, button) {
  const fields = new URLSearchParams();
  new FormData(form, button).forEach((value, name) => fields.append(name, String(value)));
  const earlier = unconfirmed.get(form);
  const body = fields.toString();
  const key = earlier?.body === body ? earlier.key : newKey();
  unconfirmed.set(form, { body, key });
  form.toggleAttribute("data-sent", true);

  // The box is emptied at once so that typing can go on, and refilled if the text is refused.
  const box = form.matches(".composer") ? form.querySelector("textarea") : null;
  const typed = box?.value ?? "";
  if (box) box.value = "";
  /** @param {string} cause */
  const fail = (cause) => {
    if (box) box.value = typed + box.value;
    form.removeAttribute("data-sent");
    remark("");
    tell(cause);
  };
  tell("");
  remark(form.dataset.fills ? "…" : "");
  try {
    const response = await post(button?.getAttribute("formaction") ?? form.getAttribute("action") ?? "", fields, key);
    if (response.status < 500) unconfirmed.delete(form);
    if (response.redirected) location[fragment ? "replace" : "assign"](response.url);
    else if (!response.ok) fail((await response.json()).message);
    else if (form.dataset.fills) fill(form.dataset.fills, await response.json());
    else if (form.closest("aside")) /** @type {HTMLElement} */ (document.activeElement).blur();
  } catch {
    fail(notice.dataset.offline ?? "");
  }
}

/** @param {string} url @param {BodyInit} body @param {string} key */
function post(url, body, key) {
  return fetch(url, { method: "POST", headers: { "Idempotency-Key": key, "X-Requested-With": "baton" }, body });
}

function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** @param {string} text */
function remark(text) {
  document.getElementById("remark")?.replaceChildren(text);
}

/** What was typed already is kept. @param {string} id @param {{text: string, remark: string}} filling */
function fill(id, filling) {
  const box = /** @type {HTMLTextAreaElement} */ (document.getElementById(id));
  box.value = box.value && !box.readOnly ? `${box.value}\n\n${filling.text}` : filling.text;
  box.focus();
  remark(filling.remark);
}

/** @param {HTMLInputElement} picker */
async function upload(picker) {
  for (const file of picker.files ?? []) {
    try {
      const response = await post(`${picker.dataset.upload}?name=${encodeURIComponent(file.name)}`, file, newKey());
      if (!response.ok) tell(`${file.name}: ${(await response.json()).message}`);
    } catch {
      tell(notice.dataset.offline ?? "");
    }
  }
  picker.value = "";
}

/** Replaces the element with the same id, or else adds a message. @param {string} html */
function patch(html) {
  if (!html) return;
  const atEnd = scroller && scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 120;
  const template = document.createElement("template");
  template.innerHTML = html;
  for (const part of [...template.content.children]) {
    const old = document.getElementById(part.id);
    if (!old) document.getElementById("messages")?.append(part);
    else replace(old, part);
  }
  showTimes();
  if (atEnd) scroller.scrollTop = scroller.scrollHeight;
}

/** @type {Map<string, string>} */
const pushed = new Map();

/** Keeps whatever is being typed, and the keyboard's place. @param {HTMLElement} old @param {Element} part */
function replace(old, part) {
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  if (focused?.matches("input[type=text], textarea, select")) {
    postponed.set(part.id, part);
    return;
  }
  postponed.delete(part.id);
  if (pushed.get(part.id) === part.outerHTML) return;
  pushed.set(part.id, part.outerHTML);
  if (old.querySelector("details[open]")) part.querySelector("details")?.setAttribute("open", "");
  carryDraftsOver(old, part);
  old.replaceWith(part);
  const link = focused?.getAttribute("href");
  if (link) /** @type {HTMLElement | null} */ (part.querySelector(`[href="${CSS.escape(link)}"]`))?.focus();
}

/** A form is known by its hidden field, which says what it edits. @param {Element} old @param {Element} part */
function carryDraftsOver(old, part) {
  /** @param {Element} root */
  const boxes = (root) => /** @type {HTMLInputElement[]} */ ([...root.querySelectorAll("form:not([data-sent]) [name=text]")]);
  /** @param {HTMLInputElement} box */
  const edits = (box) => box.form?.querySelector("[type=hidden]")?.outerHTML;
  for (const draft of boxes(old).filter((box) => box.value !== box.defaultValue)) {
    const same = boxes(part).find((box) => edits(box) === edits(draft));
    if (same) same.value = draft.value;
  }
}

/** @type {Map<string, Element>} */
const postponed = new Map();

function showTimes() {
  const relative = new Intl.RelativeTimeFormat(document.documentElement.lang);
  for (const time of document.querySelectorAll("time")) {
    const at = new Date(time.dateTime);
    const minutes = Math.trunc((at.getTime() - Date.now()) / 60000);
    const today = at.toDateString() === new Date().toDateString();
    if (!time.hasAttribute("data-relative")) {
      time.textContent = at.toLocaleString([], { dateStyle: today ? undefined : "medium", timeStyle: "short" });
    } else if (minutes === 0) time.textContent = "just now";
    else if (Math.abs(minutes) < 120) time.textContent = relative.format(minutes, "minute");
    else if (Math.abs(minutes) < 2880) time.textContent = relative.format(Math.round(minutes / 60), "hour");
    else time.textContent = relative.format(Math.round(minutes / 1440), "day");
  }
}

/** @type {EventSource | undefined} */
let stream;

/** Browsers allow six connections to a server, so a hidden tab gives its own up. */
function listen() {
  stream?.close();
  const liveUrl = document.querySelector("[data-live]")?.getAttribute("data-live");
  if (!liveUrl || document.hidden) return;
  const opened = new EventSource(liveUrl);
  opened.onmessage = (event) => patch(JSON.parse(event.data));
  opened.addEventListener("outdated", redraw);
  // The browser retries a dropped connection by itself, but not a refused one.
  opened.onerror = () => opened.readyState === EventSource.CLOSED && setTimeout(redraw, 5000);
  stream = opened;
}

/** Takes the messages and labels from the page as it is now. Unlike a reload, it leaves the forms be. */
async function redraw() {
  stream?.close();
  const response = await fetch(location.href).catch(() => null);
  if (response?.status === 404) return location.reload();
  const page = new DOMParser().parseFromString((await response?.text().catch(() => "")) ?? "", "text/html");
  if (!page.querySelector("[data-live]")) return setTimeout(redraw, 5000);
  for (const selector of ["[data-live]", ".composer textarea"]) {
    for (const { name, value } of page.querySelector(selector)?.attributes ?? []) {
      document.querySelector(selector)?.setAttribute(name, value);
    }
  }
  pushed.clear();
  patch([...page.querySelectorAll("[data-redrawn]")].map((part) => part.outerHTML).join(""));
  listen();
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.method !== "post") return;
  event.preventDefault();
  send(form, event.submitter);
});

document.addEventListener("change", (event) => {
  if (event.target instanceof HTMLInputElement && event.target.dataset.upload) upload(event.target);
});

// A little later, so that the click which took the focus away still finds its button.
document.addEventListener("focusout", () => setTimeout(() => patch([...postponed.values()].map((part) => part.outerHTML).join("")), 300));

document.addEventListener("keydown", (event) => {
  const box = event.target;
  if (!(box instanceof HTMLTextAreaElement) || event.key !== "Enter" || event.isComposing) return;
  const sends = box.hasAttribute("data-multiline") ? event.ctrlKey || event.metaKey || event.altKey : !event.shiftKey;
  if (!sends) return;
  event.preventDefault();
  box.form?.requestSubmit(/** @type {HTMLElement} */ (box.form.querySelector(event.altKey ? "[value=note]" : ".primary")));
});

notice.addEventListener("click", () => tell(""));
document.addEventListener("visibilitychange", listen);
setInterval(showTimes, 30000);
showTimes();
listen();
if (scroller && !location.hash) scroller.scrollTop = scroller.scrollHeight;
if (fragment) {
  fragment.value = location.hash.slice(1);
  fragment.form?.requestSubmit();
}
