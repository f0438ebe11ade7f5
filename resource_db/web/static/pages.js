// Submits forms and follows links without a page load, and loads a page's deferred parts.
// The server renders every result: this script never shows a decision as saved by itself.

import { createElement, createMessage, messageList, showMessage } from "./dom.js";
import { restoreDrafts, setFieldValue } from "./drafts.js";
import { checkSelectedFiles, getCommitStatus, getErrorMessage, sendRequest } from "./requests.js";

// A write replaces the controls with those of the next item. Further writes are ignored until this
// interval has passed without one, since the curator cannot have read that item.
const WRITE_COOLDOWN_MS = 400;
// Skips the parts of a candidate that is only passed on the way through the queue.
const PART_DELAY_MS = 40;
const OBJECT_URL_LIFETIME_MS = 60_000;
const HTTP_CONFLICT = 409;

const main = document.querySelector("main");
let isRequestPending = false;
let cooldownTimer = null;
let renderedPath;

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const getCurrentPath = () => location.pathname + location.search;
const getCurator = (page = document) => page.querySelector(".curator")?.textContent;
const parseHtml = (html) => new DOMParser().parseFromString(html, "text/html");
const isWriteForm = (element) => element.method === "post" && !("wait" in element.dataset);

function updateBusyState() {
  main.ariaBusy = isRequestPending || cooldownTimer ? "true" : null;
}

function startCooldown() {
  clearTimeout(cooldownTimer);
  cooldownTimer = setTimeout(() => {
    cooldownTimer = null;
    updateBusyState();
  }, WRITE_COOLDOWN_MS);
}

async function loadPart(part) {
  await sleep(PART_DELAY_MS);
  if (!part.isConnected) return;
  try {
    part.innerHTML = await (await sendRequest(part.dataset.part)).text();
  } catch (error) {
    const retryButton = createElement("button", "small", "Try again");
    retryButton.type = "button";
    retryButton.addEventListener("click", () => loadPart(part));
    part.replaceChildren(createMessage("empty", getErrorMessage(error)), retryButton);
  }
  part.removeAttribute("aria-busy");
}

function initializePage() {
  restoreDrafts(main);
  main.querySelectorAll("[data-part]").forEach(loadPart);
  const canonicalUrl = main.querySelector("[data-address]")?.dataset.address;
  if (canonicalUrl) history.replaceState(null, "", canonicalUrl);
  const currentLink = main.querySelector(".queue [aria-current]");
  const queueList = currentLink?.closest("ol");
  if (queueList) queueList.scrollTop = currentLink.offsetTop - queueList.clientHeight / 2;
  renderedPath = getCurrentPath();
}

// Returns the values of the candidate's text fields that do not have the focus.
function getUnfocusedValues() {
  const fields = [...main.querySelectorAll("#decision :is(input, textarea)[data-key]")];
  const unfocusedFields = fields.filter((field) => field !== document.activeElement);
  return new Map(unfocusedFields.map((field) => [field, field.value]));
}

// Text typed while a request was pending is meant for the next word. Removes it from this word's
// fields, and returns it with each field's name.
function extractTypeAhead(initialValues) {
  const typeAhead = [];
  for (const [field, initialValue] of initialValues) {
    const hasFocus = field === document.activeElement;
    if (!field.value.startsWith(initialValue)) continue;
    const text = field.value.slice(initialValue.length);
    if (text) setFieldValue(field, initialValue);
    if (text || hasFocus) typeAhead.push({ name: field.name, text, hasFocus });
  }
  return typeAhead;
}

// The focus moves with the text, or the remaining letters would act as shortcuts.
function insertTypeAhead(typeAhead) {
  for (const { name, text, hasFocus } of typeAhead) {
    const field = main.querySelector(`#decision [name="${name}"][data-key]`);
    if (!field) continue;
    setFieldValue(field, field.value + text);
    field.closest("details")?.setAttribute("open", "");
    if (hasFocus) field.focus();
  }
}

// `data-keep` retains a live form, because the server cannot restore a selected file.
function replaceMain(page) {
  for (const form of main.querySelectorAll("[data-keep]")) {
    page.getElementById(form.id)?.replaceWith(form);
  }
  main.replaceChildren(...page.querySelector("main").childNodes);
}

async function renderResponse(response, trigger, initialValues) {
  const html = await response.text();
  const page = parseHtml(html);
  // Another tab has signed in under another name, so the header is stale too.
  if (getCurator(page) !== getCurator()) return location.assign(response.url);
  const focusedElement = document.activeElement;
  const typeAhead = extractTypeAhead(initialValues);
  replaceMain(page);
  messageList.replaceChildren(...page.querySelector("#messages").children);
  document.title = page.title;
  // No URL reproduces the result of an upload, so its history entry stores the page.
  const isUploadResult = "keep" in trigger.dataset && !response.redirected;
  const state = isUploadResult ? { html, curator: getCurator() } : null;
  if (response.url === location.href) history.replaceState(state, "");
  else history.pushState(state, "", response.url);
  if (!focusedElement.closest(".site-header")) {
    const sameField =
      focusedElement.matches("input, select") &&
      !isWriteForm(trigger) &&
      document.getElementsByName(focusedElement.name)[0];
    (main.querySelector("#candidate") || sameField || main).focus({ preventScroll: true });
  }
  if (!("stay" in trigger.dataset)) scrollTo(0, 0);
  initializePage();
  insertTypeAhead(typeAhead);
}

function restoreUploadResult() {
  const { html, curator } = history.state ?? {};
  const isNewVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (html && curator === getCurator() && !isNewVisit) replaceMain(parseHtml(html));
}

async function saveDownload(response, fileName) {
  const link = createElement("a", "");
  link.href = URL.createObjectURL(await response.blob());
  link.download = fileName;
  link.click();
  showMessage("saved", `Downloaded ${fileName}.`);
  setTimeout(() => URL.revokeObjectURL(link.href), OBJECT_URL_LIFETIME_MS);
  try {
    const warnings = await (await sendRequest("/warnings")).json();
    messageList.append(...warnings.map((warning) => createMessage("warning", warning)));
  } catch {
    // The download has succeeded, and the next page shows the queued warnings.
  }
}

// Shows the state that a colleague has changed. The drafts restore the typed text.
async function refreshPage(trigger) {
  try {
    await renderResponse(await sendRequest(location.href), trigger, new Map());
    startCooldown();
  } catch {
    // The stale page stays, and the caller reports the refusal.
  }
}

// Sends the request of `trigger`, a form or a link, unless another request is pending.
async function navigate(trigger, url, body) {
  if (isRequestPending) return;
  const isWrite = isWriteForm(trigger);
  const initialValues = getUnfocusedValues();
  isRequestPending = true;
  updateBusyState();
  showMessage("waiting", trigger.dataset.wait ?? (isWrite ? "Saving…" : "Loading…"));
  try {
    if (body) await checkSelectedFiles(trigger);
    const response = await sendRequest(url, body);
    const disposition = response.headers.get("Content-Disposition");
    const fileName = disposition?.match(/filename="?([^";]+)/)?.[1];
    if (fileName) await saveDownload(response, fileName);
    else await renderResponse(response, trigger, initialValues);
    if (isWrite) startCooldown();
  } catch (error) {
    if (error.response?.status === HTTP_CONFLICT) await refreshPage(trigger);
    const message = getErrorMessage(error);
    showMessage("failed", isWrite ? `${getCommitStatus(error)} ${message}` : message);
  } finally {
    isRequestPending = false;
    updateBusyState();
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!("inPlace" in form.dataset)) return;
  event.preventDefault();
  if (isWriteForm(form) && cooldownTimer) return startCooldown();
  const formData = new FormData(form, event.submitter);
  const url = new URL(form.action);
  if (form.method === "post") return navigate(form, url, formData);
  url.search = new URLSearchParams([...formData].filter(([, value]) => value));
  return navigate(form, url);
});

document.addEventListener("click", (event) => {
  // The system's double-click interval may be longer than WRITE_COOLDOWN_MS.
  const form = event.target.closest("button")?.form;
  if (event.detail > 1 && form && isWriteForm(form)) return event.preventDefault();
  const link = event.target.closest("a[data-in-place]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  navigate(link, link.href);
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-on-change]")) target.form.requestSubmit();
});

document.addEventListener("focusin", async ({ target: { list: datalist } }) => {
  if (!datalist || datalist.children.length) return;
  try {
    datalist.innerHTML = await (await sendRequest(datalist.dataset.source)).text();
  } catch {
    // A frame's name can be typed without suggestions.
  }
});

addEventListener("popstate", () => {
  if (renderedPath !== getCurrentPath()) location.reload();
});

restoreUploadResult();
initializePage();
