// Calls to the server. One that meets a lost connection or a login waits, and is made again.

import { $, $$, onSubmit } from "./dom.js";
import { stored, update } from "./storage.js";
import { acting, Problem } from "./words.js";

const RETRY_MS = 1000;

/** `body` is a Blob, or goes as JSON. */
export async function respond(name, body = {}) {
  for (;;) {
    const { token, ticket = "" } = stored();
    const response = await fetch(`api/${name}`, {
      method: "POST",
      headers: { "X-Visitor": token, "X-Ticket": ticket },
      body: body instanceof Blob ? body : JSON.stringify(body),
    }).catch(() => null);
    const lost = !response || [502, 503, 504].includes(response.status);
    for (const notice of $$(".lost")) notice.hidden = !lost;
    if (lost) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    else if (response.status === 200) return response;
    else {
      const other = { code: response.status === 413 ? "proxy-limit" : "failed" };
      const { code, values } = await response.json().catch(() => other);
      if (code === "login") await logIn(ticket);
      else if (code !== "pending") throw new Problem(code, values);
    }
  }
}

export const call = async (name, body) => (await respond(name, body)).json();

export const send = (name, file) => call(`${name}?name=${encodeURIComponent(file.name)}`, file);

/** Until there is a ticket other than the refused one, from this tab or another. */
async function logIn(refused) {
  const dialog = $("#login");
  $("#login-again").hidden = !refused;
  while ((stored().ticket ?? "") === refused) {
    if (!dialog.open) dialog.showModal();
    await new Promise((resolve) => {
      addEventListener("changed", resolve, { once: true });
      dialog.addEventListener("close", resolve, { once: true });
    });
  }
  dialog.close();
}

onSubmit($("#login form"), acting(async ({ password }) => {
  const ticket = await call("login", { password: password.value });
  password.value = "";
  update((work) => (work.ticket = ticket));
}));
