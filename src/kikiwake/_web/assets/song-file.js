// A song as a file: plain text, or timed lyrics that must keep their format.
const SUFFIXES = { LRC: "lrc", SRT: "srt", WebVTT: "vtt", ASS: "ass" };
const SIGN_OF_TIMES = /^\s*(\[\d+:\d\d|WEBVTT|\[Script Info\]|\[Events\])|\d\s*-+>\s*\d/im;

export const isTimed = (song) => Object.hasOwn(SUFFIXES, song.format);
export const looksTimed = (text) => SIGN_OF_TIMES.test(text);
export const nameOf = (song) => `parody.${SUFFIXES[song.format] ?? "txt"}`;

export function asText(song, withOriginal) {
  if (isTimed(song)) return `${song.text}\n`;
  // A heading or a blank line is its own parody, and is given once.
  return song.lines.map(({ text, parody }) => (withOriginal && text.trim() !== parody.trim() ? `${text}\n${parody}\n` : `${parody}\n`)).join("");
}
