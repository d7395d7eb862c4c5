// What every browser test needs: Chromium, the binary, and a folder to bake in.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { chromium } from "playwright-core";

const root = path.resolve(import.meta.dirname, "../..");

/** The binary under test: `$FLIPBAKE`, else the debug build. */
export const binary = path.resolve(process.env.FLIPBAKE ?? `${root}/target/debug/flipbake`);

/** Starts `$CHROMIUM`, else the `chromium` on the PATH, with WebGL in software. */
export function launch() {
  const onPath = (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.join(folder, "chromium"))
    .find((file) => fs.existsSync(file));
  const executablePath = process.env.CHROMIUM ?? onPath;
  if (!executablePath) throw new Error("no chromium on the PATH; set CHROMIUM");
  return chromium.launch({ executablePath, args: ["--use-angle=swiftshader"] });
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "flipbake-"));
process.once("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));
// That is how the runner stops a file that is out of time. Playwright alone would leave it running.
process.once("SIGTERM", () => process.exit(1));

/** A temporary folder, removed when the process ends. Paths are relative to it. */
export class Project {
  folder = fs.mkdtempSync(path.join(scratch, "project-"));

  /** @param {string} file */
  path(file) {
    return path.join(this.folder, file);
  }

  /**
   * @param {string} file
   * @param {string | Uint8Array} contents
   */
  write(file, contents) {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), contents);
  }

  /** @param {string} file */
  read(file) {
    return fs.readFileSync(this.path(file));
  }

  /**
   * Runs the binary here and returns its standard output. Throws if it fails.
   * @param {string[]} args
   */
  run(...args) {
    return execFileSync(binary, args, { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
  }
}
