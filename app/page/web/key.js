// What the shapes on the board and the actions' icons stand for.

const ARROWS = ["up", "down", "left", "right"];
const RECORDING_WORDS = {
  reset: "restarts the level, and counts as an action",
  ignored: "the game ignores it, but it counts as an action",
};

const entry = (tag, pictures, name, meaning = "") =>
  html(tag, { class: "entry" }, ...pictures, html("span", {}, html("b", {}, name), " ", meaning));

function swatch({ colours, pattern }, palette) {
  const pixels = [...pattern].map((mark, index) => {
    const fill = `#${palette[colours[Number(mark === "#")]].toString(16).padStart(6, "0")}`;
    return svg("rect", { x: index % 4, y: Math.floor(index / 4), width: 1, height: 1, fill });
  });
  return svg("svg", { class: "swatch", viewBox: "0 0 4 4", "aria-hidden": true }, ...pixels);
}

// Pressing an entry outlines its cells, since different things can have the same colours.
class Key {
  constructor(reel, board) {
    Object.assign(this, { reel, board, chosen: null, index: 0 });
    const { legend, rows, ground, moments, reach, region, culprits } = reel;
    const glyphs = [...rows, ...ground].join("");
    const item = (tag, one) => entry(tag, [swatch(one, board.palette)], one.name, one.meaning);
    this.buttons = legend.entries
      .filter(({ glyph }) => glyphs.includes(glyph))
      .map((one) => Object.assign(item("button", one), { value: one.glyph, onclick: () => this.choose(one.glyph) }));
    const bar = legend.bar.name && board.showsBar ? [item("span", legend.bar)] : [];
    byId("key").replaceChildren(...[...this.buttons, ...bar].map((one) => html("li", {}, one)));
    showLegend(byId("legend"), [
      ["changed", "changed by this action", moments.length > 1],
      ["click", "click", moments.some(({ click }) => click)],
      ["culprit", "what the reason is about", culprits.length],
      ["region", "the cells in its reach", region.length],
      ["region", board.dense ? "in reach" : "in reach; a number is the fewest actions to get there", reach.length],
    ]);
    byId("key-hint").hidden = this.buttons.length === 0;
    byId("key-card").hidden = !byId("key-card").querySelector("li");
    this.choose(null);
  }

  choose(glyph) {
    this.chosen = glyph === this.chosen ? null : glyph;
    for (const button of this.buttons) button.setAttribute("aria-pressed", button.value === this.chosen);
    const own = this.reel.reach.filter(([, , mover]) => mover === this.chosen);
    this.board.highlight(this.reel, own.length ? own : this.reel.reach);
    this.show(this.index);
  }

  show(index) {
    this.index = index;
    this.board.find(this.chosen === null ? [] : this.cellsOf(this.chosen));
  }

  // Ground counts also where a thing hides it.
  cellsOf(wanted) {
    const { ground, rows, moments } = this.reel;
    const glyphs = rows.map((row) => [...row]);
    for (const [row, col, glyph] of moments.slice(1, this.index + 1).flatMap(({ changed }) => changed))
      glyphs[row][col] = glyph;
    return glyphs.flatMap((line, row) =>
      line.flatMap((glyph, col) => (wanted === glyph || wanted === ground[row][col] ? [[row, col]] : [])),
    );
  }
}

function listIcons({ moments, legend }) {
  const meanings = { ...RECORDING_WORDS, ...legend.actions };
  const kinds = new Set(moments.slice(1).map(({ action }) => (ARROWS.includes(action) ? "arrows" : kindOf(action))));
  byId("icons").replaceChildren(
    ...[...kinds].map((kind) => entry("li", (kind === "arrows" ? ARROWS : [kind]).map(icon), kind, meanings[kind])),
  );
}
