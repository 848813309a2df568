// Taking results and work away, and bringing work back.

import { call, respond, send } from "./api.js";
import { $, $$, saveFile } from "./dom.js";
import { about, rowsRead } from "./file.js";
import { exported, forServer, keepThemes, load, shown } from "./questions.js";
import { firstFormat, FORMAT_VERSION, stored, update } from "./storage.js";
import { acting, clearNotices, notify, Problem, say } from "./words.js";

const isWork = (kind) => kind === "questions" || kind === "labels";

export function drawTransfer() {
  const some = shown().length > 0;
  for (const each of $$("[data-download]")) {
    each.hidden = !some || (!isWork(each.dataset.download) && !rowsRead());
  }
  $("#take .save").hidden = !some;
}

for (const each of $$("[data-download]")) {
  const kind = each.dataset.download;
  each.onclick = acting(async () => {
    notify(say("preparing"));
    update(keepThemes);
    const body = { kind, questions: shown().map(forServer) };
    const response = await (isWork(kind) ? respond : about)("download", body).finally(clearNotices);
    saveFile(response.headers.get("Content-Disposition").split('"')[1], await response.blob());
  });
}

for (const each of $$(".save")) {
  each.onclick = () => saveFile("tf-nli-work.json", new Blob([JSON.stringify(exported(), null, 1)]));
}

$("#load").onclick = () => $("#loader").click();
$("#loader").onchange = acting(async ({ target }) => {
  const files = [...target.files], read = [];
  target.value = "";
  for (const file of files) read.push((await savedWork(file)) ?? { questions: await send("load", file) });
  const questions = read.flatMap((each) => each.questions);
  load(questions);
  update((work) => {
    const files = read.flatMap((each) => each.files ?? []);
    work.files = [...files, ...work.files.filter(({ shape }) => !files.some((each) => each.shape === shape))];
  });
  notify(say("loaded", {
    questions: new Set(questions.filter(({ removed }) => !removed).map(({ name }) => name)).size,
    answers: questions.flatMap(({ answers }) => answers).length,
  }));
});

/** What "Save my work" wrote, or null for any other file. */
async function savedWork(file) {
  const work = /\.json$/i.test(file.name) && (await file.text().then(JSON.parse).catch(() => null));
  if (work?.app !== "tf-nli") return null;
  if (work.format_version > FORMAT_VERSION) throw new Problem("newer-work");
  const isText = (value) => typeof value === "string";
  const every = (list, test) => Array.isArray(list) && list.every((each) => each && test(each));
  const isAnswer = (row) => isText(row[0]) && typeof row[1] === "boolean" && isText(row[2]);
  const isQuery = (query) => (Array.isArray(query) ? every(query, isText) : query && typeof query === "object");
  const sound = every(work.questions, (q) => isText(q.name) && isQuery(q.query) && every(q.answers, isAnswer))
    && every(work.files, (f) => isText(f.shape) && every(f.columns, isText) && f.choices?.constructor === Object);
  if (!sound) throw new Problem("not-work", { file: file.name });
  return work;
}

/** What 0.1.0 stored is left in place, and read again only if it has changed. */
export async function upgrade() {
  const old = firstFormat(), mark = old?.slice(0, 48);
  if (!old || stored().upgraded === mark) return;
  const { questions, language } = await call("upgrade", { stored: old });
  load(questions);
  update((work) => Object.assign(work, { upgraded: mark, language: work.language ?? language }));
}
