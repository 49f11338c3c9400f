// Which reel and step are shown, and the controls that change them.

// Tells the styles how much of the window's height the board cannot have.
function fitStage() {
  const height = (selector) => [...document.querySelectorAll(selector)].reduce((sum, it) => sum + it.offsetHeight, 0);
  const set = (name, pixels) => document.documentElement.style.setProperty(name, `${pixels}px`);
  set("--above", byId("player").offsetTop - height("details[open] > div"));
  set("--around", height("#stage") - height("#board .screen"));
  set("--stage", height("#stage"));
}

class Player {
  constructor({ reels, palette, ruleTotals }) {
    Object.assign(this, { reels, palette, ruleTotals, timer: null });
    this.address = new Address(reels.length > 1);
    this.chart = new DistanceChart(byId("chart"), (index) => this.seek(index));
    this.listen();
  }

  get last() {
    return this.reel.moments.length - 1;
  }

  open(number) {
    const reel = this.reels[number];
    if (!reel) return;
    this.pause();
    Object.assign(this, { number, reel, index: 0 });
    this.board = new Board(byId("board"), reel.grid, this.palette);
    this.board.apply(reel.moments[0].patch);
    this.key = new Key(reel, this.board);

    const seek = (index) => this.seek(index);
    for (const id of ["controls", "actions-card", "keys"]) byId(id).hidden = this.last === 0;
    byId("step-card").hidden = this.last === 0 && !reel.moments[0].remarks;
    byId("rules-card").hidden = this.last === 0 || reel.rules.length === 0;
    byId("chart-card").hidden = byId("mistake-keys").hidden = reel.distances.length === 0;
    byId("remarks").hidden = !reel.moments.some(({ remarks }) => remarks);
    byId("caption").hidden = !reel.caption;
    byId("caption").textContent = reel.caption;
    const settled = reel.distances.every(([lower, upper]) => lower === upper);
    byId("mistake-count").textContent = counted(reel.mistakes.length, settled ? "mistake" : "proven mistake");
    byId("scrubber").max = this.last;
    listActions(reel, seek);
    listIcons(reel);
    listCostliest(reel, seek);
    listRules(reel, this.ruleTotals);
    markCurrent(byId("tabs"), byId("tabs").children[number]);
    this.redraw();
  }

  redraw() {
    if (this.reel.distances.length) this.chart.draw(this.reel);
    this.show(this.index);
    fitStage();
  }

  show(wanted) {
    const { moments, distances } = this.reel;
    const index = Math.min(Math.max(wanted, 0), this.last);
    while (this.index < index) this.board.apply(moments[++this.index].patch);
    while (this.index > index) this.board.apply(moments[this.index--].patch);
    this.board.paint(moments[index]);

    byId("scrubber").value = index;
    byId("scrubber").style.setProperty("--played", `${(100 * index) / (this.last || 1)}%`);
    byId("counter").textContent = `${grouped(index)} / ${grouped(this.last)}`;
    for (const id of ["first", "back"]) setEnabled(id, index > 0);
    for (const id of ["last", "forward"]) setEnabled(id, index < this.last);
    setEnabled("previous-mistake", this.mistakeBefore() !== index);
    setEnabled("next-mistake", this.mistakeAfter() !== index);
    this.key.show(index);
    this.address.write(this.number, index);
    showStep(this.reel, index);
    if (distances.length) this.chart.point(index);
  }

  mistakeBefore() {
    return this.reel.mistakes.findLast(({ last }) => last < this.index)?.last ?? this.index;
  }

  mistakeAfter() {
    return this.reel.mistakes.find(({ last }) => last > this.index)?.last ?? this.index;
  }

  seek(index) {
    this.pause();
    this.show(index);
  }

  play() {
    this.show(this.index === this.last ? 0 : this.index + 1);
    this.setTimer(this.index < this.last ? setTimeout(() => this.play(), 1000 / byId("speed").value) : null);
  }

  pause() {
    clearTimeout(this.timer);
    this.setTimer(null);
  }

  setTimer(timer) {
    this.timer = timer;
    byId("play").classList.toggle("playing", timer !== null);
    byId("play").setAttribute("aria-label", timer === null ? "Play" : "Pause");
  }

  listen() {
    // Each is [the button's id, the key, what they do].
    const commands = [
      ["play", " ", () => (this.timer === null ? this.play() : this.pause())],
      ["back", "ArrowLeft", () => this.seek(this.index - 1)],
      ["forward", "ArrowRight", () => this.seek(this.index + 1)],
      ["first", "Home", () => this.seek(0)],
      ["last", "End", () => this.seek(this.last)],
      ["next-mistake", "m", () => this.seek(this.mistakeAfter())],
      ["previous-mistake", "M", () => this.seek(this.mistakeBefore())],
      [null, "[", () => this.open(this.number - 1)],
      [null, "]", () => this.open(this.number + 1)],
    ];
    for (const [id, , run] of commands) byId(id)?.addEventListener("click", run);
    byId("scrubber").addEventListener("input", (event) => this.seek(Number(event.target.value)));

    byId("copy").addEventListener("click", copyWords);

    addEventListener("keydown", (event) => {
      const command = commands.find(([, key]) => key === event.key);
      const shortcut = (event.altKey || event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
      const taken = event.target.matches(event.key === " " ? "button, summary, select, textarea" : "select, textarea");
      if (!command || shortcut || taken || (this.last === 0 && this.reels.length === 1)) return;
      // Otherwise the page would scroll, or the scrubber would move as well.
      event.preventDefault();
      command[2]();
    });
    addEventListener("resize", () => this.redraw());
  }
}
