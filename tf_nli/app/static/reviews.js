// Lists of whole reviews. A list stays as it is while she answers in it.

import { $$, fill, h, marked, onSubmit, options, redraw } from "./dom.js";
import { ask, file, rowsRead } from "./file.js";
import { answer, answerOf, find, forServer } from "./questions.js";
import { acting, complain, language, monthName, number, say } from "./words.js";

const LABELS = ["entailment", "contradiction", "neutral", "answered", "all"];

export function reviewBody({ cells, date, group, stars }) {
  const rating = stars && `★ ${number(stars[0])}/${stars[1]}`;
  return [
    h("p.note", {}, [rating, date, group].filter(Boolean).join(" · ")),
    cells.map(({ column, parts }) => h("p.text", { dir: "auto" }, column && h("b", {}, `${column}: `), marked(parts))),
  ];
}

/** Those of a theme, or with none those that have a word. */
export class ReviewList {
  #id; #state; #wanted = {}; #seen = []; #turn = 0;
  #word = h("input", { type: "search", "data-label": "search_word", "data-hint": "search_word" });
  #label = h("select", { "data-label": "which_reviews", onchange: () => this.show({ label: this.#label.value }) });
  #total = h("p.row.total", { role: "status", tabIndex: -1 });
  #list = h("ol.plain.reviews");
  #more = h("button", { hidden: true, "data-say": "more", onclick: () => this.#load(true) });

  constructor(section) {
    const form = h("form.row", {}, this.#label, this.#word, h("button", { "data-say": "search" }));
    onSubmit(form, () => this.show({ word: this.#word.value.trim(), label: this.#word.value.trim() ? "all" : "entailment" }));
    section.append(form, this.#total, this.#list, this.#more);
  }

  draw(question) {
    if (question?.id !== this.#id) [this.#id, this.#wanted, this.#word.value] = [question?.id, { label: "entailment" }, ""];
    this.#label.hidden = !question;
    redraw(this.#label, [], () => options(LABELS.map((label) => [label, say(`label_${label}`)])));
    this.#label.value = this.#wanted.label;
    const state = JSON.stringify([this.#id, question?.query, file?.upload, file?.choices, rowsRead() > 0, language]);
    if (state !== this.#state) this.#load();
    this.#state = state;
    for (const each of $$("[data-match]", this.#list)) {
      each.ariaPressed = String(answerOf(this.#id, each.review.text)) === each.dataset.match;
    }
  }

  async show(wanted, focus = false) {
    Object.assign(this.#wanted, wanted);
    this.#label.value = this.#wanted.label;
    await this.#load();
    if (focus) {
      this.#total.focus();
      this.#total.parentElement.scrollIntoView();
    }
  }

  async #load(more = false) {
    const turn = ++this.#turn, question = find(this.#id);
    // Rows are numbered within the sample, which may have grown.
    if (!more || this.rows !== rowsRead()) {
      [more, this.#seen, this.rows, this.#more.hidden] = [false, [], rowsRead(), true];
      fill(this.#list);
      fill(this.#total);
    }
    if (!rowsRead() || (!question && !this.#wanted.word)) return;
    const body = { ...this.#wanted, seen: this.#seen, question: question && forServer({ ...question, kind: undefined }) };
    const page = await ask("reviews", body).catch(complain);
    if (!page || turn !== this.#turn) return;
    const items = page.reviews.map((review) => this.#item(review, question));
    this.#seen.push(...page.reviews.map(({ row }) => row));
    this.#list.append(...items);
    if (more) items[0]?.focus();
    this.#more.hidden = !items.length || this.#seen.length >= page.total;
    fill(this.#total, h("b", {}, say("found", { count: page.total })), this.#filters());
    this.draw(find(this.#id));
  }

  #filters() {
    const { month, group, word } = this.#wanted;
    const names = { month: month && monthName(month), group: group === "" ? say("blank") : group, word };
    return Object.entries(names).map(([key, name]) => name && h("button.quiet", {
      "aria-label": say("drop_filter", { name }),
      onclick: () => {
        if (key === "word") this.#word.value = "";
        this.show({ [key]: undefined }, true);
      },
    }, `${name} ×`));
  }

  #item(review, question) {
    const verdict = (match) => h("button", {
      review,
      "data-match": match,
      onclick: acting(() => {
        const given = answerOf(question.id, review.text) === match ? null : match;
        review.draw = answer(question.id, review.text, given, review.draw) || review.draw;
      }),
    }, say(match ? "yes" : "no"));
    return h("li", { tabIndex: -1 }, reviewBody(review), question && h("p.row", {},
      h("span.note", {}, say(`model_${review.label}`), " ", say("agrees")), verdict(true), verdict(false)));
  }
}
