// Where two frames differ, over any background.

/** @import { Flipbook, Layer } from "../player/flipbook.js" */

/** A difference of this many levels, or more, is yellow. One level is blue. */
const HOTTEST = 64;

/**
 * @typedef {object} Shown
 * @property {Flipbook} book
 * @property {Layer} layer
 */

/**
 * A picture that is black where they agree. The older is stretched to the newer's size.
 * @param {Shown} before
 * @param {Shown} after
 */
export function difference(before, after) {
  const { width, height } = after.book;
  const [across, down] = [before.book.width / width, before.book.height / height];
  const image = new ImageData(width, height);
  const { data } = image;
  let [most, count] = [0, 0];
  for (let y = 0, at = 0; y < height; y++) {
    const row = Math.floor((y + 0.5) * down) * before.book.width;
    for (let x = 0; x < width; x++, at += 4) {
      const from = 4 * (row + Math.floor((x + 0.5) * across));
      let levels = Math.round(255 * Math.abs(after.layer[at + 3] - before.layer[from + 3]));
      for (let c = 0; c < 3; c++) {
        const apart = after.book.curve.encode(after.layer[at + c]) - before.book.curve.encode(before.layer[from + c]);
        levels = Math.max(levels, Math.abs(apart));
      }
      data[at + 3] = 255;
      if (levels === 0) continue;
      most = Math.max(most, levels);
      count++;
      data[at] = data[at + 1] = (255 * levels) / HOTTEST;
      data[at + 2] = 255 - data[at];
    }
  }
  return { image, most, fraction: count / (width * height) };
}
