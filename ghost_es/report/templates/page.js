// The page is whole without this. It searches and pages the lists, opens what a link points at, and marks what is taken.
"use strict";

const { banner, mark } = document.body.dataset;

// Without case or accents, so that "cafe" finds "Café".
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

class List {
  constructor(section) {
    this.section = section;
    this.items = [...section.querySelectorAll(".item")];
    this.form = section.querySelector("form");
    this.more = section.querySelector("button");
    this.page = this.limit = Number(section.dataset.page);
    this.texts = new Map();
    this.more.addEventListener("click", () => this.showMore());
    if (this.form) {
      this.form.hidden = false;
      this.form.addEventListener("submit", (event) => event.preventDefault());
      this.form.addEventListener("input", () => {
        this.limit = this.page;
        this.show();
      });
    }
    this.show();
  }

  textOf(item) {
    if (!this.texts.has(item)) {
      // Not the headings or the marks, which every item has.
      const parts = [...item.querySelectorAll("h3, .title, .takeaway, .tag, .sentence, p:not(.banner), dd")];
      this.texts.set(item, plain(parts.map((part) => part.textContent.replaceAll(mark, "")).join("\n")));
    }
    return this.texts.get(item);
  }

  matching() {
    const { words = "", ...choices } = this.form ? Object.fromEntries(new FormData(this.form)) : {};
    const wanted = plain(words).split(/\s+/).filter(Boolean);
    return this.items.filter(
      (item) =>
        Object.entries(choices).every(([name, value]) => !value || item.dataset[name] === value) &&
        wanted.every((word) => this.textOf(item).includes(word)),
    );
  }

  show() {
    const matching = this.matching();
    const shown = new Set(matching.slice(0, this.limit));
    for (const item of this.items) item.hidden = !shown.has(item);
    this.more.hidden = matching.length <= this.limit;
    if (!this.form) return;
    const [some, all] = [matching, this.items].map((list) => list.length.toLocaleString("en"));
    this.section.querySelector("[role=status]").textContent = some === all ? all : `${some} of ${all}`;
    this.section.querySelector(".no-match").hidden = matching.length > 0;
  }

  showMore() {
    const first = this.matching()[this.limit];
    this.limit += this.page;
    this.show();
    first.querySelector("summary")?.focus();
  }
}

// Whatever the search and the paging have hidden.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target?.matches(".item")) return;
  target.hidden = false;
  target.open = true;
  target.scrollIntoView();
  target.querySelector("summary").focus({ preventScroll: true });
}

function follow(event) {
  const hash = event.target.closest("a")?.hash;
  if (!hash || !document.getElementById(hash.slice(1))?.matches(".item")) return;
  event.preventDefault(); // or the browser would take the focus away again
  if (hash !== location.hash) history.pushState(null, "", hash);
  reveal(hash);
}

// Every line of a memory starts with its mark, so only the first line of a selection can have lost it.
function markedSelection(event) {
  const selection = getSelection();
  if (selection.isCollapsed || event.target.closest?.("input")) return "";
  const range = selection.getRangeAt(0);
  const touched = [...document.querySelectorAll(".synthetic")].filter((part) => range.intersectsNode(part));
  if (!touched.length) return "";
  let text = selection.toString().trim();
  if (touched[0].contains(range.startContainer) && !text.startsWith(mark)) text = `${mark} ${text}`;
  return text.startsWith(banner) ? text : `${banner}\n${text}`;
}

document.addEventListener("copy", (event) => {
  const text = markedSelection(event);
  if (!text) return;
  event.clipboardData.setData("text/plain", text);
  event.preventDefault();
});
document.addEventListener("dragstart", (event) => {
  const text = markedSelection(event);
  if (!text) return;
  event.dataTransfer.clearData(); // or an editor would take the unmarked HTML
  event.dataTransfer.setData("text/plain", text);
});
for (const section of document.querySelectorAll("[data-page]:has(.item)")) new List(section);
document.addEventListener("click", follow);
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("load", () => reveal(location.hash));
