// Building the page. Strings only ever become text nodes.

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

const nodes = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** h("p.note", {title: "..."}, children). `key` lets `fill` keep the focus on an element. */
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (name === "key") element.dataset.key = value;
    else if (name === "style") Object.assign(element.style, value);
    else if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...nodes(children));
  return element;
}

export function fill(region, ...children) {
  const key = region.contains(document.activeElement) && document.activeElement.dataset.key;
  region.replaceChildren(...nodes(children));
  if (key) byKey(key, region)?.focus({ preventScroll: true });
}

/** As `fill`, but leaves the region alone while `state` is the same, so that no click is lost. */
export function redraw(region, state, children) {
  const drawn = JSON.stringify([document.documentElement.lang, state]);
  if (region.drawn !== drawn) fill(region, children());
  region.drawn = drawn;
}

export const byKey = (key, root = document) => $(`[data-key="${CSS.escape(key)}"]`, root);

export const button = (key, text, onclick, style = "") =>
  h(`button.${style}`, { type: "button", key, onclick }, text);

export const options = (pairs, chosen) =>
  pairs.map(([value, text]) => h("option", { value, selected: value === chosen }, text));

export const marked = ([before, evidence, after]) => [before, evidence && h("mark", {}, evidence), after];

export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action(form.elements);
  });
}

export function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Tells the views that the work, the file or the figures have changed. */
export const changed = () => dispatchEvent(new Event("changed"));
