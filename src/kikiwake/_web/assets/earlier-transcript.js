// Opens a transcript that an earlier release stored. Its draft held the decisions and the file's
// own line ends, and had the file's encoding in place of its bytes.
import { asBase64, call } from "./client.js";
import { record } from "./decisions.js";

export const withLineFeeds = (text) => text.replace(/(?<!\r)\r*\n|\r/g, "\n");

export function upgrade(draft) {
  const { text, file, accepted = [], rejected = [] } = draft.state;
  if (!draft.state.accepted) return;
  const offset = (at) => withLineFeeds(text.slice(0, at)).length;
  const placed = (places, verdict) => places.map((place) => ({ ...place, start: offset(place.start), end: offset(place.end), verdict }));
  record(withLineFeeds(text), [...placed(rejected, "rejected"), ...placed(accepted, "accepted")]);
  draft.amend({ text: withLineFeeds(text), file: file?.name ? file : null, accepted: undefined, rejected: undefined });
}

// The file in base64. With `asUtf8`, the text may hold what the file's encoding cannot.
export async function bytesOf(file, text, asUtf8) {
  if (!file?.lineEnd) return file?.bytes;
  const json = { text: text.replaceAll("\n", file.lineEnd), encoding: asUtf8 ? "utf-8" : file.encoding, byte_order_mark: file.byte_order_mark };
  return asBase64(await call("encode", { json, asBlob: true }));
}
