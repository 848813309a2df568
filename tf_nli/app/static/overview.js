// The themes, ranked, and the box in which she adds her own.

import { call } from "./api.js";
import { $, button, h, onSubmit, redraw } from "./dom.js";
import { cardOf, findThemes, isSearching, isStale } from "./figures.js";
import { file, rowsRead } from "./file.js";
import { add, KINDS, removed, restore, shown } from "./questions.js";
import { bar, mark } from "./shares.js";
import { stored } from "./storage.js";
import { acting, explain, language, notify, phrase, say } from "./words.js";

const MORE = 5;

export const linkTo = (id) => `#theme/${id}`;

export function drawOverview() {
  const questions = shown(), ready = rowsRead() > 0;
  const rows = questions.map((q) => [q.id, q.name, q.kind ?? "other", cardOf(q), isStale(q), q.fresh]);
  $("#overview").hidden = !questions.length && !file?.progress;
  $("#ask").hidden = $("#overview").hidden;
  $("#themes-note").textContent = note(questions);
  $("#themes").ariaBusy = isSearching() || (ready && questions.some(isStale));
  redraw($("#themes"), [rows, ready], () => KINDS.map((kind) => list(kind, questions)));
  redraw($("#more"), ready, () => ready && [
    button("more", say("more_themes"), acting(() => findThemes(null, MORE))),
    h("span.note", {}, say("ready_made")),
    Object.entries(phrase("sets")).map(([title, set]) =>
      button(title, title, acting(() => Object.entries(set).forEach(([name, query]) => add({ name, query }))), "quiet")),
  ]);
  const gone = removed();
  $("#removed").hidden = !gone.length;
  redraw($("#removed ul"), gone.map(({ id, name }) => [id, name]), () => gone.map(({ id, name }) =>
    h("li", {}, name, " ", button(id, say("restore"), () => {
      restore(id);
      location.hash = linkTo(id);
    }, "quiet"))));
}

function note(questions) {
  if (!file?.progress) return say("waiting");
  if (isSearching() || (!rowsRead() && file.progress.running)) return say("searching");
  if (file.noThemes) return explain(file.noThemes.problem);
  if (stored().searched[file.reading] < file.progress.total) return say("first_themes");
  return questions.some((each) => !cardOf(each)?.checks) ? say("unchecked_note") : "";
}

function list(kind, questions) {
  const size = (question) => cardOf(question)?.share ?? -1;
  const ranked = questions.filter((each) => (each.kind ?? "other") === kind).sort((a, b) => size(b) - size(a));
  const top = Math.max(0.01, ...questions.map((each) => cardOf(each)?.high ?? size(each)));
  return ranked.length > 0 && h(`section.panel.${kind}`, {},
    h("h3.kind", {}, say(`kinds_${kind}`)),
    h("ol.plain", {}, ranked.map((question) => h("li", {}, row(question, top)))));
}

function row(question, top) {
  const { id, name, fresh } = question, card = cardOf(question);
  const figures = card && !card.problem;
  return h(`a.theme${figures && isStale(question) ? ".stale" : ""}`, { href: linkTo(id), key: id },
    h("span.name", {}, name),
    h("b.percent", {}, figures ? card.percent : rowsRead() && !card ? "…" : ""),
    figures && bar(card, top),
    card?.problem && h("span.facts", {}, explain(card.problem)),
    figures && h("span.facts", {},
      mark(card),
      question.query.contains && h("span", {}, say("mentions")),
      fresh === file.reading && h("b", {}, say("new_theme")),
      card.trend && h("b", {}, say(card.trend)),
      card.gap && h("span", {}, say("rating_gap", { gap: card.gap }))));
}

/** What was typed is put back after a failure only if she has typed nothing since. */
onSubmit($("#ask"), acting(async ({ question: box }) => {
  const text = box.value;
  box.value = "";
  try {
    const texts = shown().map(({ query }) => query).flat().filter((each) => typeof each === "string");
    const meant = await call("understand", { text, texts, language });
    if (meant.intent === "open") {
      notify(say("open_question"));
      if (!box.value) $("#themes-title").focus();
      $("#themes-title").scrollIntoView();
    } else {
      const id = add(meant.intent === "topic" ? { ...meant, kind: "other" } : meant);
      if (!box.value && !location.hash) location.hash = linkTo(id);
    }
  } catch (error) {
    box.value ||= text;
    throw error;
  }
}));
