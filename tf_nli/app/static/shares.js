// A share as the page draws it. The server has written every figure.

import { h } from "./dom.js";
import { explain, monthName, say } from "./words.js";

const part = (value, top) => `${100 * Math.min(value / top, 1)}%`;

export const mark = ({ range }) =>
  range ? h("span.badge.checked", {}, say("range", { low: range[0], high: range[1] })) : h("span.badge", {}, say("unchecked"));

export const bar = ({ share, low, high, range }, top) =>
  h("span.bar", {}, h("span.fill", { style: { width: part(share, top) } }),
    range && h("span.range", { style: { left: part(low, top), right: `calc(100% - ${part(high, top)})` } }));

export function figure(card, stale) {
  if (!card) return h("p.note", {}, say("counting"));
  if (card.problem) return h("p.question", {}, explain(card.problem));
  return h(`div.figure${stale ? ".stale" : ""}`, {},
    h("p.row", {}, h("b.percent", {}, card.percent), mark(card),
      card.range && h("span.note", {}, say("checks", { count: card.checks }))),
    bar(card, 1));
}

const described = (name, { percent, range, reviews, standing }) =>
  [`${name}: ${percent}`, range && `(${range.join(" – ")})`, say("of_reviews", { count: reviews }), standing && say(standing)]
    .filter(Boolean).join(" ");

/** Every month, however many. One with few reviews is pale, and cannot dwarf the others. */
export function monthChart(months, open) {
  const solid = months.filter(({ thin }) => !thin);
  const highest = (some) => Math.max(0.01, ...some.map(({ share }) => share));
  const top = Math.min(highest(months), solid.length ? 2 * highest(solid) : 1);
  const column = (month, i) => {
    const title = described(monthName(month.key), month), [year] = month.key.split("-");
    const style = `button.month${month.thin ? ".thin" : ""}.${month.standing ?? ""}`;
    return h(style, { title, "aria-label": title, key: `month ${month.key}`, onclick: () => open(month.key) },
      h("span.plot", {}, h("span.fill", { style: { height: part(month.share, top) } }, h("small", {}, month.percent))),
      h("small", {}, new Date(`${month.key}-15`).toLocaleDateString(document.documentElement.lang, { month: "short" })),
      h("small.year", {}, months[i - 1]?.key.startsWith(year) ? "\u00a0" : year));
  };
  const higher = months.filter(({ standing }) => standing === "higher").map((month) =>
    h("button.quiet", { key: `higher ${month.key}`, onclick: () => open(month.key) }, described(monthName(month.key), month)));
  return [
    h("div.months", {}, h("div", {}, months.map(column))),
    higher.length > 0 && h("p.row", {}, higher),
    solid.length < months.length && h("p.note", {}, say("thin")),
  ];
}

export function groupChart(groups, open) {
  const rank = ({ thin, standing }) => (standing === "higher" ? 0 : thin ? 2 : 1);
  const top = Math.max(0.01, ...groups.map(({ share, high }) => high ?? share));
  const sorted = [...groups].sort((a, b) => rank(a) - rank(b) || b.reviews - a.reviews);
  return h("ul.plain", {}, sorted.map((group) =>
    h("li", {}, h(`button.theme${group.thin ? ".thin" : ""}`, { key: `group ${group.key}`, onclick: () => open(group.key) },
      h("span.name", {}, group.key || say("blank")),
      h("b.percent", {}, group.percent),
      bar(group, top),
      h("span.facts", {}, group.range && mark(group), say("of_reviews", { count: group.reviews }),
        group.standing && h("b", {}, say(group.standing)))))));
}
