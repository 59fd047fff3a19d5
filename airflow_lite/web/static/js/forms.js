// Shows forms in a dialog, sends them without leaving the page, and applies filters as they change.

import { addressOf, isPlainClick, on } from "./events.js";
import { morph } from "./morph.js";
import { request, toast, visit } from "./page.js";

const TYPING_MILLISECONDS = 250;
const dialog = document.getElementById("dialog");
let latestRequest = 0;
let typing;

async function send(address, options = {}, { reloads = false } = {}) {
  const mine = ++latestRequest;
  const isPreview = dialog.open && !options.method;
  // Until the answer is here, the preview may not be that of the options that are ticked.
  const button = document.querySelector("[form=sheet-form]:enabled");
  button?.setAttribute("disabled", "");
  const answer = await request(address, "dialog", options).catch(() => ({}));
  if (mine !== latestRequest || (isPreview && !dialog.open)) return;
  button?.removeAttribute("disabled");
  const sheet = answer.page?.querySelector(".sheet");
  if (answer.location) {
    dialog.close();
    if (reloads) location.assign(answer.location);
    else visit(answer.location);
  } else if (sheet) showSheet(sheet);
  else toast("The webserver did not answer. Check whether the change was made.");
}

function showSheet(sheet) {
  const shown = document.querySelector(".sheet");
  if (shown) return morph(shown, sheet);
  dialog.replaceChildren(sheet);
  dialog.showModal();
  dialog.querySelector(".field :is(input, textarea, select):not([readonly])")?.focus();
}

const actionOf = (form) => new URL(form.getAttribute("action") ?? location.pathname, location.href);

function submitByGet(form, submitter, options) {
  const address = actionOf(form);
  const filled = [...new FormData(form, submitter)].filter(([, value]) => value);
  address.search = new URLSearchParams(filled);
  if (form.closest(".sheet") || form.hasAttribute("data-dialog")) send(address);
  else visit(address, options);
}

function submitByPost(form, submitter) {
  const data = new FormData(form, submitter);
  if (!form.closest("#main .sheet")) data.set("next", location.pathname + location.search);
  const body = form.enctype === "multipart/form-data" ? data : new URLSearchParams(data);
  send(actionOf(form), { method: "POST", body }, { reloads: form.hasAttribute("data-reload") });
}

on("submit", "form", (event, form) => {
  clearTimeout(typing);
  if (form.hasAttribute("data-plain")) return setTimeout(() => dialog.close());
  event.preventDefault();
  (form.method === "post" ? submitByPost : submitByGet)(form, event.submitter);
});

on("change", "form[data-auto] :is(select, input:not([type=search], [type=text]))", (_, field) =>
  field.form.requestSubmit(),
);

on("input", "form[data-auto] [type=search]", (_, field) => {
  clearTimeout(typing);
  typing = setTimeout(() => submitByGet(field.form, null, { replace: true }), TYPING_MILLISECONDS);
});

on("click", "a[data-dialog]", (event, link) => {
  if (!isPlainClick(event) || document.querySelector("#main .sheet")) return;
  event.preventDefault();
  send(addressOf(link));
});

on("click", "[data-cancel]", () => (dialog.open ? dialog.close() : history.back()));

dialog.addEventListener("close", () => dialog.open || dialog.replaceChildren());
