"use strict";

/**
 * @typedef {{text: string, v6: boolean, first: bigint, last: bigint}} AddressRange
 * @typedef {{element: HTMLTableRowElement, covers: ?AddressRange, exact: ?AddressRange, vlans: number[]}} Row
 * @typedef {{marks: Element[], verdict?: string}} Match
 * @typedef {(section: Element) => ?Match} Finder It gives null if the section lacks what is searched for.
 * @typedef {Map<HTMLDetailsElement, Match[]>} Found
 */

const input = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const output = /** @type {HTMLOutputElement} */ (document.getElementById("found"));
const notes = /** @type {HTMLElement} */ (document.getElementById("notes"));
const buttons = /** @type {HTMLButtonElement[]} */ ([...document.querySelectorAll(".tallies button")]);
const sites = /** @type {HTMLDetailsElement[]} */ ([...document.querySelectorAll("#sites > details")]);
const fabrics = /** @type {HTMLDetailsElement[]} */ ([...document.querySelectorAll("#fabrics details")]);
const sections = [...sites, ...fabrics];
const startsOpen = new Set(sections.filter(section => section.open));
const mostOpen = 12;

/** The state whose count is pressed, or "". */
let state = "";

// Addresses

/**
 * @param {string} text
 * @returns {?AddressRange} the first and last address of an address or a prefix, or null for other text
 */
function rangeOf(text) {
  const match = /^([\d.]+|[\da-f]*:[\da-f:]+)(?:\/(\d{1,3}))?$/.exec(text);
  if (!match) return null;
  const v6 = match[1].includes(":");
  const value = v6 ? ipv6Value(match[1]) : valueOf(match[1].split("."), 4, 10, 8);
  const size = v6 ? 128 : 32;
  const length = Number(match[2] ?? size);
  if (value === null || length > size) return null;
  const hosts = (1n << BigInt(size - length)) - 1n;
  // An address with its subnet's length, as packages and logs show it, means the one address.
  if ((value & hosts) !== 0n) return { text: match[1], v6, first: value, last: value };
  return { text, v6, first: value, last: value | hosts };
}

/** @type {(text: string) => ?bigint} */
function ipv6Value(text) {
  const [head, tail, extra] = text.split("::").map(half => (half ? half.split(":") : []));
  if (extra) return null;
  const zeros = tail ? Array(Math.max(1, 8 - head.length - tail.length)).fill("0") : [];
  return valueOf([...head, ...zeros, ...(tail ?? [])], 8, 16, 16);
}

/** @type {(parts: string[], count: number, radix: number, bits: number) => ?bigint} */
function valueOf(parts, count, radix, bits) {
  const numbers = parts.map(part => parseInt(part, radix));
  if (numbers.length !== count || !numbers.every(n => n < 2 ** bits)) return null;
  return numbers.reduce((sum, n) => (sum << BigInt(bits)) + BigInt(n), 0n);
}

/**
 * Picks the addresses and prefixes out of any text, such as a line of an alarm.
 * @param {string} text
 * @returns {AddressRange[]}
 */
function addressesIn(text) {
  const ipv4 = /(?<![\d.])(?:\d+\.){3}\d+(?:\/\d+)?/g;
  const ipv6 = /(?<!\w)[\da-f]{0,4}:[\da-f:]*[\da-f](?:::)?(?:\/\d+)?(?![\w:]|\.\d)/g;
  const candidates = new Set([...(text.match(ipv4) ?? []), ...(text.replace(/(?<!:): /g, " ").match(ipv6) ?? [])]);
  return [...candidates].map(rangeOf).filter(range => range !== null);
}

/** @type {(a: ?AddressRange, b: AddressRange) => boolean} */
function overlap(a, b) {
  return a !== null && a.v6 === b.v6 && a.first <= b.last && b.first <= a.last;
}

// Reading the page

/**
 * @template T
 * @param {(element: Element) => T} read
 * @returns {(element: Element) => T}
 */
function memoized(read) {
  const known = new WeakMap();
  return element => {
    if (!known.has(element)) known.set(element, read(element));
    return known.get(element);
  };
}

/** A site is not found by its peers' names, or by the headings that all sites have. */
const textOf = memoized(element => {
  const isLeftOut = node => node instanceof Element && node.matches(".peers, .verdict, thead");
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ALL, node =>
    isLeftOut(node) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT);
  let text = "";
  while (walker.nextNode()) text += walker.currentNode.nodeValue ?? "";
  return text.toLowerCase();
});

/** @type {(section: Element) => Row[]} */
const rowsOf = memoized(section => [...section.querySelectorAll("tr[data-covers]")].map(element => ({
  element,
  covers: rangeOf(element.dataset.covers),
  exact: rangeOf(element.dataset.exact),
  vlans: element.cells[1].textContent.split("-").map(Number),
})));

/** @type {(section: Element) => string} */
function nameOf(section) {
  return section.querySelector("summary b").textContent.toLowerCase();
}

/** Returns the site that the page's address names, if any. */
function linkedSite() {
  return sites.find(({ id }) => location.hash === `#${id}` || location.hash === `#${encodeURIComponent(id)}`);
}

// Finding

/** @type {(vlan: number) => Finder} */
function vlanFinder(vlan) {
  return section => {
    const rows = rowsOf(section).filter(row => row.vlans[0] <= vlan && vlan <= row.vlans.at(-1));
    return rows.length ? { marks: rows.map(row => row.element) } : null;
  };
}

/** @type {(word: string) => Finder} */
function wordFinder(word) {
  return section => {
    if (!textOf(section).includes(word)) return null;
    const parts = [...section.querySelectorAll("tbody tr, .tree p, .values code, .blueprint")];
    return { marks: parts.filter(part => textOf(part).includes(word)) };
  };
}

/**
 * Finds any of some addresses, in the plans or else in the packages' values.
 * @type {(ranges: AddressRange[]) => Finder}
 */
function addressFinder(ranges) {
  return section => {
    const matches = ranges.map(range => findInRows(section, range) ?? findInValues(section, range)).filter(match => match !== null);
    if (matches.length === 0) return null;
    return { marks: matches.flatMap(match => match.marks), verdict: matches.find(match => match.verdict)?.verdict };
  };
}

/**
 * Marks the rows that hold something of a range. Where none does, only its block is marked, since it has no holder.
 * @type {(section: Element, range: AddressRange) => ?Match}
 */
function findInRows(section, range) {
  const rows = rowsOf(section).filter(row => overlap(row.covers, range));
  if (rows.length === 0) return null;
  const held = rows.filter(row => overlap(row.exact, range));
  if (held.length) return { marks: held.map(row => row.element) };
  const blocks = rows.map(row => row.element.cells[2]);
  if (range.first !== range.last) return { marks: blocks };
  if (blocks[0].closest(".pools")) return { marks: blocks, verdict: "In this block, and in none of its pools" };
  const gateways = rows.map(row => row.element.cells[3]).filter(cell => overlap(rangeOf(cell.textContent), range));
  if (gateways.length) return { marks: gateways, verdict: "The gateway of this subnet" };
  return { marks: blocks, verdict: "In this subnet, and unassigned" };
}

/** @type {(section: Element, range: AddressRange) => ?Match} */
function findInValues(section, range) {
  const marks = [...section.querySelectorAll(".values code")].filter(value => textOf(value).endsWith(`=${range.text}`));
  return marks.length ? { marks } : null;
}

/**
 * @param {string} typed a word, which may have been copied from a log with quotes, brackets or a port around it
 * @returns {Finder}
 */
function finderFor(typed) {
  const word = typed.replace(/^["'`“‘(<{]+|["'`”’)>},;.]+$/g, "") || typed;
  const vlan = Number(/^vlan\W*(\d+)$/.exec(word)?.[1]);
  if (vlan) return vlanFinder(vlan);
  const ranges = addressesIn(word);
  return ranges.length ? addressFinder(ranges) : wordFinder(word);
}

/**
 * Returns the sections in which every finder finds something.
 * @type {(finders: Finder[]) => Found}
 */
function findAll(finders) {
  const found = new Map();
  for (const section of sections) {
    const matches = finders.map(find => find(section));
    const isInState = state === "" || section.querySelector(`[data-state="${state}"]`);
    if (isInState && !matches.includes(null)) found.set(section, matches);
  }
  return found;
}

/**
 * Searches for all the words. If no section has them all, they may be a line of an alarm, and only its addresses count.
 * @type {(words: string[]) => Found}
 */
function search(words) {
  const found = findAll(words.map(finderFor));
  const ranges = addressesIn(words.join(" "));
  return found.size === 0 && ranges.length ? findAll([addressFinder(ranges)]) : found;
}

/**
 * Says where an address lies that no site has.
 * @type {(range: AddressRange) => string}
 */
function describeFree(range) {
  const places = [...document.querySelectorAll("tr[data-network]")].flatMap(row =>
    row.cells[1].textContent.split(", ")
      .filter(prefix => overlap(rangeOf(prefix), range))
      .map(prefix => `network ${row.dataset.network} (${prefix})`));
  if (places.length === 0) return `${range.text} is in none of these sites and networks.`;
  return `${range.text} is free: it is in ${places.join(" and ")}, and no site here has a subnet or a pool there.`;
}

// Showing

/** @type {(className: string, text: string) => HTMLElement} */
function paragraph(className, text) {
  return Object.assign(document.createElement("p"), { className, textContent: text });
}

/** @type {(found: Found) => void} */
function mark(found) {
  for (const element of document.querySelectorAll(".hit")) element.classList.remove("hit");
  for (const element of document.querySelectorAll(".verdict")) element.remove();
  for (const { marks, verdict } of [...found.values()].flat()) {
    for (const element of marks) element.classList.add("hit");
    if (verdict) marks[0].closest("details").querySelector("table").before(paragraph("verdict", verdict));
  }
}

/**
 * Shows those of one list's sections that were found, with the one that is named exactly at the top.
 * @type {(list: HTMLDetailsElement[], found: Found, words: string[]) => void}
 */
function narrow(list, found, words) {
  if (list.length === 0) return;
  const shown = list.filter(section => found.has(section));
  const named = shown.find(section => words.includes(nameOf(section)));
  const isFiltered = words.length > 0 || state !== "";
  for (const section of list) {
    section.hidden = !found.has(section);
    section.open = isFiltered ? section === named || shown.length <= mostOpen : startsOpen.has(section);
  }
  const panel = list[0].parentElement;
  const first = named ?? list[0];
  if (panel.firstElementChild !== first) panel.append(first, ...list.filter(section => section !== first));
  panel.closest("section").hidden = shown.length === 0;
}

/** @type {(list: HTMLDetailsElement[], found: Found, noun: string) => string} */
function count(list, found, noun) {
  const some = list.filter(section => found.has(section)).length;
  const plural = list.length === 1 ? "" : "s";
  return list.length ? `${some.toLocaleString("en")} of ${list.length.toLocaleString("en")} ${noun}${plural}` : "";
}

/** Scrolls no further than to the first mark. A phone's keyboard covers the part below the visual viewport. */
function reveal() {
  scrollTo(0, 0);
  const first = document.querySelector("details[open]:not([hidden]) .hit");
  const margin = 24;
  if (first) scrollBy(0, Math.max(0, first.getBoundingClientRect().bottom + margin - visualViewport.height));
}

/** @returns {string[]} */
function typedWords() {
  return input.value.toLowerCase().match(/vlan\W*\d+(?!\S)|\S+/g) ?? [];
}

/** Brings the page in line with the search and the pressed count. */
function update() {
  const words = typedWords();
  const found = search(words);
  const isFiltered = words.length > 0 || state !== "";
  mark(found);
  narrow(sites, found, words);
  narrow(fabrics, found, words);
  const free = addressesIn(words.join(" ")).filter(range => !sites.some(addressFinder([range])));
  notes.replaceChildren(...free.map(range => paragraph("verdict", describeFree(range))));
  output.value = isFiltered ? [count(sites, found, "site"), count(fabrics, found, "fabric")].filter(Boolean).join(", ") : "";
  document.body.classList.toggle("filtered", isFiltered);
  for (const button of buttons) button.setAttribute("aria-pressed", String(button.dataset.state === state));
  if (isFiltered) {
    reveal();
  } else {
    showLinkedSite();
  }
}

function clear() {
  input.value = "";
  state = "";
  update();
}

function showLinkedSite() {
  const site = linkedSite();
  if (!site) return;
  site.open = true;
  site.scrollIntoView();
}

/** Goes to the site that the page's address names. A search that hides it gives way. */
function followLink() {
  const site = linkedSite();
  // Otherwise a reload would scroll to where the site was while other sites were open or hidden.
  history.scrollRestoration = site ? "manual" : "auto";
  if (site?.hidden) clear();
  showLinkedSite();
  site?.querySelector("summary").focus({ preventScroll: true });
}

input.addEventListener("input", () => {
  // A pressed count gives way to a search that finds nothing in that state.
  if (state !== "" && search(typedWords()).size === 0) state = "";
  update();
});
for (const button of buttons) {
  button.addEventListener("click", () => {
    state = state === button.dataset.state ? "" : button.dataset.state;
    update();
  });
}
addEventListener("keydown", event => {
  if (event.key === "/" && event.target !== input) {
    event.preventDefault();
    input.focus();
  } else if (event.key === "Escape" && document.body.classList.contains("filtered")) {
    clear();
  }
});
addEventListener("hashchange", followLink);
// A link to the site that the address names already changes no hash.
addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")?.getAttribute("href") === location.hash) followLink();
});
document.querySelector("search").hidden = false;
followLink();
