// Elements are only ever built from these, so text from a level or a recording stays text.

const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// The library's sentences put `backticks` around code.
const prose = (text) => text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? html("code", {}, part) : part));

const grouped = (number) => number.toLocaleString("en-US");
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
const largest = (numbers) => numbers.reduce((most, number) => Math.max(most, number), 1);

function table([heads, ...rows]) {
  const row = (tag, cells) =>
    html("tr", {}, ...cells.map((cell) => html(tag, {}, ...(typeof cell === "string" ? prose(cell) : cell))));
  return html(
    "table",
    {},
    html("thead", {}, row("th", heads)),
    html("tbody", {}, ...rows.map((cells) => row("td", cells))),
  );
}

// A button that is really disabled would drop the keyboard's focus.
const setEnabled = (id, enabled) => byId(id).setAttribute("aria-disabled", !enabled);

function showBadge(element, { text, tone }) {
  element.className = `badge ${tone}`;
  element.textContent = text;
}

// `entries` are [class, label, whether it applies].
function showLegend(element, entries) {
  const shown = entries.filter(([, , applies]) => applies);
  element.replaceChildren(...shown.map(([name, label]) => html("li", { class: name }, label)));
}

// Moves the mark of the current one among an element's children, and scrolls only that element.
function markCurrent(parent, child) {
  parent.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!child) return;
  child.setAttribute("aria-current", "true");
  parent.scrollTo(
    child.offsetLeft - (parent.clientWidth - child.offsetWidth) / 2,
    child.offsetTop - (parent.clientHeight - child.offsetHeight) / 2,
  );
}
