"use strict";
const hands = JSON.parse(document.getElementById("hands").textContent);
const charts = document.getElementById("charts");
const field = (id) => document.getElementById(id);
const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };
const cursor = document.createElementNS("http://www.w3.org/2000/svg", "rect");
cursor.setAttribute("class", "cursor");
let current = -1;

// Each session is drawn twice, and the width of the window decides which drawing shows.
function shownRows() {
  const layout = charts.querySelector(".wide").offsetParent ? ".wide" : ".narrow";
  return [...charts.querySelectorAll(`${layout} .row`)].map(measured);
}

function measured(svg) {
  const { first, count, left, pitch } = svg.dataset;
  return { svg, first: +first, count: +count, left: +left, pitch: +pitch };
}

const holds = (row, index) => index >= row.first && index < row.first + row.count;

function showCards(id, text) {
  const cards = text.split(" ").filter(Boolean).map(([rank, suit]) => {
    const card = document.createElement("span");
    card.className = "dh".includes(suit) ? "card red" : "card";
    card.textContent = `${rank}${SUITS[suit]}`;
    return card;
  });
  field(id).replaceChildren(...cards);
}

function show(index, row) {
  current = index;
  const [number, cards, board, name, isQuality, position, stack, bet, net, outcome, more] =
    hands[index];
  const texts = { number, name, position, stack, bet, net, outcome, more };
  for (const [id, text] of Object.entries(texts)) field(id).textContent = text;
  showCards("cards", cards);
  showCards("board", board);
  field("name").classList.toggle("quality", isQuality);
  field("hint").hidden = true;
  field("details").querySelector("dl").hidden = false;

  cursor.setAttribute("x", row.left + (index - row.first) * row.pitch);
  cursor.setAttribute("y", 2);
  cursor.setAttribute("width", row.pitch);
  cursor.setAttribute("height", row.svg.viewBox.baseVal.height - 26);
  row.svg.prepend(cursor);
}

function point(event) {
  const svg = event.target.closest(".row");
  if (!svg) return;
  const row = measured(svg);
  const box = svg.getBoundingClientRect();
  const x = ((event.clientX - box.left) * svg.viewBox.baseVal.width) / box.width;
  const place = Math.floor((x - row.left) / row.pitch);
  show(row.first + Math.max(0, Math.min(row.count - 1, place)), row);
}

function destination(key, rows) {
  const at = rows.findIndex((row) => holds(row, current));
  const inRow = (row) => (row ? row.first + Math.min(current - rows[at].first, row.count - 1) : current);
  // Until the chart has the focus, the other keys go on scrolling the page.
  const hasFocus = document.activeElement === charts;
  if (key === "ArrowRight") return Math.min(hands.length - 1, current + 1);
  if (key === "ArrowLeft") return Math.max(0, current - 1);
  if (key === "ArrowDown" && hasFocus) return at < 0 ? 0 : inRow(rows[at + 1]);
  if (key === "ArrowUp" && hasFocus) return at < 0 ? 0 : inRow(rows[at - 1]);
  if (key === "Home" && hasFocus) return 0;
  if (key === "End" && hasFocus) return hands.length - 1;
  return null;
}

charts.addEventListener("pointerdown", point);
charts.addEventListener("pointermove", point);
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const rows = shownRows();
  const index = destination(event.key, rows);
  if (index === null || index === current) return;
  event.preventDefault();
  charts.focus({ preventScroll: true });
  const row = rows.find((it) => holds(it, index));
  show(index, row);
  row.svg.scrollIntoView({ block: "nearest" });
});
