// Where in a clip playback stands.

/** How long a one-shot rests on its last frame before it plays again. */
const REST_SECONDS = 0.5;

export class Playhead {
  clip = { frames: 1, fps: 1, loop: true };
  playing = true;
  /** Whether it may stand between frames. */
  smooth = false;
  /** In frames. It runs past the end while a one-shot rests. */
  #time = 0;
  /** @type {number | undefined} */
  #lastTick;

  get position() {
    const time = Math.min(this.#time, this.end);
    return this.smooth ? time : Math.floor(time);
  }

  /** The last position. */
  get end() {
    const { frames, loop } = this.clip;
    return loop && this.smooth ? frames - 0.001 : frames - 1;
  }

  toggle() {
    this.playing = !this.playing;
  }

  /** @param {number} position */
  seek(position) {
    this.playing = false;
    this.#time = position;
  }

  /** @param {number} by */
  step(by) {
    const { frames } = this.clip;
    const from = by < 0 ? Math.ceil(this.position) : Math.floor(this.position);
    this.seek((from + by + frames) % frames);
  }

  /**
   * @param {number} now In milliseconds.
   * @param {number} rate 1 is the clip's own.
   */
  advance(now, rate) {
    const { frames, fps, loop } = this.clip;
    if (this.playing) {
      const passed = ((now - (this.#lastTick ?? now)) / 1000) * fps * rate;
      this.#time = (this.#time + passed) % (loop ? frames : frames + REST_SECONDS * fps * rate);
    }
    this.#lastTick = now;
  }
}
