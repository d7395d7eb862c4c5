// A Godot project that imports what was baked and takes pictures of it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

/** The driver for each of Godot's renderers. */
export const DRIVERS = { gl_compatibility: "opengl3", forward_plus: "vulkan" };

export class Game {
  /** It takes the project's `out/` as its `fx/`. @param {import("./support.js").Project} project */
  constructor(project) {
    this.project = project;
    fs.cpSync(path.join(import.meta.dirname, "../godot"), project.path("game"), { recursive: true });
    fs.renameSync(project.path("out"), project.path("game/fx"));
    this.#run("--headless", "--import");
  }

  /**
   * Draws each job as tests/godot/shoot.gd says.
   * @param {keyof typeof DRIVERS} method
   * @param {{ fps: number, jobs: object[] } & Record<string, unknown>} stage
   */
  shoot(method, stage) {
    const { project } = this;
    project.write("game/jobs.json", JSON.stringify(stage));
    const renderer = ["--rendering-method", method, "--rendering-driver", DRIVERS[method]];
    this.#run(...renderer, "--fixed-fps", `${4 * stage.fps}`, "--resolution", "64x64", "--script", "res://shoot.gd");
    const shots = stage.jobs.map((_, number) => project.read(`game/${number}.png`));
    return { shots, played: JSON.parse(`${project.read("game/played.json")}`) };
  }

  /** Fails if Godot complains about any of our files. @param {string[]} args */
  #run(...args) {
    const common = ["--path", this.project.path("game"), "--audio-driver", "Dummy"];
    const run = spawnSync(process.env.GODOT ?? "godot", [...common, ...args], { encoding: "utf8" });
    assert.equal(run.status, 0, run.error ?? run.stderr);
    assert.doesNotMatch(run.stderr, /res:\/\/|SHADER ERROR/);
  }
}
