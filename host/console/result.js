// Shows what a call answered. A guest wrote all of it, so it is text, or a picture or sound.

import { button, html } from "./dom.js";
import { number } from "./format.js";
import { member, parse, pretty, stringify } from "./json.js";

/** @import { Json, JsonObject } from "./json.js" */
/** @import { Reply } from "./types.js" */

/** Raster formats only: SVG is a document, with links and scripts of its own. */
const IMAGE_TYPES = /^image\/(png|jpeg|gif|webp|avif|bmp)$/;
const AUDIO_TYPES = /^audio\/(mpeg|mp3|mp4|aac|ogg|wav|x-wav|wave|webm|flac)$/;
const NOT_BASE64 = /[^A-Za-z0-9+/=\s]/;
const LONGEST_AT_FIRST = 50_000;
const MOST_BLOCKS = 200;

/** @param {Reply} reply */
export function replyBlocks({ content = [], structuredContent, error }) {
  const isRepeat = (/** @type {JsonObject} */ { text }) =>
    typeof text === "string" && (text === error?.message || isSpellingOf(structuredContent, text));
  const rest = content.filter((it) => !isRepeat(it));
  const blocks = [
    ...(error ? [codeBlock(error.message, "failure")] : []),
    ...rest.slice(0, MOST_BLOCKS).map(block),
    ...(rest.length > MOST_BLOCKS ? [codeBlock(pretty(rest.slice(MOST_BLOCKS)))] : []),
    ...(structuredContent === undefined ? [] : [codeBlock(pretty(structuredContent))]),
  ];
  return blocks.length > 0 ? blocks : [html("p", "hint", "It returned nothing.")];
}

/**
 * The host repeats a structured result as text, for clients that read only that.
 * @param {Json | undefined} structured
 * @param {string} text
 */
function isSpellingOf(structured, text) {
  if (structured === undefined) return false;
  try {
    const said = stringify(parse(text));
    return said === stringify(structured) || `{"result":${said}}` === stringify(structured);
  } catch {
    return false;
  }
}

/** @param {JsonObject} content */
function block(content) {
  const { type, text, data, mimeType, resource } = content;
  if (type === "text" && typeof text === "string") return codeBlock(text);
  if (type === "image" || type === "audio") return media(mimeType, data);
  if (type !== "resource") return codeBlock(pretty(content));
  const [uri, inner] = [member(resource, "uri"), member(resource, "text")];
  const shown =
    typeof inner === "string"
      ? codeBlock(inner)
      : media(member(resource, "mimeType"), member(resource, "blob"));
  return html("figure", {}, html("figcaption", "hint", typeof uri === "string" && uri), shown);
}

/**
 * @param {Json | undefined} mimeType
 * @param {Json | undefined} data
 */
function media(mimeType, data) {
  const type = typeof mimeType === "string" ? mimeType.toLowerCase() : "unknown";
  if (typeof data === "string" && !NOT_BASE64.test(data)) {
    const src = `data:${type};base64,${data}`;
    if (IMAGE_TYPES.test(type))
      return html("img", { src, alt: `A returned image, of type ${type}` });
    if (AUDIO_TYPES.test(type))
      return html("audio", { src, controls: true, "aria-label": "Returned audio" });
  }
  return html("p", "hint", `Data of type ${type} is not shown here.`);
}

/**
 * Very long text is cut short until it is asked for, since laying it out would stall the page.
 * @param {string} text
 * @param {string} [classes]
 */
export function codeBlock(text, classes) {
  const pre = html("pre", { class: classes, tabindex: 0 }, text.slice(0, LONGEST_AT_FIRST));
  if (text.length <= LONGEST_AT_FIRST) return pre;
  const showAll = () => {
    pre.textContent = text;
    pre.focus();
    more.remove();
  };
  const more = button("add", showAll, `Show all ${number(text.length)} characters`);
  return html("div", {}, pre, more);
}
