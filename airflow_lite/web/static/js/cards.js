// The card that appears over a run or a task. It is fetched when needed, which keeps pages small.

import { addressOf, on } from "./events.js";
import { request } from "./page.js";

const LINKS = "[data-card], [data-cards] a:is(.cell, .run)";
const DELAY_MILLISECONDS = 150;
const GAP = 10;
const card = document.getElementById("card");
let wanted;
let timer;

function want(_, link) {
  if (link === wanted) return;
  hide();
  wanted = link;
  timer = setTimeout(() => show(link), DELAY_MILLISECONDS);
}

function hide() {
  clearTimeout(timer);
  wanted = null;
  card.hidden = true;
}

async function show(link) {
  const address = addressOf(link);
  address.pathname = address.pathname.replace(/[^/]*$/, "card");
  const answer = await request(address, "refresh").catch(() => ({}));
  if (link !== wanted || !answer.ok) return;
  card.replaceChildren(...answer.page.body.childNodes);
  card.hidden = false;
  card.style.left = "0";
  const box = link.getBoundingClientRect();
  const fitsBelow = box.bottom + GAP + card.offsetHeight < innerHeight;
  card.style.top = `${fitsBelow ? box.bottom + GAP : box.top - GAP - card.offsetHeight}px`;
  card.style.left = `${Math.max(GAP, Math.min(box.left, innerWidth - card.offsetWidth - GAP))}px`;
}

on("pointerover", LINKS, want);
on("focusin", LINKS, (event, link) => link.matches(":focus-visible") && want(event, link));
on("pointerout", LINKS, (event, link) => link.contains(event.relatedTarget) || hide());
for (const type of ["focusout", "pointerdown", "wheel"]) {
  document.addEventListener(type, hide, { passive: true });
}
