// Runs the arcsolve executable, and generates recordings with it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";

export const SOURCE_DIRECTORY = join(import.meta.dirname, "../../../..");

// Indexed by a recording's action id.
export const ACTION_NAMES = ["reset", "up", "down", "left", "right", "act", "ignored"];

export function getExamplePath(name) {
  return join(SOURCE_DIRECTORY, "examples", name);
}

// Asserts that arcsolve exits with exitCode, and returns its standard output.
export function runCommand(args, { exitCode = 0 } = {}) {
  const result = spawnSync(process.env.ARCSOLVE_COMMAND, args, {
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  assert.ifError(result.error);
  assert.equal(
    result.status,
    exitCode,
    `arcsolve ${args.join(" ")} exited with ${result.status ?? result.signal}, ` +
      `expected ${exitCode}: ${result.stderr}`,
  );
  return result.stdout;
}

export function runJsonCommand(args, options) {
  return JSON.parse(runCommand([...args, "--json"], options));
}

// Returns the events of a recording. Each of plays is [level, actions]; all but the last must win.
export function recordPlays(...plays) {
  return plays.flatMap(([level, actions], levelIndex) => {
    const replay = runJsonCommand(["replay", level, "--actions", actions.join(" "), "--frames"]);
    assert.equal(replay.frames.length, actions.length);
    return actions.map((action, actionIndex) => {
      const isWin = actionIndex === actions.length - 1 && replay.outcome === "won";
      return {
        game_id: level.slice(0, 4),
        action_input: { id: ACTION_NAMES.indexOf(action) },
        levels_completed: levelIndex + Number(isWin),
        // A winning action's frame would show the next level.
        ...(isWin ? {} : { frame: [replay.frames[actionIndex]] }),
      };
    });
  });
}

// Returns events that win m0r0-1 after 36 no-ops and a backward move at action 43,
// then start m0r0-2.
export function recordDetours() {
  const plan = runJsonCommand(["solve", "m0r0-1"]).actions;
  const opposites = { up: "down", down: "up", left: "right", right: "left" };
  const noOps = Array(36).fill("act");
  const actions = [...noOps, ...plan.slice(0, 6), opposites[plan[5]], ...plan.slice(5)];
  return recordPlays(["m0r0-1", actions], ["m0r0-2", ["act", "act"]]);
}
