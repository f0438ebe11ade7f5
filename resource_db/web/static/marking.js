// The example editor: marks the selected words of a sentence as the target or a frame element.

import { blurField, createElement, messageList, showMessage } from "./dom.js";
import { setFieldValue } from "./drafts.js";

const WORD_CHARACTER = /[\p{L}\p{M}\p{N}]/u;
const UNSPACED_SCRIPT =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;

// The sentence before the current edit, and its marks in order of creation. A mark is
// {fe, start, stop, syntax} or {fe, nullInstantiation}. The target's `fe` is empty, and `syntax`
// is a saved role's phrase type and grammatical function.
let annotation = { text: "", marks: [] };

// parseMarks and serializeMarks convert the JSON format of web/example_marks.py.
function parseMarks(json) {
  const { target = [], roles = [], absent = [] } = JSON.parse(json || "{}");
  return [
    ...target.map(([start, stop]) => ({ fe: "", start, stop })),
    ...roles.map(([fe, start, stop, ...syntax]) => ({ fe, start, stop, syntax })),
    ...absent.map(([fe, nullInstantiation]) => ({ fe, nullInstantiation })),
  ];
}

function serializeMarks(marks) {
  if (!marks.length) return "";
  const spans = marks.filter((mark) => !mark.nullInstantiation);
  const roles = spans.filter(({ fe }) => fe);
  const nullMarks = marks.filter((mark) => mark.nullInstantiation);
  return JSON.stringify({
    target: spans.filter(({ fe }) => !fe).map(({ start, stop }) => [start, stop]),
    roles: roles.map(({ fe, start, stop, syntax = [] }) => [fe, start, stop, ...syntax]),
    absent: nullMarks.map(({ fe, nullInstantiation }) => [fe, nullInstantiation]),
  });
}

// Returns the selection extended to word boundaries, or null if it is blank. Offsets count code
// points, as the server does, not UTF-16 code units.
function getSelectedSpan({ value, selectionStart, selectionEnd }) {
  const characters = [...value];
  let start = [...value.slice(0, selectionStart)].length;
  let stop = [...value.slice(0, selectionEnd)].length;
  while (start < stop && !characters[start].trim()) start++;
  while (start < stop && !characters[stop - 1].trim()) stop--;
  if (start === stop) return null;
  const isInWord = (index) =>
    WORD_CHARACTER.test(characters[index] ?? "") && !UNSPACED_SCRIPT.test(characters[index]);
  while (isInWord(start) && isInWord(start - 1)) start--;
  while (isInWord(stop - 1) && isInWord(stop)) stop++;
  return { start, stop };
}

// Shifts the marks after the edited range and drops those that overlap it.
function applyEdit({ text, marks }, newText) {
  const [before, after] = [[...text], [...newText]];
  const minLength = Math.min(before.length, after.length);
  let [prefixLength, suffixLength] = [0, 0];
  while (prefixLength < minLength && before[prefixLength] === after[prefixLength]) prefixLength++;
  while (
    prefixLength + suffixLength < minLength &&
    before.at(-1 - suffixLength) === after.at(-1 - suffixLength)
  ) {
    suffixLength++;
  }
  const shift = after.length - before.length;
  const shiftedMarks = marks.flatMap((mark) => {
    if (mark.nullInstantiation || mark.stop <= prefixLength) return [mark];
    if (mark.start < before.length - suffixLength) return [];
    return [{ ...mark, start: mark.start + shift, stop: mark.stop + shift }];
  });
  return { text: newText, marks: newText ? shiftedMarks : [] };
}

const getHueClass = (fe) => document.querySelector(`[data-mark="${CSS.escape(fe)}"]`)?.dataset.hue;
const createLabel = ({ fe }) => createElement("small", `label ${getHueClass(fe)}`, fe);

// Roles may nest or overlap, so the text is split at every span boundary.
function createPreviewNodes({ text, marks }) {
  const characters = [...text];
  const spans = marks
    .filter((mark) => !mark.nullInstantiation)
    .sort((left, right) => left.stop - left.start - (right.stop - right.start));
  const offsets = spans.flatMap(({ start, stop }) => [start, stop]);
  const boundaries = [...new Set([0, characters.length, ...offsets])].sort((a, b) => a - b);
  const segmentNodes = boundaries.slice(1).map((stop, index) => {
    const enclosingSpans = spans.filter((span) => span.start < stop && stop <= span.stop);
    const roles = enclosingSpans.filter((span) => span.fe);
    const segment = characters.slice(boundaries[index], stop).join("");
    const isTarget = roles.length < enclosingSpans.length;
    const node = isTarget ? createElement("b", "target", segment) : segment;
    if (!roles.length) return node;
    const labels = roles.filter((role) => role.stop === stop).map(createLabel);
    return createElement("span", `filler ${getHueClass(roles[0].fe)}`, node, ...labels);
  });
  const nullNodes = marks
    .filter((mark) => mark.nullInstantiation)
    .flatMap((mark) => {
      const className = `filler absent ${getHueClass(mark.fe)}`;
      return [" ", createElement("span", className, mark.nullInstantiation, createLabel(mark))];
    });
  return [...segmentNodes, ...nullNodes];
}

function renderPreview() {
  const nodes = annotation.marks.length ? createPreviewNodes(annotation) : [];
  document.querySelector("#marked").replaceChildren(...nodes);
}

function readAnnotation() {
  const form = document.querySelector("#decision");
  if (!form) return;
  const { sentence, marks } = form.elements;
  annotation = { text: sentence.value, marks: parseMarks(marks.value) };
  renderPreview();
}

function writeAnnotation(form) {
  setFieldValue(form.elements.marks, serializeMarks(annotation.marks));
  renderPreview();
}

function addMark(button) {
  const { sentence, absence } = button.form.elements;
  const fe = button.dataset.mark;
  const extent =
    fe && absence.value ? { nullInstantiation: absence.value } : getSelectedSpan(sentence);
  if (!extent) {
    sentence.focus();
    showMessage("warning", "First select some words of the sentence.");
    return;
  }
  messageList.replaceChildren();
  annotation.marks.push({ fe, ...extent });
  absence.value = "";
  // With the focus or the selection left in the sentence, the next key would replace the words.
  sentence.selectionStart = sentence.selectionEnd;
  button.focus();
}

function loadSentence(button) {
  const { sentence: text, marks } = button.dataset;
  annotation = { text, marks: parseMarks(marks) };
  button.form.elements.sentence.value = text;
  button.form.elements.sentence_id.value = button.dataset.sentenceId ?? "";
  const editor = button.form.querySelector("#example");
  editor.open = true;
  editor.scrollIntoView({ block: "nearest" });
  blurField(button);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("#decision button[type=button]");
  if (!button?.form) return;
  const { form, dataset } = button;
  if (dataset.definition) return setFieldValue(form.elements.definition, dataset.definition);
  // The second click of a double click would find no selection, and focus the sentence.
  if (event.detail > 1 && "mark" in dataset) return;
  if ("mark" in dataset) addMark(button);
  else if (dataset.sentence) loadSentence(button);
  else if (button.id === "unmark") annotation.marks.pop();
  writeAnnotation(form);
});

document.addEventListener("input", ({ target: field }) => {
  if (!field.matches("#example textarea")) return;
  // A form encodes a line break as CRLF, which would shift every mark after it.
  if (field.value.includes("\n")) field.value = field.value.replaceAll("\n", " ");
  annotation = applyEdit(annotation, field.value);
  writeAnnotation(field.form);
});

document.addEventListener("fieldsrestored", readAnnotation);
readAnnotation();

// A line sent from the concordance is loaded at once, unless that would replace a restored draft.
addEventListener("load", () => {
  const button = document.querySelector("#sent-line");
  if (button && !button.form.elements.sentence.value) button.click();
});
