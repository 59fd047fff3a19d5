// Pans, zooms and searches a diagram that the server has laid out.

import { on } from "./events.js";

const MARGIN = 32;
const LEAST_READABLE = 0.55;
const DRAG_PIXELS = 4;
const ZOOMS = { in: 1.3, out: 1 / 1.3 };
const KEY_ZOOMS = { "+": ZOOMS.in, "=": ZOOMS.in, "-": ZOOMS.out };
const KEY_MOVES = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
const view = { x: 0, y: 0, scale: 1 };
let fittedFor;
let isMoved = false;
let hasDragged = false;
let found = [];

const canvas = () => document.getElementById("canvas");

function draw() {
  const transform = `translate(${view.x}px, ${view.y}px) scale(${view.scale})`;
  document.getElementById("scene").style.transform = transform;
}

function move(right, down) {
  view.x += right;
  view.y += down;
  isMoved = true;
  draw();
}

function zoom(factor, x = canvas().clientWidth / 2, y = canvas().clientHeight / 2) {
  const change = Math.min(3, Math.max(0.002, view.scale * factor)) / view.scale;
  view.scale *= change;
  move((x - view.x) * (1 - change), (y - view.y) * (1 - change));
}

function fit(least = 0) {
  const { clientWidth, clientHeight, dataset: { width, height } } = canvas();
  const whole = Math.min((clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height);
  view.scale = Math.max(least, Math.min(1.15, whole));
  view.x = Math.max(MARGIN, (clientWidth - width * view.scale) / 2);
  view.y = Math.max(MARGIN, (clientHeight - height * view.scale) / 2);
  isMoved = false;
  draw();
}

function reveal(node) {
  if (!node) return;
  const [box, frame] = [node.getBoundingClientRect(), canvas().getBoundingClientRect()];
  const offset = (start, end) => {
    if (box[start] >= frame[start] && box[end] <= frame[end]) return 0;
    const isLarger = box[end] - box[start] > frame[end] - frame[start];
    return isLarger ? frame[start] - box[start] + MARGIN : (frame[start] + frame[end] - box[start] - box[end]) / 2;
  };
  view.x += offset("left", "right");
  view.y += offset("top", "bottom");
  draw();
}

function find() {
  const text = document.getElementById("find").value.trim().toLowerCase();
  const names = (node) => `${node.dataset.id} ${node.dataset.holds ?? ""} ${node.textContent}`;
  const nodes = [...canvas().querySelectorAll(".node")];
  found = nodes.filter((node) => node.toggleAttribute("data-found", Boolean(text) && names(node).toLowerCase().includes(text)));
  canvas().toggleAttribute("data-finding", Boolean(text));
}

function goTo(node) {
  if (node && view.scale < LEAST_READABLE) zoom(1 / view.scale);
  reveal(node);
}

function light(node) {
  for (const edge of canvas().querySelectorAll("[data-lit]")) edge.removeAttribute("data-lit");
  if (!node) return;
  const name = CSS.escape(node.dataset.id);
  for (const edge of canvas().querySelectorAll(`[data-from="${name}"], [data-to="${name}"]`)) {
    edge.setAttribute("data-lit", "");
  }
}

document.addEventListener("page:changed", ({ detail }) => {
  if (!canvas()) return;
  const shape = [canvas().dataset.width, canvas().dataset.height, canvas().clientWidth].join();
  const chosen = canvas().querySelector(".chosen");
  if (shape !== fittedFor && !isMoved) {
    fit(LEAST_READABLE);
    reveal(chosen ?? canvas().querySelector(".s-failed") ?? canvas().querySelector(".node"));
  } else if (detail.isVisit) reveal(chosen);
  fittedFor = shape;
  if (detail.isVisit) find();
});

on("pointerdown", "#canvas > svg", (start) => {
  let last = start;
  hasDragged = false;
  const drag = (event) => {
    hasDragged ||= Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > DRAG_PIXELS;
    if (!hasDragged) return;
    move(event.clientX - last.clientX, event.clientY - last.clientY);
    last = event;
  };
  const ended = new AbortController();
  const { signal } = ended;
  addEventListener("pointermove", drag, { signal });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => ended.abort(), { signal });
});

// Letting go of a drag over a node is no click on it.
on("click", "#canvas > svg", (event) => hasDragged && event.detail && event.preventDefault(), { capture: true });
on("dragstart", "#canvas", (event) => event.preventDefault());
on("click", "[data-zoom]", (_, { dataset }) => (dataset.zoom === "fit" ? fit() : zoom(ZOOMS[dataset.zoom])));
on("change", "[name=arrange]", () => (isMoved = false)); // The old position means nothing in the new layout.
on("pointerover", "#canvas", (event) => light(event.target.closest(".node")));
on("focusin", "#canvas a:focus-visible", (_, link) => reveal(link));

on("wheel", "#canvas", (event, element) => {
  event.preventDefault();
  const frame = element.getBoundingClientRect();
  zoom(Math.exp(-event.deltaY / 500), event.clientX - frame.left, event.clientY - frame.top);
}, { passive: false });

on("keydown", "#canvas", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key in KEY_MOVES) move(...KEY_MOVES[event.key]);
  else if (event.key in KEY_ZOOMS) zoom(KEY_ZOOMS[event.key]);
  else return;
  event.preventDefault();
});

on("input", "#find", () => {
  if (!canvas()) return;
  find();
  goTo(found[0]);
});

on("keydown", "#find", (event) => {
  if (event.key !== "Enter" || !found.length) return;
  found.push(found.shift());
  goTo(found[0]);
});
