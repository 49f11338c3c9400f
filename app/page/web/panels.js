// The cards beside the board that follow the current step.

const ICONS = {
  up: "M8 13V3M4 7l4-4 4 4",
  down: "M8 3v10M4 9l4 4 4-4",
  left: "M13 8H3M7 4L3 8l4 4",
  right: "M3 8h10M9 4l4 4-4 4",
  act: "M8 3.5L12.5 8 8 12.5 3.5 8z",
  click: "M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11M8 7.3a.7.7 0 100 1.4.7.7 0 000-1.4",
  deselect: "M8 2.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11M4.5 11.5l7-7",
  reset: "M3 3v3.5h3.5M3.3 6.3A5 5 0 113.3 10",
  ignored: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  start: "M4 14V3h8l-2 3 2 3H4",
};

const COSTLIEST_SHOWN = 3;

const kindOf = (word) => word.split(":")[0];
const icon = (word) => svg("svg", { class: "icon", viewBox: "0 0 16 16" }, svg("path", { d: ICONS[kindOf(word)] }));
const hasBit = (bits, bit) => ((bits >> bit) & 1) === 1;
const whichAction = ({ first, last }) => (first < last ? `One of actions ${first} to ${last}` : `Action ${last}`);

function distanceText([lower, upper]) {
  if (lower === null) return "From here there is no win within the budget.";
  if (upper === 0) return "";
  if (lower === upper) return `From here the shortest win takes ${counted(upper, "action")}.`;
  if (upper === null) return `From here a win takes at least ${counted(lower, "action")}, if there is one.`;
  return `From here the shortest win takes ${lower} to ${upper} actions.`;
}

function showRemarks({ moments, distances }, index) {
  const { remarks = [], best, action } = moments[index];
  const parts = remarks.map(({ text, tone }) => html("span", { class: tone }, ...prose(text), " "));
  if (best && best !== action && remarks[0].tone !== "good") {
    const [lower, upper] = distances[index - 1];
    parts.splice(1, 0, lower === upper ? "Best: " : "Best known: ", html("b", { id: "best" }, best), ". ");
  }
  const distance = distances.length ? distanceText(distances[index]) : "";
  byId("remarks").replaceChildren(html("p", {}, ...parts), html("p", { id: "distance" }, distance));
}

function showBudget(budget, used) {
  const left = Math.max(budget - used, 0);
  byId("budget-text").textContent = budget ? `${grouped(left)} of ${counted(budget, "action")} left` : "No budget";
  byId("budget-bar").parentNode.hidden = !budget;
  byId("budget-bar").style.width = `${(100 * left) / (budget ?? 1)}%`;
}

function showStep(reel, index) {
  const { action, used, outcome, fired = 0 } = reel.moments[index];
  byId("step-key").replaceChildren(icon(action ?? "start"));
  byId("step-number").textContent = index ? `Action ${grouped(index)}` : reel.title;
  byId("step-action").textContent = action ?? reel.startWord;
  byId("outcome").hidden = !outcome;
  showBadge(byId("outcome"), { text: outcome, tone: outcome === "won" ? "good" : "bad" });
  showBudget(reel.budget, used);
  showRemarks(reel, index);
  showWords(reel, index);
  byId("rules")
    .querySelectorAll("tbody tr")
    .forEach((rule, bit) => rule.classList.toggle("fired", hasBit(fired, bit)));
  markCurrent(byId("actions"), byId("actions").children[index - 1]);
  markCurrent(byId("costliest"), byId("costliest").querySelector(`[data-action="${index}"]`));
}

// `totals` are over a whole recording, with its other levels and runs.
function listRules({ title, rules, legend, moments }, totals) {
  const times = (count) => (count ? grouped(count) : "never");
  const heads = ["", ...(totals.length ? [`Fired in ${title.toLowerCase()}`, "In the whole file"] : ["Times fired"])];
  const rows = rules.map((name, bit) => [
    [html("code", {}, name), " ", html("span", {}, legend.rules[name] ?? "")],
    times(moments.filter(({ fired }) => hasBit(fired, bit)).length),
    ...totals.slice(bit, bit + 1).map(times),
  ]);
  byId("rules").replaceChildren(table([heads, ...rows]));
}

function listCostliest({ mistakes, moments }, seek) {
  const rank = ({ cost }) => cost ?? Number.MAX_SAFE_INTEGER;
  const costliest = mistakes.toSorted((one, other) => rank(other) - rank(one)).slice(0, COSTLIEST_SHOWN);
  byId("costliest-part").hidden = costliest.length === 0;
  byId("costliest").replaceChildren(
    ...costliest.map((mistake) => {
      const word = mistake.first === mistake.last ? `, ${moments[mistake.last].action},` : "";
      const button = html(
        "button",
        { "data-action": mistake.last },
        `${whichAction(mistake)}${word} `,
        html("b", {}, mistake.verdict),
      );
      button.onclick = () => seek(mistake.last);
      return html("li", {}, button);
    }),
  );
}

function listActions({ title, moments, mistakes }, seek) {
  byId("actions-title").textContent = title;
  byId("actions-count").textContent = counted(moments.length - 1, "action");
  const list = byId("actions");
  list.replaceChildren();
  moments.slice(1).forEach(({ action }, index) => {
    const button = html("button", { title: `${index + 1}: ${action}`, tabindex: -1 }, icon(action));
    button.onclick = () => seek(index + 1);
    list.append(button);
  });
  for (const { first, last } of mistakes) {
    for (let number = first; number <= last; ++number)
      list.children[number - 1].className = first < last ? "somewhere" : "mistake";
  }
}

// `replay` has no reset, so it is given one attempt at a time.
function showWords({ attempts, moments }, index) {
  const attempt = attempts.find(({ last }) => index <= last) ?? attempts.at(-1);
  const words = attempt?.words ?? "";
  for (const id of ["words", "words-label", "copy"]) byId(id).hidden = !attempt;
  const whole = words.split(" ").length === moments.length - 1;
  const which = `Attempt ${attempts.indexOf(attempt) + 1} of ${attempts.length}`;
  byId("words-label").textContent = whole ? "As text" : `${which} as text, without resets and ignored actions`;
  if (byId("words").value === words) return;
  byId("words").value = words;
  byId("copy").textContent = "Copy";
}

async function copyWords() {
  try {
    await navigator.clipboard.writeText(byId("words").value);
    byId("copy").textContent = "Copied";
  } catch {
    byId("words").focus();
    byId("words").select();
    byId("copy").textContent = "Selected";
  }
}
