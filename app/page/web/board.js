// The game's screen, with outlines and rulers. A grid says where the map's cells lie on it.

const SCREEN_SIDE = 64;

class Board {
  constructor(parent, grid, palette) {
    this.grid = grid;
    this.palette = palette;
    this.dense = Math.max(grid.rows, grid.cols) > 20;
    this.colours = new Uint8Array(SCREEN_SIDE * SCREEN_SIDE);

    // A small map would be lost on the whole screen.
    const map = { x: grid.x, y: grid.y, width: grid.cols * grid.scale, height: grid.rows * grid.scale };
    const small = Math.min(map.width, map.height) < SCREEN_SIDE * 0.75;
    this.view = small ? map : { x: 0, y: 0, width: SCREEN_SIDE, height: SCREEN_SIDE };
    const { x, y, width, height } = this.view;
    this.showsBar = height >= SCREEN_SIDE - 1;

    this.canvas = html("canvas", { width, height, role: "img", "aria-label": "The game's screen" });
    this.lasting = svg("g");
    this.passing = svg("g");
    this.found = svg("g");
    const overlay = svg("svg", { viewBox: `${x} ${y} ${width} ${height}` }, this.lasting, this.passing, this.found);
    const screen = html(
      "div",
      { class: this.dense ? "screen dense" : "screen" },
      this.canvas,
      overlay,
      ...this.rulers(),
    );
    parent.className = "board";
    parent.style.setProperty("--aspect", width / height);
    parent.style.setProperty("--cols", grid.cols);
    parent.replaceChildren(screen);
  }

  rulers() {
    const { grid, view } = this;
    const every = this.dense ? 5 : 1;
    const labels = (kind, count, side, offset, length) =>
      Array.from({ length: Math.ceil(count / every) }, (_, index) => {
        const place = (offset + (index * every + 0.5) * grid.scale) / length;
        return html("span", { class: `ruler ${kind}`, style: `${side}: ${100 * place}%` }, index * every);
      });
    return [
      ...labels("col", grid.cols, "left", grid.x - view.x, view.width),
      ...labels("row", grid.rows, "top", grid.y - view.y, view.height),
    ];
  }

  // A number skips pixels, and each letter is XORed into one. A second use undoes a patch.
  apply(patch) {
    let pixel = 0;
    for (const [, skip, letters] of patch.matchAll(/(\d*)([a-p]+)/g)) {
      pixel += Number(skip);
      for (const letter of letters) this.colours[pixel++] ^= letter.charCodeAt(0) - 97;
    }
  }

  paint({ changed = [], click }) {
    const image = new ImageData(SCREEN_SIDE, SCREEN_SIDE);
    const bytes = new DataView(image.data.buffer);
    this.colours.forEach((colour, pixel) => bytes.setUint32(4 * pixel, this.palette[colour] * 256 + 255));
    this.canvas.getContext("2d").putImageData(image, -this.view.x, -this.view.y);

    this.passing.replaceChildren(...this.outlined(changed, "glow", "changed"));
    if (click) {
      const [cx, cy] = this.corner(click).map((edge) => edge + this.grid.scale / 2);
      const ring = { cx, cy, r: Math.max(this.grid.scale * 0.95, 2) };
      this.passing.append(svg("circle", { class: "halo", ...ring }), svg("circle", { class: "click", ...ring }));
    }
  }

  // An arrival is [row, column, glyph, actions]. The first for a cell gives it its number.
  highlight({ region, culprits }, arrivals) {
    const side = this.grid.scale;
    const earliest = [...new Map(arrivals.toReversed().map((one) => [`${one[0]},${one[1]}`, one])).values()];
    const tinted = [...region, ...earliest];
    const numbers = earliest
      .filter(([, , , actions]) => actions > 0 && !this.dense)
      .map((arrival) => {
        const [x, y] = this.corner(arrival).map((edge) => edge + side / 2);
        return svg("text", { x, y, "font-size": side * 0.45, "stroke-width": side * 0.1 }, arrival[3]);
      });
    this.lasting.replaceChildren(
      svg("path", {
        class: "region-fill",
        d: tinted.map((cell) => `M${this.corner(cell)}h${side}v${side}h${-side}z`).join(""),
      }),
      ...this.outlined(tinted, "halo", "region"),
      ...this.outlined(culprits, "halo", "culprit"),
      ...numbers,
    );
  }

  find(cells) {
    this.found.replaceChildren(...this.outlined(cells, "halo", "found"));
  }

  corner([row, col]) {
    return [this.grid.x + col * this.grid.scale, this.grid.y + row * this.grid.scale];
  }

  // Two strokes of different colours show on any ground.
  outlined(cells, under, over) {
    const d = this.outline(cells);
    return [svg("path", { class: under, d }), svg("path", { class: over, d })];
  }

  // A path along each side that has one of the cells on one hand only.
  outline(cells) {
    const inside = new Set(cells.map(([row, col]) => `${row},${col}`));
    const side = this.grid.scale;
    const edge = (beyond, from, line) => (inside.has(String(beyond)) ? "" : `M${this.corner(from)}${line}${side}`);
    return cells
      .map(
        ([row, col]) =>
          edge([row - 1, col], [row, col], "h") +
          edge([row + 1, col], [row + 1, col], "h") +
          edge([row, col - 1], [row, col], "v") +
          edge([row, col + 1], [row, col + 1], "v"),
      )
      .join("");
  }
}
