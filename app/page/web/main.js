// Fills the page from its data.

function showAnswer({ command, version, title, status, summary, facts, notes }) {
  document.title = `${title} · arcsolve ${command}`;
  for (const [id, text] of Object.entries({ command, version, title })) byId(id).textContent = text;
  byId("summary").append(...prose(summary));
  showBadge(byId("status"), status);
  for (const { label, value } of facts) {
    byId("facts").append(html("div", {}, html("dt", {}, label), html("dd", {}, value)));
  }
  for (const { text, tone } of notes) byId("notes").append(html("p", { class: `note ${tone}` }, ...prose(text)));
}

function showSection({ title, paragraphs, table: rows, folded }, besideBoard) {
  const body = html("div", { class: "explanation" }, ...paragraphs.map((text) => html("p", {}, ...prose(text))));
  if (rows.length) body.append(html("div", { class: "scrolls" }, table(rows)));
  if (besideBoard && !folded) {
    byId("sections").append(html("h2", {}, title), body);
    byId("sections").hidden = false;
  } else {
    byId("folded").append(html("details", folded ? {} : { open: "" }, html("summary", {}, title), body));
  }
}

function showTabs(reels, player) {
  reels.forEach(({ title, result, facts }, number) => {
    const outcome = html("span", { class: `result ${result.tone}` }, result.text);
    const rows = facts.map(({ label, value }) => html("span", {}, html("span", { class: "label" }, label), value));
    const tab = html("button", { class: "tab" }, html("span", {}, title, outcome), ...rows);
    tab.onclick = () => player.open(number);
    byId("tabs").append(tab);
  });
  byId("tabs").hidden = reels.length < 2 && !reels[0].facts.length;
  byId("level-keys").hidden = reels.length < 2;
}

function showMismatch({ mismatch, palette }) {
  byId("mismatch").hidden = false;
  for (const id of ["recorded", "expected"]) {
    const board = new Board(byId(id), mismatch.grid, palette);
    board.apply(mismatch[id]);
    board.paint(mismatch);
  }
}

function showLayers(layers) {
  byId("layers-total").textContent = `${grouped(layers.reduce((sum, states) => sum + states))} in all`;
  const draw = () => drawLayers(byId("layers"), layers);
  addEventListener("resize", draw);
  draw();
}

function followAddress(player) {
  const [number, action] = Address.read();
  player.open(number in player.reels ? number : 0);
  player.seek(action);
}

const data = JSON.parse(byId("data").textContent);
showAnswer(data);
for (const section of data.sections) showSection(section, data.reels.length > 0);
byId("player").hidden = byId("keys").hidden = data.reels.length === 0;
byId("layers-card").hidden = data.layers.length === 0;
if (data.reels.length) {
  const player = new Player(data);
  byId("goal-text").textContent = data.reels[0].legend.goal;
  byId("goal").hidden = !data.reels[0].legend.goal;
  showTabs(data.reels, player);
  followAddress(player);
  addEventListener("hashchange", () => followAddress(player));
}
if (data.layers.length) showLayers(data.layers);
if (data.mismatch) showMismatch(data);
