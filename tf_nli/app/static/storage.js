// What the browser keeps. Every change is made to what is stored now, which another tab may have
// written, so no tab can erase another's work.

import { $, changed } from "./dom.js";

export const FORMAT_VERSION = 2;
const KEY = "tf-nli-work", TAB_KEY = "tf-nli-tab", FIRST_KEY = "tf-nli";
const unsaved = new Map(); // What a full or forbidden storage has refused.
let leaving = false; // A late reply must not store anything again.

export const randomId = () =>
  [...crypto.getRandomValues(new Uint8Array(16))].map((n) => n.toString(16).padStart(2, "0")).join("");

function get(area, key) {
  try {
    return unsaved.get(key) ?? window[area].getItem(key);
  } catch {
    return null;
  }
}

function set(area, key, text) {
  if (leaving) return;
  try {
    window[area].setItem(key, text);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, text);
  }
  $("#unsaved").hidden = !unsaved.has(KEY);
}

function parsed(text) {
  const empty = { format_version: FORMAT_VERSION, questions: [], files: [], searched: {} };
  try {
    return { ...empty, ...JSON.parse(text) };
  } catch {
    set("localStorage", `${KEY}-damaged`, text);
    return empty;
  }
}

let cached = { text: undefined };

/** Not to be changed: see `update`. */
export function stored() {
  const text = get("localStorage", KEY);
  if (text !== cached.text) cached = { text, work: parsed(text) };
  return cached.work;
}

export function update(change) {
  const work = parsed(get("localStorage", KEY));
  const result = change(work);
  set("localStorage", KEY, JSON.stringify(work));
  changed();
  return result;
}

/** The file open in this tab, or for a new tab the last one opened. */
export function tabFile() {
  const own = JSON.parse(get("sessionStorage", TAB_KEY));
  return own?.token === stored().token ? own.file : stored().last;
}

export function rememberFile(file) {
  set("sessionStorage", TAB_KEY, JSON.stringify({ token: stored().token, file }));
  update((work) => (work.last = file));
}

export const firstFormat = () => get("localStorage", FIRST_KEY);

export function clearAll() {
  unsaved.clear();
  try {
    for (const key of [KEY, `${KEY}-damaged`, FIRST_KEY]) localStorage.removeItem(key);
  } finally {
    restart();
  }
}

function restart() {
  leaving = true;
  try {
    sessionStorage.removeItem(TAB_KEY);
  } finally {
    history.replaceState(null, "", location.pathname);
    location.reload();
  }
}

addEventListener("storage", ({ key, newValue }) => {
  if (key === KEY || key === null) (newValue === null ? restart : changed)();
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
