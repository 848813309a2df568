// The page's language, and what it tells the visitor.

import { $, $$, button, fill, h } from "./dom.js";
import phrases from "./phrases.js";

export const LANGUAGES = Object.entries(phrases).map(([code, words]) => [code, words.name]);
export let language = "en";

export function setLanguage(code) {
  language = code in phrases ? code : navigator.language.startsWith("it") ? "it" : "en";
  document.documentElement.lang = $("#language").value = language;
  for (const each of $$("[data-say]")) each.textContent = say(each.dataset.say);
  for (const each of $$("[data-label]")) each.ariaLabel = say(each.dataset.label);
  for (const each of $$("[data-hint]")) each.placeholder = say(each.dataset.hint);
}

export const phrase = (key) => phrases[language][key];
export const say = (key, values) => filled(phrase(key), values);
export const number = (value) => value.toLocaleString(language, { useGrouping: "always" });

export const monthName = (key, month = "long") =>
  new Date(`${key}-15`).toLocaleDateString(language, { month, year: "numeric" });

function filled(text, values = {}) {
  const written = (value) => (typeof value === "number" ? number(value) : [value].flat().join(", "));
  return text.replace(/\{(\w+)\}/g, (_, name) => written(values[name] ?? ""));
}

export class Problem extends Error {
  constructor(code, values = {}) {
    super(code);
    Object.assign(this, { code, values });
  }
}

export function explain({ code, values }) {
  const errors = phrase("errors");
  const general = /^(query-|queries-|too-many-parts)/.test(code) ? "bad-queries" : "failed";
  return filled(errors[code] ?? errors[general], values);
}

const problemBox = () => $$("dialog[open] > .problem").at(-1) ?? $("#problem");

export function complain(error) {
  if (!(error instanceof Problem)) console.error(error);
  if (error.code === "outdated") return;
  const box = problemBox();
  fill(box, h("span", {}, explain(error)), box.id && dismiss(box));
}

export function clearNotices() {
  for (const box of [problemBox(), $("#notice")]) fill(box);
}

export function notify(text, undo) {
  const box = $("#notice");
  const back = () => {
    close(box);
    undo();
  };
  fill(box, h("span", {}, text), undo && button("undo", say("undo"), back), dismiss(box));
}

const dismiss = (box) => button("dismiss", say("dismiss"), () => close(box), "quiet");

function close(box) {
  fill(box);
  $$("main h2[tabindex]").find((title) => title.offsetParent)?.focus({ preventScroll: true });
}

/** A visitor's action, whose failure she is told of. */
export const acting = (action) => async (...given) => {
  clearNotices();
  try {
    await action(...given);
  } catch (error) {
    complain(error);
  }
};
