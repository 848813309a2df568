// Her questions and answers. Each change names its question by id, whatever a tab has selected.
//
// A question is {id, name, query, kind, answers: [[text, match, draw]], scope, removed}. One that
// she has asked, edited or answered has no scope, and shows with every file. A theme that was only
// found has its file's `reading`, and once she works on any of them the file's `shape`, so that
// next month's file gets the same themes.

import { file } from "./file.js";
import { FORMAT_VERSION, randomId, stored, update } from "./storage.js";
import { Problem } from "./words.js";

export const KINDS = ["complaint", "praise", "request", "other"];
export const MOST = 100;

const inScope = ({ scope }) => !scope || scope === file?.reading || scope === file?.shape;
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export function shown(work = stored()) {
  const all = work.questions.filter((each) => inScope(each) && !each.removed);
  const first = (name) => all.find((q) => q.name === name && !q.scope) ?? all.find((q) => q.name === name);
  return all.filter((each) => first(each.name) === each);
}

export const removed = (work = stored()) => work.questions.filter((q) => inScope(q) && q.removed);
export const find = (id, work = stored()) => work.questions.find((each) => each.id === id);
export const forServer = ({ name, query, kind, answers }) => ({ name, query, kind, answers });
export const isStatement = ({ query }) => Array.isArray(query);

export function keepThemes(work) {
  for (const each of work.questions) if (file && each.scope === file.reading) each.scope = file.shape;
}

function own(work, id) {
  const question = find(id, work);
  if (!question) throw new Problem("theme-gone");
  if (question.scope) keepThemes(work);
  delete question.scope;
  return question;
}

function freeName(name, taken) {
  let free = name;
  for (let n = 2; taken.some((each) => each.name === free); n++) free = `${name} (${n})`;
  return free;
}

/** Returns its id. One that is there already, or was removed, keeps its wordings and answers. */
export const add = ({ name, query, kind }) => update((work) => {
  const known = [...shown(work), ...removed(work).reverse()].find((each) => each.name === name);
  if ((!known || known.removed) && shown(work).length >= MOST) {
    throw new Problem("too-many-queries", { limit: MOST });
  }
  if (!known) work.questions.push({ id: randomId(), name, query, kind, answers: [] });
  const question = own(work, (known ?? work.questions.at(-1)).id);
  delete question.removed;
  return question.id;
});

export const edit = (id, changes) => update((work) => {
  if (shown(work).some((each) => each.id !== id && each.name === changes.name)) {
    throw new Problem("query-twice", { name: changes.name });
  }
  Object.assign(own(work, id), changes);
});

export const remove = (id) => update((work) => {
  if (find(id, work)?.scope) keepThemes(work);
  for (const each of work.questions) if (each.id === id) each.removed = true;
});

export const restore = (id) => update((work) => {
  const question = find(id, work);
  if (question?.removed) {
    question.name = freeName(question.name, shown(work));
    delete question.removed;
  }
});

export const answerOf = (id, text) => find(id)?.answers.find(([each]) => each === text)?.[1] ?? null;

/** null takes an answer back. A check stays a check when she changes her mind. */
export const answer = (id, text, match, draw = "") => update((work) => {
  const question = own(work, id);
  const earlier = question.answers.find(([each]) => each === text);
  question.answers = question.answers.filter((each) => each !== earlier);
  if (match !== null) question.answers.push([text, match, draw || (earlier?.[2] ?? "")]);
  return earlier?.[2] ?? "";
});

/** A yes to either is a yes, and a no to both a no. Neither is a random check of the two as one. */
export const merge = (id, otherId) => update((work) => {
  const both = [own(work, id), own(work, otherId)];
  const [a, b] = both.map(({ answers }) => new Map(answers));
  const answers = [...new Set([...a.keys(), ...b.keys()])]
    .filter((text) => a.get(text) || b.get(text) || (a.has(text) && b.has(text)))
    .map((text) => [text, Boolean(a.get(text) || b.get(text)), ""]);
  const queries = both.map(({ query }) => query);
  const query = both.every(isStatement) ? [...new Set(queries.flat())] : { any: queries };
  for (const each of both) each.removed = true;
  work.questions.push({ id: randomId(), name: both[0].name, kind: both[0].kind, query, answers });
  return work.questions.at(-1).id;
});

/** From a file. Its answers join hers. Wordings that it replaces go among the removed themes. */
export const load = (questions) => update((work) => {
  for (const { name, query, kind, answers, removed: gone } of questions) {
    let question = (gone ? removed(work) : shown(work)).find((each) => each.name === name);
    if (!question) {
      question = { id: randomId(), name, query: query ?? [name], answers: [], removed: gone };
      work.questions.push(question);
    }
    if (query && !same(query, question.query)) {
      const lost = !question.scope && !same(question.query, [name]);
      if (lost) work.questions.push({ ...question, id: randomId(), removed: true });
      question.query = query;
    }
    const joined = new Map(question.answers.map((row) => [row[0], row]));
    for (const [text, match, draw] of answers) joined.set(text, [text, match, draw || (joined.get(text)?.[2] ?? "")]);
    Object.assign(question, { answers: [...joined.values()], kind: kind ?? question.kind, scope: undefined });
  }
});

/** Everything of hers, with the themes of the open file, for another browser. */
export function exported() {
  const work = stored();
  const hers = work.questions.filter((q) => inScope(q) || work.files.some((f) => f.shape === q.scope));
  const questions = hers.map((each) => ({ ...forServer(each), removed: each.removed }));
  return { format_version: FORMAT_VERSION, app: "tf-nli", questions, files: work.files };
}
