"use strict";

/**
 * @typedef {{v6: boolean, first: bigint, last: bigint}} AddressRange
 * @typedef {{element: HTMLTableRowElement, covers: ?AddressRange, exact: ?AddressRange, vlans: number[]}} Row
 * @typedef {{marks: Element[], verdict?: string}} Match
 */

const input = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const output = /** @type {HTMLOutputElement} */ (document.getElementById("found"));
const buttons = /** @type {HTMLButtonElement[]} */ ([...document.querySelectorAll(".tallies button")]);
const sites = /** @type {HTMLDetailsElement[]} */ ([...document.querySelectorAll("#sites > details")]);
const fabrics = /** @type {HTMLDetailsElement[]} */ ([...document.querySelectorAll("#fabrics details")]);
const startsOpen = new Set(document.querySelectorAll("details[open]"));
const mostOpen = 12;
let state = "";

/**
 * @template T
 * @param {(element: Element) => T} read
 * @returns {(element: Element) => T}
 */
function memoized(read) {
  const known = new WeakMap();
  return element => known.get(element) ?? known.set(element, read(element)).get(element);
}

/**
 * @param {string} text
 * @returns {?AddressRange} the first and last address of an address or a prefix, or null for other text
 */
function rangeOf(text) {
  const match = /^([\d.]+|[\da-f]*:[\da-f:]+)(?:\/(\d{1,3}))?$/.exec(text);
  if (!match) return null;
  const v6 = match[1].includes(":");
  const size = v6 ? 128 : 32;
  const length = Number(match[2] ?? size);
  const [head, tail, extra] = match[1].split("::").map(half => (half ? half.split(v6 ? ":" : ".") : []));
  const parts = tail ? [...head, ...Array(Math.max(1, 8 - head.length - tail.length)).fill("0"), ...tail] : head;
  const numbers = parts.map(part => parseInt(part, v6 ? 16 : 10));
  if (extra || length > size || numbers.length !== (v6 ? 8 : 4) || !numbers.every(n => n <= (v6 ? 0xffff : 0xff))) return null;
  const value = numbers.reduce((sum, n) => (sum << (v6 ? 16n : 8n)) + BigInt(n), 0n);
  const hosts = (1n << BigInt(size - length)) - 1n;
  return { v6, first: value & ~hosts, last: value | hosts };
}

/** @type {(a: ?AddressRange, b: AddressRange) => boolean} */
const overlap = (a, b) => a !== null && a.v6 === b.v6 && a.first <= b.last && b.first <= a.last;

// A site is not found by its peers' names, or by the headings that all sites have.
const textOf = memoized(element => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ALL, node =>
    node instanceof Element && node.matches(".peers, .verdict, thead") ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT);
  let text = "";
  while (walker.nextNode()) text += walker.currentNode.nodeValue ?? "";
  return text.toLowerCase();
});

/** @type {(section: Element) => Row[]} */
const rowsOf = memoized(section => [...section.querySelectorAll("tr")].filter(element => "covers" in element.dataset).map(element => ({
  element,
  covers: rangeOf(element.dataset.covers),
  exact: rangeOf(element.dataset.exact),
  vlans: element.cells[1].textContent.split("-").map(Number),
})));

/**
 * Marks the rows that hold something of a range. Where none does, only its block is marked, since it has no holder.
 * @param {Element} section
 * @param {AddressRange} range
 * @returns {?Match}
 */
function findAddress(section, range) {
  const rows = rowsOf(section).filter(row => overlap(row.covers, range));
  const held = rows.filter(row => overlap(row.exact, range));
  if (held.length) return { marks: held.map(row => row.element) };
  if (!rows.length) return null;
  if (range.first !== range.last) return { marks: rows.map(row => row.element.cells[2]) };
  const gateways = rows.map(row => row.element.cells[3]).filter(cell => overlap(rangeOf(cell.textContent), range));
  if (gateways.length) return { marks: gateways, verdict: "The gateway of this subnet" };
  return { marks: rows.map(row => row.element.cells[2]), verdict: "In this subnet, and unassigned" };
}

/**
 * @param {string} typed a word, which may have been copied from a log with quotes, brackets or a port around it
 * @returns {(section: Element) => ?Match} null if the section lacks the word
 */
function finder(typed) {
  const term = typed.replace(/^["'`“‘(<{]+|["'`”’)>},;.]+$/g, "") || typed;
  const vlan = Number(/^vlan\W*(\d+)$/.exec(term)?.[1]);
  if (vlan) {
    return section => {
      const rows = rowsOf(section).filter(row => row.vlans[0] <= vlan && vlan <= row.vlans.at(-1));
      return rows.length ? { marks: rows.map(row => row.element) } : null;
    };
  }
  const address = /(?<![\d.])(?:\d+\.){3}\d+(?:\/\d+)?/.exec(term) ?? /(?<=\[)[\da-f:]+(?:\/\d+)?(?=\])/.exec(term);
  const range = rangeOf(address?.[0] ?? term);
  if (range) {
    return section => {
      const values = [...section.querySelectorAll(".values code")].filter(value => textOf(value) === term || textOf(value).endsWith(`=${term}`));
      return findAddress(section, range) ?? (values.length ? { marks: values } : null);
    };
  }
  return section => textOf(section).includes(term)
    ? { marks: [...section.querySelectorAll("tbody tr, .tree p, .values code")].filter(element => textOf(element).includes(term)) }
    : null;
}

function filter() {
  const finders = (input.value.toLowerCase().match(/vlan\W*\d+(?!\S)|\S+/g) ?? []).map(finder);
  const active = finders.length > 0 || state !== "";
  for (const element of document.querySelectorAll(".hit")) element.classList.remove("hit");
  for (const element of document.querySelectorAll(".verdict")) element.remove();
  /** @type {(sections: HTMLDetailsElement[]) => number} */
  const narrow = sections => {
    /** @type {Map<HTMLDetailsElement, Match[]>} */
    const found = new Map();
    for (const section of sections) {
      const matches = finders.map(find => find(section));
      section.hidden = matches.includes(null) || (state !== "" && !section.querySelector(`[data-state="${state}"]`));
      if (!section.hidden) found.set(section, matches);
    }
    for (const [section, matches] of found) {
      section.open = active ? found.size <= mostOpen : startsOpen.has(section);
      for (const { marks, verdict } of matches) {
        for (const element of marks) element.classList.add("hit");
        if (verdict) section.querySelector(".addresses").before(Object.assign(document.createElement("p"), { className: "verdict", textContent: verdict }));
      }
    }
    if (sections.length) sections[0].closest("section").hidden = found.size === 0;
    return found.size;
  };
  /** @type {[number, number, string][]} */
  const counts = [[narrow(sites), sites.length, "site"], [narrow(fabrics), fabrics.length, "fabric"]];
  output.value = counts.filter(([, all]) => active && all > 0)
    .map(([some, all, noun]) => `${some.toLocaleString("en")} of ${all.toLocaleString("en")} ${noun}${all === 1 ? "" : "s"}`).join(", ");
  document.body.classList.toggle("filtered", active);
  for (const button of buttons) button.setAttribute("aria-pressed", String(button.dataset.state === state));
}

/** Shows the site that the page's address names. A search that hides it gives way. */
function openTarget() {
  const site = sites.find(({ id }) => location.hash === `#${id}` || location.hash === `#${encodeURIComponent(id)}`);
  if (!site) return;
  if (site.hidden) {
    input.value = state = "";
    filter();
  }
  site.open = true;
  site.scrollIntoView();
  site.querySelector("summary").focus({ preventScroll: true });
}

input.addEventListener("input", filter);
for (const button of buttons) {
  button.addEventListener("click", () => {
    state = state === button.dataset.state ? "" : button.dataset.state;
    filter();
  });
}
addEventListener("keydown", event => {
  if (event.key === "/" && event.target !== input) {
    event.preventDefault();
    input.focus();
  }
});
addEventListener("hashchange", openTarget);
// A link to the site that the address names already changes no hash.
addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")?.getAttribute("href") === location.hash) openTarget();
});
document.querySelector("search").hidden = false;
openTarget();
