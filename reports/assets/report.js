/* Filters the variants and shows them a page at a time.
 *
 * The page has each variant on one line of a noscript element. Where scripts run, the browser keeps
 * that as a single text, so 20,000 variants cost no elements until they are shown. The writer has
 * escaped every quote and angle bracket in users' text, so that text cannot pass for markup here.
 */
"use strict";

const PAGE_SIZE = 100;
const FILTERS = ["action", "tier", "share"];

/** @typedef {{html: string, start: string, text?: string}} Variant */

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * A field's value, escaped as the writer escapes text.
 * @param {string} id
 * @returns {string}
 */
function escapedValue(id) {
  return /** @type {HTMLInputElement} */ (element(id)).value
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replaceAll('"', "&quot;")
    .replaceAll("'", "&apos;");
}

/**
 * What a search looks in: the call, its ids and mutators, and what hooks said. The headings and
 * the command that repeats the call are the same in every variant, and are left out.
 * @param {Variant} variant
 * @returns {string}
 */
function searchedText(variant) {
  variant.text ??= (variant.html.match(/<code>[^<]*|<\/code> · [^<]*/g) ?? [])
    .join("\n")
    .replace(/<\/?code>/g, "")
    .toLowerCase();
  return variant.text;
}

/** @type {Variant[]} */
const variants = (element("all").textContent ?? "")
  .split("\n")
  .filter((line) => line.startsWith("<details data-"))
  .map((html) => ({ html, start: html.slice(0, html.indexOf(">")) }));

let matching = variants;

function showMore() {
  const list = element("list");
  const page = matching.slice(list.childElementCount, list.childElementCount + PAGE_SIZE);

  list.insertAdjacentHTML("beforeend", page.map((variant) => variant.html).join(""));
  element("more").hidden = list.childElementCount === matching.length;
  element("count").textContent = (element("count").dataset.text ?? "")
    .replace("%shown", String(list.childElementCount))
    .replace("%matching", String(matching.length))
    .replace("%all", String(variants.length));
}

function applyFilters() {
  const attributes = FILTERS.filter(escapedValue).map((id) => ` data-${id}="${escapedValue(id)}"`);
  const words = escapedValue("search").toLowerCase().split(/\s+/).filter(Boolean);

  matching = variants.filter(
    (variant) =>
      attributes.every((attribute) => variant.start.includes(attribute)) &&
      words.every((word) => searchedText(variant).includes(word)),
  );
  element("list").replaceChildren();
  showMore();
}

element("filters").hidden = false;
for (const id of ["search", ...FILTERS]) {
  element(id).addEventListener(id === "search" ? "input" : "change", applyFilters);
}
element("more").addEventListener("click", () => {
  const first = element("list").childElementCount;

  showMore();
  element("list").children[first].querySelector("summary")?.focus();
});
applyFilters();
