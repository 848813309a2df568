// One theme: its share, trend, groups, rating and reviews, and changing it.

import { call } from "./api.js";
import { startChecking } from "./check.js";
import { $, button, fill, h, onSubmit, options, redraw } from "./dom.js";
import { cardOf, isStale } from "./figures.js";
import { file, rowsRead } from "./file.js";
import { linkTo } from "./overview.js";
import * as questions from "./questions.js";
import { ReviewList } from "./reviews.js";
import { figure, groupChart, monthChart } from "./shares.js";
import { acting, complain, language, notify, say } from "./words.js";

const reviews = new ReviewList($("#theme-reviews"));
let open, editing; // The question on screen, and the one in the dialog as it was then.

export function drawTheme(question) {
  open = question;
  const card = cardOf(question), stale = isStale(question), sound = card && !card.problem ? card : null;
  const { rows, total, running } = file?.progress ?? {};
  $("#theme").className = question.kind ?? "other";
  $("#theme-kind").textContent = [question.kind && say(`kind_${question.kind}`), file?.name].filter(Boolean).join(" · ");
  $("#theme-name").textContent = question.name;
  redraw($("#figure"), [card, stale, Boolean(file?.progress)], () =>
    file?.progress ? figure(card, stale) : h("p.note", {}, say("waiting")));
  redraw($("#about"), [question.id, question.name, question.query, sound?.wordings, sound?.base, rows], () => [
    sound && h("p.note", {}, sound.base[0], ". ", rows < total && say("partial", { rows, total })),
    question.query.contains ? topic(question) : wordings(question, sound),
  ]);
  $("#start-check").disabled = !sound || running;
  $("#check-later").hidden = !running;
  $("#theme-reviews").hidden = !sound;
  redraw($("#breakdown"), sound, () => sound && breakdown(sound));
  if (sound) reviews.draw(question);
}

function wordings({ name, query }, card) {
  const all = Array.isArray(query) ? query : (card?.wordings ?? []);
  return all.some((each) => each !== name) && h("p.note", {}, say("asked_as"), " ", all.map((w) => `“${w}”`).join(" "));
}

function topic({ query }) {
  const offers = h("p.row");
  const texts = questions.shown().filter(questions.isStatement).flatMap((each) => each.query);
  call("understand", { text: query.contains[0], texts, language }).then((meant) =>
    fill(offers, meant.offers?.map(([kind, name]) => button(name, name, acting(() => {
      location.hash = linkTo(questions.add({ name, query: [name], kind }));
    }), `offer.${kind}`))), complain);
  return h("div.question", {}, h("p", {}, say("topic", { words: query.contains })), offers);
}

function breakdown(card) {
  const show = (wanted) => reviews.show({ month: undefined, group: undefined, label: "entailment", ...wanted }, true);
  const panel = (id, title, ...content) => h("section.panel", { id }, h("h3", {}, title), content);
  const lines = (texts) => texts.map((text) => h("p", {}, text));
  const unchecked = () => !card.checks && h("span.badge", {}, say("unchecked"));
  return [
    card.months.length > 0 && panel("months", [say("by_month"), card.trend && `: ${say(card.trend)}`, " ", unchecked()],
      monthChart(card.months, (month) => show({ month }))),
    card.groups.length > 0 && panel("groups", [say("by_group", { column: file.by }), " ", unchecked()],
      groupChart(card.groups, (group) => show({ group })),
      card.all_groups > card.groups.length && h("p.note", {}, say("largest", { count: card.groups.length, total: card.all_groups }))),
    h("div", {},
      card.rating.length > 0 && panel("rating", [say("column_rating"), " ", unchecked()],
        lines(card.rating), h("p.note", {}, card.base[1], ". ", say("association"))),
      panel("counts", say("counts_title"), h("p", {}, say("counts", card.counts)), lines(card.remarks),
        card.only_noes && h("p.question", {}, say("only_noes")))),
  ];
}

$("#start-check").onclick = () => rowsRead() && startChecking(open.id);

$("#remove").onclick = acting(() => {
  const { id, name } = open;
  questions.remove(id);
  notify(say("was_removed", { name }), () => {
    questions.restore(id);
    location.hash = linkTo(id);
  });
});

const wordingsOf = (question) => (questions.isStatement(question) ? question.query : question.query.contains);

$("#start-edit").onclick = () => {
  editing = open;
  const fields = $("#editing").elements, others = questions.shown().filter(({ id }) => id !== open.id);
  fields.title.value = open.name;
  fields.wordings.value = wordingsOf(open)?.join("\n") ?? "";
  fields.forget.checked = false;
  fill(fields.kind, options(questions.KINDS.map((kind) => [kind, say(`kind_${kind}`)]), open.kind ?? "other"));
  fill($("#other"), options(others.map(({ id, name }) => [id, name])));
  fill($("#edit > .problem"));
  $("#wordings span").textContent = say(open.query.contains ? "words_to_find" : "wordings");
  $("#wordings").hidden = !wordingsOf(open);
  $("#forget").hidden = !open.answers.length;
  $("#merging").hidden = !others.length;
  $("#edit").showModal();
};

/** Only what she changed is saved, since another tab may have changed the rest. */
onSubmit($("#editing"), acting(async (fields) => {
  const before = editing, changes = {};
  const lines = [...new Set(fields.wordings.value.split("\n").map((line) => line.trim()).filter(Boolean))];
  if (wordingsOf(before) && lines.join("\n") !== wordingsOf(before).join("\n")) {
    changes.query = before.query.contains ? { contains: lines } : lines;
  }
  if (fields.kind.value !== (before.kind ?? "other")) changes.kind = fields.kind.value;
  if (fields.forget.checked) changes.answers = [];
  const [name] = await call("validate", { questions: [{ name: fields.title.value, query: changes.query ?? before.query }] });
  if (name !== before.name) changes.name = name;
  const was = questions.find(before.id);
  questions.edit(before.id, changes);
  $("#edit").close();
  const old = Object.fromEntries(Object.keys(changes).map((key) => [key, was[key]]));
  notify(say("saved"), acting(() => {
    if (old.answers) old.answers = [...old.answers, ...questions.find(before.id).answers];
    questions.edit(before.id, old);
  }));
}));

onSubmit($("#merging"), acting(() => {
  const both = [editing.id, $("#other").value], merged = questions.merge(...both);
  $("#edit").close();
  location.hash = linkTo(merged);
  notify(say("merged"), () => {
    questions.remove(merged);
    both.forEach(questions.restore);
    location.hash = linkTo(both[0]);
  });
}));
