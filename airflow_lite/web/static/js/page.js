// Keeps the page up to date, and follows links within it without a reload.
// After each change the document gets a `page:changed` event.

import { addressOf, isPlainClick, on } from "./events.js";
import { isBeingRead } from "./log.js";
import { morph } from "./morph.js";

const TOAST_MILLISECONDS = 5000;
const main = document.getElementById("main");
let latestRequest = 0;
let timer;

/** Return the answer as `page`, or as `location` if it is a redirect. */
export async function request(address, purpose, options = {}) {
  const response = await fetch(address, { ...options, headers: { "X-Partial": purpose } });
  const redirect = response.headers.get("Location");
  if (redirect) return { location: new URL(redirect, address) };
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return { page, ok: response.ok };
}

export function visit(address, { replace = false } = {}) {
  if (address.pathname !== location.pathname) return location.assign(address);
  history[replace || address.href === location.href ? "replaceState" : "pushState"](null, "", address);
  return load("visit");
}

export function toast(text) {
  const message = Object.assign(document.createElement("p"), { textContent: text });
  document.getElementById("toasts").append(message);
  setTimeout(() => message.remove(), TOAST_MILLISECONDS);
}

async function load(purpose) {
  clearTimeout(timer);
  const mine = ++latestRequest;
  const answer = await request(location.href, purpose).catch(() => ({}));
  if (mine !== latestRequest) return;
  if (answer.location) return location.assign(answer.location);
  const fresh = (answer.ok || purpose === "visit") && answer.page?.getElementById("main");
  document.getElementById("offline")?.toggleAttribute("hidden", Boolean(fresh));
  if (fresh) show(answer.page, fresh, purpose === "visit");
  scheduleRefresh();
}

function show(page, fresh, isVisit) {
  const keeps = (current, next) =>
    !isVisit && (current.matches("select:focus") || isBeingRead(current, next));
  document.dispatchEvent(new Event("page:changing"));
  morph(main, fresh, { keeps });
  if (isVisit) showValuesOfAddress();
  document.title = page.title;
  showToasts(page);
  document.dispatchEvent(new CustomEvent("page:changed", { detail: { isVisit } }));
}

function showValuesOfAddress() {
  for (const form of main.querySelectorAll("form")) {
    if (!form.contains(document.activeElement)) form.reset();
  }
}

function showToasts(page) {
  for (const message of page.querySelectorAll("#toasts p")) {
    message.remove();
    toast(message.textContent);
  }
}

const isLive = () => main.dataset.refresh && !document.hidden && !main.querySelector("[data-still]");

function scheduleRefresh() {
  clearTimeout(timer);
  if (isLive()) timer = setTimeout(() => load("refresh"), main.dataset.refresh * 1000);
}

export function start() {
  on("click", "#main a[href]:not([download], [target], [data-dialog])", (event, link) => {
    const address = addressOf(link);
    const isHere = address.origin === location.origin && address.pathname === location.pathname;
    if (!isPlainClick(event) || !isHere || address.hash) return;
    event.preventDefault();
    visit(address);
    if (link.matches("#main > .pager a")) scrollTo(0, 0);
  });
  addEventListener("popstate", () => load("visit"));
  document.addEventListener("visibilitychange", () => isLive() && load("refresh"));
  showToasts(document);
  document.dispatchEvent(new CustomEvent("page:changed", { detail: { isVisit: true } }));
  scheduleRefresh();
}
