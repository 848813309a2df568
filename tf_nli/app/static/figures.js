// Keeps the themes and their figures in step with the file and the work.

import { changed } from "./dom.js";
import { ask, file, rowsRead, watch } from "./file.js";
import { find, forServer, MOST, removed, shown } from "./questions.js";
import { randomId, stored, update } from "./storage.js";
import { complain, language } from "./words.js";

const THEMES = 15, FEWEST_NEW = 3, AT_ONCE = 5, REMEMBERED = 20;

/** Held by the file, so that no figure outlives the reading that it came from. */
const cards = () => (file ? (file.cards ??= new Map()) : new Map());
const stateOf = ({ name, query, answers }) => JSON.stringify([rowsRead(), language, name, query, answers]);

export const cardOf = (question) => cards().get(question.id)?.card;
export const isStale = (question) => cards().get(question.id)?.state !== stateOf(question);

/** `openId` is the theme on screen, if any, and no other is then brought up to date. */
export function refresh(openId) {
  if (!rowsRead()) return;
  const { rows, total } = file.progress, searched = stored().searched[file.reading] ?? 0;
  if (!searched || (rows === total && searched < total)) findThemes(openId);
  const wanted = shown().filter(({ id }) => !openId || id === openId);
  const stale = wanted.filter(isStale), unsorted = wanted.filter(({ kind }) => !kind);
  if (stale.length) once(`cards ${openId}`, () => fetchCards(stale.slice(0, AT_ONCE)));
  else if (unsorted.length && !openId && !file.kindsFailed) once("kinds", () => fetchKinds(unsorted));
}

export const isSearching = () => Boolean(file?.tasks?.has("themes"));

async function once(name, task) {
  const tasks = (file.tasks ??= new Set());
  if (tasks.has(name)) return;
  tasks.add(name);
  await task().catch(complain);
  tasks.delete(name);
  changed();
}

async function fetchCards(questions) {
  const [held, states] = [cards(), questions.map(stateOf)];
  const reply = await ask("cards", { questions: questions.map((q) => forServer({ ...q, kind: undefined })) })
    .catch((problem) => ({ cards: questions.map(() => ({ problem })), rows: rowsRead() }));
  questions.forEach(({ id }, i) => held.set(id, { state: states[i], card: reply.cards[i] }));
  if (reply.rows !== rowsRead()) watch(true);
}

async function fetchKinds(questions) {
  const asked = file;
  const sound = questions.filter((each) => !cardOf(each).problem);
  asked.kindsFailed = true;
  if (!sound.length) return;
  const kinds = await ask("kinds", { questions: sound.map(withoutAnswers) });
  asked.kindsFailed = false;
  update((work) => sound.forEach(({ id }, i) => find(id, work) && (find(id, work).kind ??= kinds[i])));
}

const withoutAnswers = ({ name, query }) => ({ name, query });

/** Themes that she has not touched are replaced, unless she asks for `more`. */
export function findThemes(openId, more = 0) {
  if (!more && file.noThemes?.rows === rowsRead()) return;
  return once("themes", async () => {
    const searched = file, rows = rowsRead();
    const replaceable = (q) => !more && q.scope === searched.reading && q.id !== openId;
    const [kept, old] = [shown().filter((q) => !replaceable(q)), shown().filter(replaceable)];
    const count = Math.min(more || Math.max(THEMES - kept.length, FEWEST_NEW), Math.max(MOST - kept.length, 0));
    searched.noThemes = null;
    queueMicrotask(changed);
    const themes = await ask("themes", { count, questions: [...kept, ...removed()].map(withoutAnswers) })
      .catch((problem) => void (searched.noThemes = { rows, problem }));
    if (!themes) return;
    return update((work) => {
      // She has meanwhile begun to work on them, or another tab has been quicker.
      if (shown(work).filter(replaceable).length !== old.length) return;
      if (!more && work.searched[searched.reading] >= rows) return;
      const looking = location.hash.split("/")[1];
      const found = (q) => themes.find((theme) => theme.name === q.name);
      work.questions = work.questions.filter((q) => !replaceable(q) || q.id === looking || found(q));
      const known = [...shown(work), ...removed(work)];
      for (const theme of themes) {
        const twin = known.find((each) => each.name === theme.name);
        if (twin && replaceable(twin)) Object.assign(twin, theme);
        if (twin) continue;
        const fresh = kept.some((each) => each.scope) ? searched.reading : undefined;
        work.questions.push({ ...theme, id: randomId(), answers: [], scope: searched.reading, fresh });
      }
      work.searched[searched.reading] = rows;
      for (const reading of Object.keys(work.searched).slice(0, -REMEMBERED)) {
        delete work.searched[reading];
        work.questions = work.questions.filter(({ scope }) => scope !== reading);
      }
    });
  });
}
