// Keyboard shortcuts. A control declares its key in `data-key`, and the key clicks or focuses it.

import { blurField } from "./dom.js";

const FIELD_SELECTOR = "input, textarea, select";

// `data-enter` is the id of the button that Enter clicks. If it is empty, Enter blurs the field.
function handleFieldKey(event) {
  const field = event.target;
  if (event.key === "Escape") blurField(field);
  if (event.key !== "Enter" || !("enter" in field.dataset)) return;
  event.preventDefault();
  if (field.dataset.enter) document.getElementById(field.dataset.enter).click();
  else blurField(field);
}

function handleShortcut(event) {
  const control = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!control) return;
  event.preventDefault();
  // Auto-repeat may follow links through the queue, but never submits a decision.
  if (event.repeat && !control.matches("a")) return;
  if (!control.matches(FIELD_SELECTOR)) return control.click();
  control.closest("details")?.setAttribute("open", "");
  control.focus();
}

document.addEventListener("keydown", (event) => {
  // Autofill dispatches keydown events without a key.
  if (!event.key || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.repeat && event.key === "Enter" && event.target.matches("input, button")) {
    event.preventDefault();
  } else if (event.target.matches(FIELD_SELECTOR)) {
    handleFieldKey(event);
  } else {
    handleShortcut(event);
  }
});
