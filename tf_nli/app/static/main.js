// Starts the page, and shows the screen that the address names.

import { call } from "./api.js";
import { drawCheck } from "./check.js";
import { $, $$, byKey, fill, h, marked, onSubmit, options } from "./dom.js";
import { refresh } from "./figures.js";
import { open, rowsRead, upload } from "./file.js";
import { drawOverview } from "./overview.js";
import { shown } from "./questions.js";
import { ReviewList } from "./reviews.js";
import { drawSetup } from "./setup.js";
import { clearAll, FORMAT_VERSION, randomId, stored, tabFile, update } from "./storage.js";
import { drawTheme } from "./theme.js";
import { drawTransfer, upgrade } from "./transfer.js";
import { acting, complain, language, LANGUAGES, Problem, say, setLanguage } from "./words.js";

const LEAVING_MS = 2000;
const search = new ReviewList($("#search"));
let server, screen, pending;

function draw() {
  pending = false;
  if ((stored().language ?? language) !== language) setLanguage(stored().language);
  if (!server) return;
  const question = shown().find(({ id }) => location.hash === `#theme/${id}`);
  const now = question ? "theme" : location.hash === "#pair" ? "pair" : "home";
  for (const id of ["home", "theme", "pair"]) $(`#${id}`).hidden = id !== now;
  $("#leave").textContent = say(server.password ? "sign_out" : "clear");
  $("#formats").textContent = say("formats", { limit: server.upload_mb });
  $("#search").hidden = !rowsRead();
  refresh(question?.id);
  if (question) drawTheme(question);
  if (now === "home") {
    for (const part of [drawSetup, drawOverview, drawTransfer]) part();
    search.draw();
  }
  drawCheck();
  arrive(question?.id ?? now);
}

/** A new screen starts at its heading, and the list at the theme that she has just left. */
function arrive(now) {
  const before = screen;
  screen = now;
  if (!before || before === now) return;
  for (const dialog of $$("#check, #edit")) dialog.close();
  if (now === "home" && location.hash) history.replaceState(null, "", location.pathname);
  scrollTo(0, 0);
  const titles = $$("#themes-title, #theme-name, #pair h2, #welcome .pick");
  ((now === "home" && byKey(before)) || titles.findLast((each) => each.offsetParent))?.focus();
}

addEventListener("changed", () => {
  if (!pending) queueMicrotask(draw);
  pending = true;
});
addEventListener("hashchange", draw);

const opening = (action) => acting(async (event) => {
  await action(event);
  $("#file-name").focus();
});
const pick = opening((file) => upload(file, server.upload_mb));
for (const each of $$(".pick")) each.onclick = () => $("#picker").click();
$("#picker").onchange = ({ target }) => {
  if (target.files.length) pick(target.files[0]);
  target.value = "";
};
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  location.hash = "";
  pick(event.dataTransfer.files[0]);
});
$("#sample").onclick = opening(() => open({ upload: `sample-${language}`, name: say("sample_name") }));

for (const each of $$("dialog .close")) each.onclick = () => each.closest("dialog").close();
$("#leave").onclick = () => $("#leaving").showModal();
$("#clear").onclick = async () => {
  await Promise.race([call("leave").catch(() => {}), new Promise((resolve) => setTimeout(resolve, LEAVING_MS))]);
  clearAll();
};

onSubmit($("#pair"), acting(async ({ premise, hypothesis }) => {
  fill($("#verdict"));
  if (!premise.value.trim() || !hypothesis.value.trim()) throw new Problem("two-sentences");
  const { label, probabilities, parts } = await call("pair", { premise: premise.value, hypothesis: hypothesis.value });
  const sure = Math.round(100 * probabilities[label]);
  fill($("#verdict"), h("h3", {}, say(`verdict_${label}`, { sure })), h("p.text", {}, marked(parts)));
  $("#verdict h3").scrollIntoView({ block: "nearest" });
}));

fill($("#language"), options(LANGUAGES));
$("#language").onchange = ({ target }) => update((work) => (work.language = target.value));
setLanguage(stored().language);

acting(async () => {
  if (stored().format_version > FORMAT_VERSION) throw new Problem("newer-work");
  update((work) => (work.token ??= randomId()));
  const hello = await call("hello");
  await upgrade().catch(complain);
  const last = tabFile(), start = hello.start && { upload: "start", name: hello.start };
  // The app may have been started again with another file, or none.
  const gone = !last || last.upload === "start" || (start && last.upload.startsWith("sample"));
  const source = gone ? start : last;
  server = hello;
  for (const each of $$("main, nav, #leave")) each.hidden = false;
  draw();
  if (source) await open(source).catch((error) => (error.code === "outdated" && start ? open(start) : complain(error)));
})();
