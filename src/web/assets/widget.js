// Puts Baton's chat on another site: a button that opens it in a frame.
// Styles are set one by one, since a site's content security policy may refuse a style sheet.
(() => {
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const label = script.dataset.label ?? "Support";
  const corner = { position: "fixed", insetInlineEnd: "16px", zIndex: "2147483647", border: "0", boxShadow: "0 6px 28px #0004" };

  const button = Object.assign(document.createElement("button"), { type: "button", textContent: label, ariaExpanded: "false" });
  Object.assign(button.style, corner, {
    bottom: "16px", padding: "12px 22px", borderRadius: "24px", cursor: "pointer",
    background: "#4c51d6", color: "#fff", font: "600 15px/22px system-ui, sans-serif",
  });

  const frame = Object.assign(document.createElement("iframe"), { title: label });
  Object.assign(frame.style, corner, {
    bottom: "74px", borderRadius: "16px",
    width: "min(400px, 100vw - 32px)", height: "min(640px, 100dvh - 90px)",
  });

  button.addEventListener("click", () => {
    const opens = button.ariaExpanded === "false";
    // In the fragment, the identity reaches no server's log.
    frame.src ||= `${new URL(script.src).origin}/embed#${script.dataset.identity ?? ""}`;
    if (!frame.isConnected) document.body.append(frame);
    frame.style.display = opens ? "block" : "none";
    Object.assign(button, { ariaExpanded: String(opens), textContent: opens ? "✕" : label, ariaLabel: label });
    if (opens) frame.focus();
  });

  if (document.body) document.body.append(button);
  else addEventListener("DOMContentLoaded", () => document.body.append(button));
})();
