// The page is whole without this. It adds the filters, opens what a link points at, and marks what is copied.
"use strict";

const PAGE = 20;
const { banner, mark } = document.body.dataset;
const byId = (id) => document.getElementById(id);
const filters = byId("filters");
const cards = [...document.querySelectorAll(".memory")];
const texts = new Map();
let limit = PAGE;

// Without case or accents, so that "cafe" finds "Café".
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function textOf(card) {
  if (!texts.has(card)) {
    // Not the headings or the marks, which every card has.
    const parts = card.querySelectorAll("h3, p:not(.banner), dd");
    texts.set(card, plain([...parts].map((part) => part.textContent.replace(mark, "")).join("\n")));
  }
  return texts.get(card);
}

function filter() {
  const { words, kind, standing } = Object.fromEntries(new FormData(filters));
  const wanted = plain(words).split(/\s+/).filter(Boolean);
  const matching = cards.filter(
    (card) =>
      (!kind || card.dataset.kind === kind) &&
      (!standing || card.dataset.standing === standing) &&
      wanted.every((word) => textOf(card).includes(word)),
  );
  const shown = new Set(matching.slice(0, limit));
  for (const card of cards) card.hidden = !shown.has(card);
  const [some, all] = [matching, cards].map((list) => list.length.toLocaleString("en"));
  byId("matching").textContent = some === all ? all : `${some} of ${all}`;
  byId("no-match").hidden = matching.length > 0;
  byId("more").hidden = matching.length <= limit;
  return matching;
}

function showMore() {
  limit += PAGE;
  filter()[limit - PAGE].querySelector("summary").focus();
}

function reveal(hash) {
  const target = byId(hash.slice(1));
  if (!target?.matches("details")) return;
  if (target.hidden) {
    filters.reset();
    limit = Math.max(limit, cards.indexOf(target) + 1);
    filter();
  }
  for (let fold = target; fold; fold = fold.parentElement.closest("details")) fold.open = true;
  target.scrollIntoView();
}

// Every line of a memory starts with its mark, so only the first line of a selection can have lost it.
function markCopy(event) {
  const selection = getSelection();
  if (selection.isCollapsed || event.target.closest?.("input")) return;
  const range = selection.getRangeAt(0);
  const touched = [...document.querySelectorAll(".synthetic")].filter((part) => range.intersectsNode(part));
  if (!touched.length) return;
  let text = selection.toString().trim();
  if (touched[0].contains(range.startContainer) && !text.startsWith(mark)) text = `${mark} ${text}`;
  event.clipboardData.setData("text/plain", text.startsWith(banner) ? text : `${banner}\n${text}`);
  event.preventDefault();
}

if (filters) {
  filters.hidden = false;
  filters.addEventListener("submit", (event) => event.preventDefault());
  filters.addEventListener("input", () => {
    limit = PAGE;
    filter();
  });
  byId("more").addEventListener("click", showMore);
  filter();
}
document.addEventListener("copy", markCopy);
// A second click on the same link changes no hash.
document.addEventListener("click", (event) => reveal(event.target.closest("a")?.hash ?? ""));
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);
