// Calls to the API. A failure is thrown as a Problem, and a busy server is asked again.
const BUSY = 503;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 8000;
const MAX_BODY_MEGABYTES = 4;

export class Problem extends Error {
  constructor({ code, details = {}, error = "" }) {
    super(error);
    Object.assign(this, { code, details, error });
  }
}

export function requireSmall(file) {
  if (file.size > MAX_BODY_MEGABYTES << 20) {
    throw new Problem({ code: "too_large", details: { limit: MAX_BODY_MEGABYTES } });
  }
}

export async function call(route, { query, json, body, method, signal, onBusy, asBlob } = {}) {
  const request = { method: method ?? (json || body ? "POST" : "GET"), body, signal };
  if (json) Object.assign(request, { body: JSON.stringify(json), headers: { "Content-Type": "application/json" } });
  const address = query ? `api/${route}?${new URLSearchParams(query)}` : `api/${route}`;
  for (let wait = FIRST_WAIT_MS; ; wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
    const response = await fetch(address, request).catch(failWith("offline"));
    if (response.status !== BUSY) {
      const reading = asBlob && response.ok ? response.blob() : response.json();
      const content = await reading.catch(failWith("server_fault"));
      if (response.ok) return content;
      throw new Problem(content.code ? content : { code: "server_fault" });
    }
    onBusy?.();
    // Clients that were turned away together should not all come back together.
    await new Promise((resolve) => setTimeout(resolve, wait * (1 + Math.random() / 2)));
  }
}

// Gives the file's text and its encoding, which a browser cannot tell by itself.
export async function decodeFile(file, waiting) {
  requireSmall(file);
  return call("decode", { body: file, ...waiting });
}

export function asBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

function failWith(code) {
  return () => {
    throw new Problem({ code });
  };
}
