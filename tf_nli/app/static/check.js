// Checking a share, one randomly drawn review at a time. The next few are always in hand.

import { $, fill, h, redraw } from "./dom.js";
import { cardOf, isStale } from "./figures.js";
import { ask, file } from "./file.js";
import { answer, answerOf, find, forServer } from "./questions.js";
import { reviewBody } from "./reviews.js";
import { figure } from "./shares.js";
import { acting, complain, say } from "./words.js";

const IN_HAND = 4;
const KEYS = { y: "yes", s: "yes", n: "no", arrowright: "skip", arrowleft: "undo", z: "undo", u: "undo" };
const dialog = $("#check");
let round; // {id, file, queue, past, fetching, exhausted}

export function startChecking(id) {
  const past = round?.id === id && round.file === file ? round.past : [];
  round = { id, file, queue: [], past };
  fill($("#check > .problem"));
  dialog.showModal();
  drawCheck();
}

export function drawCheck() {
  if (!dialog.open) return;
  const question = find(round.id);
  if (!question || round.file !== file) return dialog.close();
  // Another tab may have answered one, but the review on screen is never swapped.
  round.queue = round.queue.filter((review, i) => !i || answerOf(round.id, review.text) === null);
  const [review] = round.queue, card = cardOf(question), stale = isStale(question);
  dialog.className = question.kind ?? "other";
  $("#check-name").textContent = question.name;
  redraw($("#check-figure"), [card, stale], () => [figure(card, stale), h("p.note", {}, card?.remarks?.[1] ?? say("check_note"))]);
  redraw($("#check-review"), [review ?? Boolean(round.exhausted)], () => {
    $("#check-review").scrollTop = 0;
    requestAnimationFrame(() => $("#check-review mark")?.scrollIntoView({ block: "nearest" }));
    return review ? reviewBody(review) : h("p.note", {}, say(round.exhausted ? "all_checked" : "drawing"));
  });
  const statement = Array.isArray(question.query) ? question.query.join(`” ${say("or")} “`) : question.name;
  $("#check-question").textContent = say("check_question", { statement });
  for (const id of ["yes", "no", "skip"]) $(`#${id}`).ariaDisabled = !review;
  $("#undo").ariaDisabled = !round.past.length;
  if (round.queue.length < IN_HAND && !round.fetching && !round.exhausted) draw(round, question);
}

async function draw(mine, question) {
  mine.fetching = true;
  const passed = () => [...mine.past.filter(({ skipped }) => skipped), ...mine.queue].map(({ text }) => text);
  try {
    const offers = await ask("offers", { question: forServer({ ...question, kind: undefined }), passed: passed() });
    mine.queue.push(...offers.filter(({ text }) => !passed().includes(text) && answerOf(mine.id, text) === null));
    Object.assign(mine, { exhausted: !offers.length, fetching: false });
    drawCheck();
  } catch (error) {
    complain(error);
  }
}

function next(match) {
  const review = round.queue.shift();
  if (!review) return;
  round.past.push({ ...review, skipped: match === null });
  if (match !== null) answer(round.id, review.text, match, review.draw);
}

function undo() {
  const review = round.past.pop();
  if (!review) return;
  round.queue = [review, ...round.queue.filter(({ text }) => text !== review.text)];
  if (!review.skipped) answer(round.id, review.text, null);
}

const ACTIONS = { yes: () => next(true), no: () => next(false), skip: () => next(null), undo };
const act = acting((name) => {
  ACTIONS[name]();
  drawCheck();
});

// A double click or a held key would answer a review that she has not seen.
for (const name in ACTIONS) $(`#${name}`).onclick = ({ detail }) => (detail < 2 || name === "undo") && act(name);
dialog.addEventListener("keydown", (event) => {
  const name = KEYS[event.key.toLowerCase()];
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (name && !event.repeat && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    act(name);
  }
});
