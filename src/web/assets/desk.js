// The desk's keyboard shortcuts, and its menus that act at once.

/** @param {number} step */
function moveBetweenRows(step) {
  const rows = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-row]")]);
  const current = rows.findIndex((row) => row.closest("li")?.contains(document.activeElement));
  rows[current < 0 ? 0 : current + step]?.focus();
}

document.addEventListener("keydown", (event) => {
  const focused = /** @type {HTMLElement} */ (event.target);
  if (focused.matches("textarea, select, input:not([type=checkbox])")) {
    if (event.key === "Escape") focused.blur();
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.key === "j" || event.key === "k") return moveBetweenRows(event.key === "j" ? 1 : -1);

  const selector = `[data-key="${CSS.escape(event.key)}"]`;
  const row = focused.closest("li");
  // From one row, a key must not act on another.
  const control = row?.querySelector(selector) ?? document.querySelector(row ? `${selector}:not(li *)` : selector);
  if (!(control instanceof HTMLElement)) return;
  event.preventDefault();
  if (control.matches("a, button, [type=checkbox]")) control.click();
  else control.focus();
});

document.addEventListener("change", (event) => {
  const control = /** @type {HTMLSelectElement} */ (event.target);
  if (control.hasAttribute("data-submits")) control.form?.requestSubmit();
  const box = document.getElementById(control.dataset.inserts ?? "");
  if (!(box instanceof HTMLTextAreaElement)) return;
  box.setRangeText(control.value, box.selectionStart, box.selectionEnd, "end");
  control.value = "";
  box.focus();
});
