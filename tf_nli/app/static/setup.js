// The open file: what was chosen in reading it, what has to be asked, and the progress.

import { $, button, h, options, redraw } from "./dom.js";
import { cardOf, isStale } from "./figures.js";
import { ANSWERABLE, choose, file, names, rowsRead, run } from "./file.js";
import { shown } from "./questions.js";
import { acting, explain, monthName, say } from "./words.js";

const ROLES = ["", "text", "praise", "complaint"];
const ENCODINGS = ["utf-8", "cp1252", "utf-16", "cp1250", "cp1251", "cp850", "mac-roman"];
const change = acting(choose);

export function drawSetup() {
  $("#welcome").hidden = Boolean(file);
  $("#file").hidden = !file;
  $("#missing").textContent = names.missing && say("upload_again", { file: names.missing });
  $("#busy").textContent = names.opening && say("opening", { file: names.opening });
  if (!file) return;
  const { name, upload, choices, problems } = file;
  $("#file-name").textContent = name;
  const card = shown().filter((each) => !isStale(each)).map(cardOf).find((each) => each.base);
  $("#base").textContent = card?.base.join(". ") ?? "";
  $("#taken").textContent = `${taken().join(" · ")} — ${say("change")}`;
  redraw($("#asks"), [upload, choices], () => {
    if (problems.some(({ code }) => !code.endsWith("date-order"))) $("#setup").open = true;
    return problems.map(question);
  });
  redraw($("#choices"), [upload, choices], () => [sheets(), roles(), others(), details()]);
  drawProgress();
}

function taken() {
  const role = ([column, kind]) => `${say(`role_${kind}`)}: ${column}`;
  const read = file.sheets.filter(([, on]) => on).map(([title]) => title);
  return [
    file.sheets.length > 1 && read.length && `${say("sheets")}: ${read.join(", ")}`,
    ...file.roles.map(role),
    ...["rating", "date", "by"].map((key) => file[key] && `${say(`column_${key}`)}: ${file[key]}`),
    file.date_example && `${file.date_example[0]} → ${monthName(file.date_example[1])}`,
  ].filter(Boolean);
}

function question(problem) {
  const reply = (text, changes) => button(text, say(text), async () => {
    await change(changes);
    $("#file-name").focus();
  });
  const replies = problem.code.endsWith("date-order")
    ? [reply("dmy", { date_order: "dmy" }), reply("mdy", { date_order: "mdy" })]
    : problem.code === "header-unclear"
      ? [reply("is_name", { header_row: 1 }), reply("is_review", { header_row: 0 })]
      : problem.code === "several-sheets" && [reply("all_sheets", { skip_sheets: unlikely(problem) })];
  return h("div.question", { role: "alert" }, h("p", {}, explain(problem)), replies && h("p.row", {}, replies));
}

const unlikely = ({ values }) => file.sheets.map(([title]) => title).filter((t) => !values.sheets.includes(t));

function sheets() {
  if (file.sheets.length < 2) return null;
  const skipped = file.choices.skip_sheets;
  const onchange = () => change({ skip_sheets: boxes.filter((box) => !box.checked).map((box) => box.value) });
  const boxes = file.sheets.map(([value, read]) =>
    h("input", { type: "checkbox", key: `sheet ${value}`, value, onchange, checked: skipped ? !skipped.includes(value) : read }));
  return h("fieldset.row", {}, h("legend", {}, say("sheets")), boxes.map((box) => h("label.tick", {}, box, box.value)));
}

function roles() {
  if (!file.columns.length) return null;
  const chosen = new Map(file.choices.roles ?? file.roles);
  const onchange = () => change({ roles: selects.filter((s) => s.value).map((s) => [s.name, s.value]) });
  const selects = file.columns.map(([name]) =>
    h("select", { name, onchange, key: `role ${name}`, "aria-label": name },
      options(ROLES.map((role) => [role, say(`role_${role}`)]), chosen.get(name) ?? "")));
  const rows = file.columns.map(([name, example], i) =>
    h("div.column", {}, h("span", {}, h("b", {}, name), h("small", {}, example)), selects[i]));
  return h("fieldset", {}, h("legend", {}, say("which_text")), rows);
}

function select(key, pairs, value, read = (text) => text) {
  const onchange = ({ target }) => change({ [key]: read(target.value) });
  return h("label", {}, say(`column_${key}`), h("select", { key, onchange }, options(pairs, value)));
}

function others() {
  if (!file.columns.length) return null;
  const columns = [["", say("no_column")], ...file.columns.map(([name]) => [name, name])];
  const orders = [["", say("detected")], ["dmy", say("dmy")], ["mdy", say("mdy")]];
  return h("div.fields", {},
    ["rating", "date", "by"].map((key) => select(key, columns, file[key])),
    select("date_order", orders, file.choices.date_order ?? ""));
}

function details() {
  const { header_row: row, encoding, quoting } = file.choices, detected = ["", say("detected")];
  const rows = Array.from({ length: 30 }, (_, i) => [String(i + 1), String(i + 1)]);
  const open = file.problems.some(({ code }) => code in ANSWERABLE && code !== "several-sheets");
  const text = !file.sheets.length;
  return h("details", { open: open || (row ?? encoding ?? quoting ?? null) !== null },
    h("summary", {}, say("file_details")),
    h("div.fields", {},
      select("header_row", [detected, ["0", say("no_header")], ...rows], String(row ?? ""), (v) => (v ? Number(v) : null)),
      text && select("encoding", [detected, ...ENCODINGS.map((name) => [name, name])], encoding ?? "", (v) => v || null),
      text && select("quoting", [detected, ["false", say("quotes_are_text")]], String(quoting ?? ""), (v) => (v ? false : null))));
}

function drawProgress() {
  const { rows, total, running, done, seconds, problem } = file.progress ?? {};
  const finished = rows === total;
  if (finished && document.activeElement === $("#pause")) $("#file-name").focus();
  $("#progress").hidden = finished;
  if (finished) return;
  if (done) $("progress").value = done;
  else $("progress").removeAttribute("value");
  const left = seconds && (seconds < 60 ? say("almost") : say("minutes_left", { minutes: Math.round(seconds / 60) }));
  $("#progress-text").textContent = [
    problem ? explain(problem) : say(running ? "reading" : "stopped"),
    running && left,
    rowsRead() && say("partial", { rows, total }),
  ].filter(Boolean).join(" ");
  $("#pause").textContent = say(running ? "stop" : "resume");
}

$("#pause").onclick = acting(() => run(!file.progress.running));
