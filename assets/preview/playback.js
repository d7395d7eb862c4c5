// The bar that moves the playhead.

import { Playhead } from "../player/playhead.js";
import { element, input, whenChanged } from "./dom.js";

const scrub = input("scrub");
const speed = input("speed");

export class Playback extends Playhead {
  constructor() {
    super();
    element("play").onclick = () => this.toggle();
    element("back").onclick = () => this.step(-1);
    element("forward").onclick = () => this.step(1);
    scrub.oninput = () => this.seek(scrub.valueAsNumber);
    speed.ondblclick = () => (speed.value = "0");
  }

  get #rate() {
    return 2 ** speed.valueAsNumber;
  }

  /** @param {number} now In milliseconds. */
  tick(now) {
    this.advance(now, this.#rate);
    this.#showBar([this.position, this.end, this.playing, this.smooth, this.#rate]);
  }

  #showBar = whenChanged(() => {
    const { frames } = this.clip;
    Object.assign(scrub, { max: this.end, step: this.smooth ? "any" : 1, value: this.position });
    element("play").ariaPressed = String(this.playing);
    element("counter").textContent = `${this.position.toFixed(this.smooth ? 2 : 0)} / ${frames}`;
    element("rate").textContent = `${Number(this.#rate.toPrecision(2))}×`;
  });
}
