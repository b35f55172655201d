// Sends forms without leaving the page, and puts in the HTML that the server pushes.

const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));
const scroller = document.querySelector("[data-follow]");
const liveUrl = document.querySelector("[data-live]")?.getAttribute("data-live");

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
  const key = earlier?.body === body ? earlier.key : crypto.getRandomValues(new Uint32Array(4)).join("-");
  unconfirmed.set(form, { body, key });

  // The box is emptied at once so that typing can go on, and refilled if the text is refused.
  const box = form.querySelector("textarea");
  const typed = box?.value ?? "";
  if (box) box.value = "";
  /** @param {string} cause */
  const fail = (cause) => {
    if (box) box.value = typed + box.value;
    tell(cause);
  };
  tell("");
  try {
    const headers = { "Idempotency-Key": key, "X-Requested-With": "baton" };
    const response = await fetch(form.getAttribute("action") ?? "", { method: "POST", headers, body: fields });
    if (response.status < 500) unconfirmed.delete(form);
    if (response.redirected) location.assign(response.url);
    else if (!response.ok) fail((await response.json()).message);
  } catch {
    fail(notice.dataset.offline ?? "");
  }
}

/** Replaces the element with the same id, or else adds a message. @param {string} html */
function patch(html) {
  const atEnd = scroller && scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 120;
  const template = document.createElement("template");
  template.innerHTML = html;
  for (const part of [...template.content.children]) {
    const old = document.getElementById(part.id);
    if (!old) document.getElementById("messages")?.append(part);
    // Leaving an unchanged part alone keeps its focus and whatever was typed into it.
    else if (pushed.get(part.id) !== part.outerHTML) old.replaceWith(part);
    if (old) pushed.set(part.id, part.outerHTML);
  }
  showTimes();
  if (atEnd) scroller.scrollTop = scroller.scrollHeight;
}

/** @type {Map<string, string>} */
const pushed = new Map();

function showTimes() {
  const relative = new Intl.RelativeTimeFormat(document.documentElement.lang);
  for (const time of document.querySelectorAll("time")) {
    const at = new Date(time.dateTime);
    const minutes = Math.floor((Date.now() - at.getTime()) / 60000);
    const today = at.toDateString() === new Date().toDateString();
    if (!time.hasAttribute("data-relative")) {
      time.textContent = at.toLocaleString([], { dateStyle: today ? undefined : "medium", timeStyle: "short" });
    } else if (minutes < 1) time.textContent = "just now";
    else if (minutes < 120) time.textContent = relative.format(-minutes, "minute");
    else if (minutes < 2880) time.textContent = relative.format(-Math.floor(minutes / 60), "hour");
    else time.textContent = relative.format(-Math.floor(minutes / 1440), "day");
  }
}

/** @type {EventSource | undefined} */
let stream;

/** Browsers allow six connections to a server, so a hidden tab gives its own up. */
function listen() {
  stream?.close();
  if (!liveUrl || document.hidden) return;
  const opened = new EventSource(liveUrl);
  opened.onmessage = (event) => patch(JSON.parse(event.data));
  // The browser retries a dropped connection by itself, but not a refused one.
  opened.onerror = () => opened.readyState === EventSource.CLOSED && setTimeout(listen, 5000);
  stream = opened;
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  send(/** @type {HTMLFormElement} */ (event.target), event.submitter);
});

document.addEventListener("keydown", (event) => {
  const box = event.target;
  if (!(box instanceof HTMLTextAreaElement) || event.key !== "Enter" || event.isComposing) return;
  const sends = box.hasAttribute("data-multiline") ? event.ctrlKey || event.metaKey : !event.shiftKey;
  if (!sends) return;
  event.preventDefault();
  box.form?.requestSubmit(/** @type {HTMLElement} */ (box.form.querySelector(".primary")));
});

notice.addEventListener("click", () => tell(""));
document.addEventListener("visibilitychange", listen);
setInterval(showTimes, 30000);
showTimes();
listen();
if (scroller && !location.hash) scroller.scrollTop = scroller.scrollHeight;
