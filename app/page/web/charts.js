// The chart of a graded level, and that of a proof by search.

// The smallest of 1, 2, 5, 10, ... that covers `range` in at most `count` steps.
function roundStep(range, count) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(range / count)));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step * count >= range);
}

// Clears the element and draws axes to its present size. Returns the scales.
function drawAxes(element, [firstX, lastX], mostY, [titleX, titleY]) {
  const { width, height } = element.getBoundingClientRect();
  const [left, right, top, bottom] = [50, width - 12, 8, height - 35];
  const stepY = roundStep(mostY, 5);
  const topY = Math.ceil(mostY / stepY) * stepY;
  const x = (value) => left + ((value - firstX) / (lastX - firstX)) * (right - left);
  const y = (value) => bottom - (value / topY) * (bottom - top);
  const short = new Intl.NumberFormat("en-US", { notation: "compact" });

  const title = { class: "axis-title", "text-anchor": "middle" };
  element.replaceChildren(
    svg("text", { ...title, x: (left + right) / 2, y: height - 3 }, titleX),
    svg("text", { ...title, transform: `translate(10 ${(top + bottom) / 2}) rotate(-90)` }, titleY),
  );
  for (let value = 0; value <= topY; value += stepY) {
    element.append(
      svg("line", { class: "grid", x1: left, x2: right, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 7, y: y(value) + 4, "text-anchor": "end" }, short.format(value)),
    );
  }
  const stepX = roundStep(lastX, Math.max(2, Math.floor(width / 55)));
  for (let value = 0; value <= lastX; value += stepX) {
    element.append(svg("text", { x: x(value), y: bottom + 16, "text-anchor": "middle" }, grouped(value)));
  }
  return { x, y, topY, valueAt: (pixel) => firstX + ((pixel - left) / (right - left)) * (lastX - firstX) };
}

// The stretches of neighbouring indices whose items pass the test.
function runsOf(items, test) {
  const runs = [];
  items.forEach((item, index) => {
    if (!test(item)) return;
    if (runs.at(-1)?.at(-1) !== index - 1) runs.push([]);
    runs.at(-1).push(index);
  });
  return runs;
}

// How many pixels from a mistake's dot still choose it.
const SNAP = { mouse: 10, finger: 22 };

// A reel's distances are [lower, upper] bounds, where null means "no win".
class DistanceChart {
  constructor(element, seek) {
    this.element = element;
    // Not on the way down: a finger may only be starting to scroll.
    element.addEventListener("pointerup", (event) => event.button === 0 && seek(this.actionAt(event)));
    element.addEventListener("pointermove", (event) => {
      if (event.buttons !== 1) return;
      element.setPointerCapture(event.pointerId);
      seek(this.actionAt(event));
    });
  }

  actionAt({ clientX, clientY, pointerType }) {
    const { left, top } = this.element.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top];
    let best = { gap: SNAP[pointerType] ?? SNAP.finger, index: Math.round(this.axes.valueAt(x)) };
    for (const { cx, cy, index } of this.dots) {
      const gap = Math.hypot(cx - x, cy - y);
      if (gap < best.gap) best = { gap, index };
    }
    return best.index;
  }

  draw({ distances, mistakes }) {
    const last = Math.max(distances.length - 1, 1);
    this.axes = drawAxes(this.element, [0, last], largest(distances.flat()), [
      "actions played",
      "actions still needed",
    ]);
    const { x, y, topY } = this.axes;
    const point = (index, value) => `${x(Math.min(Math.max(index, 0), last))},${y(value ?? topY)}`;
    // An area reaches half an action past each end, so that a single action's is seen.
    const edge = (run, height) => [
      point(run[0] - 0.5, height(run[0])),
      ...run.map((index) => point(index, height(index))),
      point(run.at(-1) + 0.5, height(run.at(-1))),
    ];
    const area = (name, low, high) => (run) =>
      svg("polygon", { class: name, points: [...edge(run, high), ...edge(run, low).reverse()].join(" ") });
    const lower = (index) => distances[index][0];
    const upper = (index) => distances[index][1];

    const lost = runsOf(distances, ([least]) => least === null).map(
      area(
        "lost",
        () => 0,
        () => null,
      ),
    );
    const open = runsOf(distances, ([least, most]) => least !== most).map(area("open", lower, upper));
    const known = runsOf(distances, ([, most]) => most !== null).map((run) =>
      svg("path", { class: "known", d: `M${run.map((index) => point(index, upper(index))).join("L")}h0` }),
    );
    const ideal = [];
    if (upper(0) !== null) {
      const end = Math.min(upper(0), last);
      ideal.push(svg("line", { class: "ideal", x1: x(0), y1: y(upper(0)), x2: x(end), y2: y(upper(0) - end) }));
    }
    this.dots = mistakes.map(({ last: index }) => ({
      index,
      cx: x(index),
      cy: y(upper(index) ?? lower(index) ?? upper(index - 1) ?? lower(index - 1) ?? topY),
    }));
    const dots = mistakes.map((mistake, number) => {
      const { cx, cy } = this.dots[number];
      const r = mistake.cost === null ? 6 : Math.min(2.5 + Math.sqrt(mistake.cost) * 0.6, 6);
      const kind = mistake.first < mistake.last ? "mistake somewhere" : "mistake";
      return svg("circle", { class: kind, cx, cy, r }, svg("title", {}, `${whichAction(mistake)} ${mistake.verdict}`));
    });
    const ranges = mistakes.flatMap(({ first, last: index }, number) =>
      first < index
        ? [svg("path", { class: "range", d: `M${x(first)},${this.dots[number].cy}m0,-5v10m0,-5H${x(index)}` })]
        : [],
    );
    this.cursor = svg("line", { class: "cursor", y1: y(0), y2: y(topY) });
    this.element.append(...lost, ...open, ...ideal, ...known, this.cursor, ...ranges, ...dots);

    showLegend(byId("chart-legend"), [
      ["known", open.length ? "best known win" : "shortest win", known.length],
      ["open", "not settled", open.length],
      ["ideal", open.length ? "best known play" : "perfect play", ideal.length],
      ["mistake", "mistake", dots.length > ranges.length],
      ["somewhere", "the win was lost somewhere here", ranges.length],
      ["lost", "cannot be won", lost.length],
    ]);
  }

  point(index) {
    for (const end of ["x1", "x2"]) this.cursor.setAttribute(end, this.axes.x(index));
  }
}

function drawLayers(element, layers) {
  const { x, y } = drawAxes(element, [-0.5, layers.length - 0.5], largest(layers), [
    "depth: actions from the start",
    "new states",
  ]);
  const width = Math.min((x(1) - x(0)) * 0.8, 40);
  layers.forEach((states, depth) => {
    const height = states && Math.max(y(0) - y(states), 1);
    const bar = { class: "bar", x: x(depth) - width / 2, y: y(0) - height, width, height };
    element.append(svg("rect", bar, svg("title", {}, `Depth ${depth}: ${counted(states, "state")}`)));
  });
}
