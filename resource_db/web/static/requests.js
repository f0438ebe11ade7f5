// HTTP requests to the workbench, and the messages for their failures.

const HEADERS = { "X-Requested-With": "fetch" };
const NO_RESPONSE = "The workbench did not answer. Check that its server is running.";

export class HttpError extends Error {
  constructor(message, response) {
    super(message);
    this.response = response;
  }
}

export class UnreadableFileError extends Error {}

export async function sendRequest(url, body) {
  const response = await fetch(url, { headers: HEADERS, method: body ? "POST" : "GET", body });
  if (response.ok) return response;
  const { problem } = await response.json().catch(() => ({}));
  throw new HttpError(problem ?? `The workbench answered with status ${response.status}.`, response);
}

// A browser refuses to read a file that was modified after its selection, and fetch reports that
// as a network error. Clearing the input makes selecting the same file again take effect.
export async function checkSelectedFiles(form) {
  for (const input of form.querySelectorAll("input[type=file]")) {
    for (const file of input.files) {
      try {
        await file.slice(0, 1).arrayBuffer();
      } catch {
        input.value = "";
        input.focus();
        throw new UnreadableFileError(
          `${file.name} has changed or moved since you chose it. Choose the file again.`,
        );
      }
    }
  }
}

export function getErrorMessage(error) {
  const hasMessage = error instanceof HttpError || error instanceof UnreadableFileError;
  return hasMessage ? error.message : NO_RESPONSE;
}

// States whether a failed write was committed. The server redirects only after the commit.
export function getCommitStatus(error) {
  if (error.response?.redirected) return "Saved, but the next page failed.";
  if (error instanceof UnreadableFileError || error.response?.status < 500) return "Not saved.";
  return "This may not be saved: repeating it is safe.";
}
