// DOM construction and the status messages.

export const messageList = document.querySelector("#messages");

export function createElement(tagName, className, ...children) {
  const element = document.createElement(tagName);
  element.className = className;
  element.append(...children);
  return element;
}

// Text between backticks is rendered as code.
export function createMessage(className, text) {
  const children = text
    .split("`")
    .map((segment, index) => (index % 2 ? createElement("code", "", segment) : segment));
  return createElement("p", className, ...children);
}

export function showMessage(className, text) {
  messageList.replaceChildren(createMessage(className, text));
}

// Moves the focus out of a text field, so that the next key press is a shortcut.
export function blurField(field) {
  field.blur();
  document.querySelector("#candidate")?.focus({ preventScroll: true });
}
