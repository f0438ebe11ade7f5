// Persists unsubmitted field values in localStorage.
//
// An element with `data-draft` (see web/drafts.py) is a container for the fields inside it. Its
// record maps `data-draft-revision`, the id of the curator's last decision that consumed these
// fields, to the values typed after that decision. A new decision raises the revision, which hides
// the values, and undoing it lowers the revision, which restores them. Nothing is deleted on
// submission, so a refused or lost request needs no handling.

import { createElement, showMessage } from "./dom.js";

const KEY_PREFIX = "framelex-draft:";
const MAX_AGE_MS = 30 * 24 * 60 * 60 * 1000;
const FIELD_SELECTOR = `textarea[name], select[name], [data-draft-field],
  input[name]:not([type=hidden], [type=file], [type=password], [type=radio])`;

function getFields(container) {
  return [container, ...container.querySelectorAll(FIELD_SELECTOR)].filter(
    (field) => field.matches(FIELD_SELECTOR) && field.closest("[data-draft]") === container,
  );
}

// Returns [key, field] pairs. Fields that share a name are numbered in document order.
function getKeyedFields(container) {
  return [...Map.groupBy(getFields(container), (field) => field.name)].flatMap(([name, fields]) =>
    fields.map((field, index) => [`${name}:${index}`, field]),
  );
}

const getValueProperty = (field) => (field.type === "checkbox" ? "checked" : "value");

function getDefaultValue(field) {
  if (field.type === "checkbox") return field.defaultChecked;
  // Setting the value of a hidden input also sets its defaultValue.
  if (field.type === "hidden") return "";
  if (!field.options) return field.defaultValue;
  return (field.querySelector("option[selected]") ?? field.options[0])?.value;
}

function readRecord(storageKey) {
  try {
    return JSON.parse(localStorage.getItem(storageKey)) ?? { revisions: {} };
  } catch {
    return { revisions: {} };
  }
}

function saveDraft(container) {
  const storageKey = KEY_PREFIX + container.dataset.draft;
  const revision = Number(container.dataset.draftRevision);
  const changedValues = getKeyedFields(container)
    .filter(([, field]) => field[getValueProperty(field)] !== getDefaultValue(field))
    .map(([key, field]) => [key, field[getValueProperty(field)]]);
  const entries = Object.entries(readRecord(storageKey).revisions).filter(
    ([storedRevision]) => Number(storedRevision) < revision,
  );
  if (changedValues.length) entries.push([revision, Object.fromEntries(changedValues)]);
  const record = { savedAt: Date.now(), revisions: Object.fromEntries(entries) };
  try {
    if (entries.length) localStorage.setItem(storageKey, JSON.stringify(record));
    else localStorage.removeItem(storageKey);
  } catch {
    showMessage("warning", "Browser storage is unavailable: this text is lost if you leave.");
  }
}

// Returns whether the container had a draft.
function restoreDraft(container) {
  const { revisions } = readRecord(KEY_PREFIX + container.dataset.draft);
  const latestRevision = Math.max(...Object.keys(revisions).map(Number));
  if (latestRevision < Number(container.dataset.draftRevision)) return false;
  const values = revisions[latestRevision];
  for (const [key, field] of getKeyedFields(container)) {
    if (!(key in values)) continue;
    field[getValueProperty(field)] = values[key];
    field.closest("details")?.setAttribute("open", "");
  }
  return true;
}

function discardDrafts(form) {
  for (const container of [form, ...form.querySelectorAll("[data-draft]")]) {
    for (const field of getFields(container)) {
      field[getValueProperty(field)] = getDefaultValue(field);
    }
    saveDraft(container);
  }
  form.querySelector(".draft-notice").remove();
  document.dispatchEvent(new Event("fieldsrestored"));
}

// Restored text is submitted with the next decision, so it must not pass for saved text.
function addDraftNotice(form) {
  const button = createElement("button", "small", "Discard");
  button.type = "button";
  button.addEventListener("click", () => discardDrafts(form));
  const notice = createElement("p", "muted draft-notice", "Your unsaved text is restored. ", button);
  (form.querySelector("[data-draft-notice]") ?? form).append(notice);
}

export function restoreDrafts(root) {
  const restored = [...root.querySelectorAll("[data-draft]")].filter(restoreDraft);
  new Set(restored.map((container) => container.closest("form"))).forEach(addDraftNotice);
  document.dispatchEvent(new Event("fieldsrestored"));
}

// Sets a field's value from a script, with the event that saves its draft.
export function setFieldValue(field, value) {
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function removeExpiredDrafts() {
  try {
    Object.keys(localStorage)
      .filter((key) => key.startsWith(KEY_PREFIX))
      .filter((key) => Date.now() - readRecord(key).savedAt > MAX_AGE_MS)
      .forEach((key) => localStorage.removeItem(key));
  } catch {
    // Storage is disabled. saveDraft reports that when there is text to lose.
  }
}

// Listens on window, so that it runs after the document's listeners have normalized the value.
addEventListener("input", ({ target }) => {
  const container = target.closest("[data-draft]");
  if (container) saveDraft(container);
});

removeExpiredDrafts();
