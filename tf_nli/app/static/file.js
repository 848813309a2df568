// The file open in this tab. The tab keeps its bytes, and sends them again if the server forgets.

import { call, respond, send } from "./api.js";
import { changed } from "./dom.js";
import { rememberFile, stored, update } from "./storage.js";
import { complain, language, Problem } from "./words.js";

const REMEMBERED = 20;

/** What /api/open said, with `upload` and `bytes`. A new object whenever its reading changes. */
export let file = null;
/** The name of the file being opened, and of one that has to be uploaded again. */
export const names = { opening: "", missing: "" };
let turn = 0;

export const rowsRead = () => file?.progress?.rows ?? 0;

export async function upload(picked, megabytes) {
  if (picked.size > megabytes * 2 ** 20) throw new Problem("too-large", { limit: megabytes });
  const content = await picked.arrayBuffer().catch(() => {
    throw new Problem("unreadable", { file: picked.name });
  });
  await open({ name: picked.name, bytes: new File([content], picked.name) });
}

export function choose(changes) {
  file.wanted = { ...(file.wanted ?? file.choices), ...changes };
  return open({ ...file, choices: file.wanted }, true);
}

/** With no `choices`, those for the last such file carry over. A bad file leaves the open one. */
export async function open(source, chosen = false) {
  const mine = ++turn;
  names.opening = source.name;
  changed();
  try {
    source.upload ??= await send("upload", source.bytes);
    const { upload, bytes, choices } = source;
    const body = { upload, choices, earlier: stored().files };
    const opened = await (await persist(source, "open", body)).json();
    if (mine !== turn) return;
    const [problem] = opened.problems;
    if (problem?.about === "file" && !chosen && !(problem.code in ANSWERABLE)) {
      throw new Problem(problem.code, problem.values);
    }
    if (file?.progress?.running && file.upload !== upload) run(false).catch(() => {});
    const same = source.columns?.length || !source.columns;
    file = { ...opened, upload, bytes, shape: (same && source.shape) || opened.shape };
    names.missing = "";
    remember(file);
    watch();
  } finally {
    if (mine === turn) names.opening = "";
    changed();
  }
}

/** The choice that answers each of these problems of a file. */
export const ANSWERABLE = {
  "several-sheets": "skip_sheets",
  "header-unclear": "header_row",
  "no-header": "header_row",
  "no-rows": "header_row",
  "bad-quote": "quoting",
  "long-row": "header_row",
  "bad-encoding": "encoding",
  "mixed-encodings": "encoding",
};

function remember({ upload, name, choices, shape, columns }) {
  rememberFile({ upload, name, choices, shape: columns.length ? shape : undefined });
  if (!columns.length) return;
  const entry = { shape, choices, columns: columns.map(([column]) => column) };
  update((work) => {
    work.files = [entry, ...work.files.filter((each) => each.shape !== shape)].slice(0, REMEMBERED);
  });
}

async function persist(source, name, body) {
  for (;;) {
    try {
      return await respond(name, body);
    } catch (error) {
      if (error.code !== "file-gone") throw error;
      if (!source.bytes) {
        if (!file || file.upload === source.upload) [file, names.missing] = [null, source.name];
        changed();
        throw new Problem("outdated");
      }
      await (source.sending ??= send("upload", source.bytes).finally(() => delete source.sending));
    }
  }
}

/** A call about the open file. */
export function about(name, body) {
  if (!file) throw new Problem("nothing-read");
  const { upload, choices } = file;
  return persist(file, name, { upload, choices, language, rows: rowsRead(), ...body });
}

/** As `about`, but "outdated" if the file or its reading has changed by the time of the reply. */
export async function ask(name, body) {
  const asked = file;
  const outdated = () => {
    if (asked !== file) throw new Problem("outdated");
  };
  return about(name, body).then((response) => response.json()).finally(outdated);
}

export async function run(on) {
  file.progress = await ask("progress", { run: on });
  changed();
  watch(true);
}

/** Follows the reading until it ends. `force` looks again, whatever a reply on its way may say. */
export async function watch(force = false) {
  const watched = file;
  if (!watched?.progress) return;
  watched.unsure ||= force;
  if (watched.watching) return;
  watched.watching = true;
  try {
    while (file === watched && (watched.unsure || watched.progress.running)) {
      watched.unsure = false;
      const [now, before] = [await ask("progress"), watched.progress];
      // A restarted server is catching up.
      if (now.running && now.rows < before.rows) now.rows = before.rows;
      watched.progress = { ...now, done: Math.max(now.done, before.done) };
      changed();
    }
  } catch (error) {
    complain(error);
  } finally {
    watched.watching = false;
  }
}
