//! What meets the picture's edges, and whether it is meant to.

use super::bands::frame_row;
use super::pixel::content;
use crate::picture::Frame;

/// An edge texel at least this solid shows as a hard line.
const SOLID: f32 = 0.1;
/// In the order of [`Edges::solid`], so that each axis's two sides are neighbours.
const SIDES: [&str; 4] = ["left", "right", "top", "bottom"];

#[derive(Clone, Debug)]
pub struct Edges {
    /// The fraction of each side that is solid.
    solid: [f32; 4],
    /// Whether content lies evenly along the whole of each side.
    lined: [bool; 4],
    /// Along x and y: one shape leaves by one side and comes back in by the other.
    wraps: [bool; 2],
    /// Whether a scrap lies on each side, apart from a body in the middle.
    scraps: [bool; 4],
    /// Along x and y: a band of even width runs from side to side.
    crosses: [bool; 2],
    /// Whether there are many separate shapes, such as raindrops.
    scattered: bool,
    /// The mean content of the outer eighth at each side.
    margins: [f32; 4],
    /// The mean content of each corner, and of the whole picture.
    corners: [f32; 4],
    mean: f32,
}

fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = values.into_iter().fold((0.0, 0), |(sum, n), value| (sum + value, n + 1));
    sum / count.max(1) as f32
}

/// The content along each side: of its outermost pixels, and of those next to them.
#[derive(Default)]
pub struct Borders([[Vec<f32>; 2]; 4]);

impl Borders {
    /// `strip` holds the next rows of a picture of this height.
    pub fn add(&mut self, strip: &Frame, height: usize) {
        let top = self.0[0][0].len();
        for (side, lines) in self.0.iter_mut().enumerate() {
            for (depth, line) in lines.iter_mut().enumerate() {
                let inward = |count: usize| {
                    let depth = depth.min(count - 1);
                    if side.is_multiple_of(2) { depth } else { count - 1 - depth }
                };
                if side < 2 {
                    let x = inward(strip.width);
                    line.extend((0..strip.height).map(|y| content(strip.pixel(x, y))));
                } else if (top..top + strip.height).contains(&inward(height)) {
                    line.extend(frame_row(strip, inward(height) - top).map(content));
                }
            }
        }
    }
}

fn fraction(line: &[f32], least: f32) -> f32 {
    line.iter().filter(|&&amount| amount >= least).count() as f32 / line.len() as f32
}

impl Edges {
    /// `blocks` is a coarse grid of the frame's content, row by row.
    pub fn of(Borders(lines): &Borders, blocks: &[&[f32]]) -> Self {
        let sides = lines.each_ref().map(|[outermost, _]| &outermost[..]);
        let solid = [0, 1, 2, 3].map(|side| {
            let solid = fraction(sides[side], SOLID);
            // A shape that widens this fast inside the edge only touches it.
            let touches = solid > 0.0 && fraction(&lines[side][1], SOLID) >= 1.35 * solid;
            if touches { 0.0 } else { solid }
        });

        let (across, down) = (blocks[0].len(), blocks.len());
        let profiles: [Vec<f32>; 2] = [
            (0..across).map(|x| mean(blocks.iter().map(|row| row[x]))).collect(),
            blocks.iter().map(|row| mean(row.iter().copied())).collect(),
        ];
        let inwards: [Vec<f32>; 4] = [0, 1, 2, 3].map(|side| match side % 2 {
            0 => profiles[side / 2].clone(),
            _ => profiles[side / 2].iter().rev().copied().collect(),
        });
        let (wide, high) = (across.div_ceil(8), down.div_ceil(8));
        let corner = |[left, top]: [usize; 2]| {
            mean(blocks[top..][..high].iter().flat_map(|row| &row[left..][..wide]).copied())
        };
        let whole = mean(profiles[1].iter().copied());

        // Either pattern must touch both sides of its axis, and hardly the other two.
        let ends = [0, 1].map(|axis| {
            let touch = solid[2 * axis].min(solid[2 * axis + 1]);
            let alone = solid[2 - 2 * axis].max(solid[3 - 2 * axis]) <= touch / 2.0;
            (touch > 0.0 && alone).then(|| [sides[2 * axis], sides[2 * axis + 1]])
        });
        Self {
            solid,
            lined: sides.map(|side| {
                let peak = side.iter().copied().fold(SOLID / 2.0, f32::max);
                fraction(side, peak / 4.0) >= 0.9
            }),
            wraps: [0, 1].map(|axis| {
                ends[axis].is_some_and(|[a, b]| line_up(a, b) && has_one_gap(&profiles[axis]))
            }),
            scraps: [0, 1, 2, 3].map(|side| {
                solid[side] > 0.0 && starts_with_scrap(mean(sides[side].to_vec()), &inwards[side])
            }),
            scattered: solid != [0.0; 4] && shapes(blocks) >= 4,
            margins: inwards
                .each_ref()
                .map(|profile| mean(profile[..profile.len().div_ceil(8)].to_vec())),
            crosses: ends.map(|ends| {
                ends.is_some_and(|ends| ends.iter().all(|end| mean(end.to_vec()) >= 0.6 * whole))
            }),
            corners: [[0, 0], [across - wide, 0], [0, down - high], [across - wide, down - high]]
                .map(corner),
            mean: whole,
        }
    }
}

/// The number of separate shapes less their holes: Euler's formula, over the blocks with content.
fn shapes(blocks: &[&[f32]]) -> i32 {
    let full = |x: usize, y: usize| {
        blocks.get(y).and_then(|row| row.get(x)).is_some_and(|&it| it > SOLID / 4.0)
    };
    let places = (0..blocks.len()).flat_map(|y| (0..blocks[y].len()).map(move |x| (x, y)));
    let term = |(x, y)| {
        let (right, below) = (full(x + 1, y), full(x, y + 1));
        1 - i32::from(right) - i32::from(below) + i32::from(right && below && full(x + 1, y + 1))
    };
    places.filter(|&(x, y)| full(x, y)).map(term).sum()
}

/// Whether one side could be the continuation of the other.
fn line_up(a: &[f32], b: &[f32]) -> bool {
    let pairs = a.iter().zip(b);
    mean(pairs.clone().map(|(a, b)| (a - b).abs())) <= 0.2 * mean(pairs.map(|(a, b)| a + b))
}

/// Whether the content thins out just once between two ends.
fn has_one_gap(profile: &[f32]) -> bool {
    let thin = 0.5 * profile[0].min(profile[profile.len() - 1]);
    let (mut gaps, mut in_gap) = (0, false);
    for &amount in profile {
        gaps += usize::from(!in_gap && amount < thin);
        in_gap = amount < if in_gap { 1.5 * thin } else { thin };
    }
    gaps == 1
}

/// Whether the content falls away from an edge that holds `first`, and rises again to a body.
fn starts_with_scrap(first: f32, profile: &[f32]) -> bool {
    let near = profile.iter().take(profile.len() / 4).copied();
    let gap = near.fold(first, f32::min);
    first > 2.0 * gap && profile[profile.len() / 2] > 4.0 * gap
}

/// What is wrong at the edges of a clip.
#[derive(Debug, Default, PartialEq)]
pub struct Faults {
    pub cut: Vec<&'static str>,
    pub wrapped: Vec<[&'static str; 2]>,
}

impl Faults {
    /// `frames` are those that are not blank. Scraps count as wrapped only if a texture `repeats`.
    pub fn of(frames: &[&Edges], repeats: bool) -> Self {
        let fraction =
            |test: &dyn Fn(&Edges) -> bool| mean(frames.iter().map(|e| f32::from(test(e))));
        let whole = mean(frames.iter().map(|edges| edges.mean));
        let corner = |corner: usize| mean(frames.iter().map(|edges| edges.corners[corner]));
        let busy_corners = (0..4).filter(|&at| corner(at) >= 0.25 * whole).count();
        let mostly_touches = fraction(&|edges| edges.solid != [0.0; 4]) >= 0.75;
        let mut faults = Self::default();
        if busy_corners >= 3 && mostly_touches {
            return faults;
        }
        let is_lined = (0..4).any(|side| fraction(&|edges| edges.lined[side]) >= 0.75);
        let scattered =
            fraction(&|edges| edges.scattered) >= 0.6 * fraction(&|edges| edges.solid != [0.0; 4]);
        for axis in 0..2 {
            let sides = [2 * axis, 2 * axis + 1];
            // Scattered shapes that are as dense at both ends as between them pass through.
            let margin = |side: usize| mean(frames.iter().map(|edges| edges.margins[side]));
            if scattered && sides.iter().all(|&side| margin(side) >= 0.5 * whole) {
                continue;
            }
            let has_scraps =
                repeats && sides.iter().any(|&side| fraction(&|edges| edges.scraps[side]) >= 0.5);
            if has_scraps || fraction(&|edges| edges.wraps[axis]) >= 0.1 {
                faults.wrapped.push(sides.map(|side| SIDES[side]));
            } else if !is_lined && fraction(&|edges| edges.crosses[axis]) < 0.75 {
                let is_cut = |&side: &usize| frames.iter().any(|edges| edges.solid[side] >= 0.015);
                faults.cut.extend(sides.into_iter().filter(is_cut).map(|side| SIDES[side]));
            }
        }
        faults
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::finish::Surveyor;

    /// `shape` takes x and y from -1 to 1, y down, and the time from 0 to 1.
    fn faults(shape: impl Fn(f32, f32, f32) -> bool) -> Faults {
        let at = |pixel: usize| (pixel as f32 + 0.5) / 32.0 - 1.0;
        let frame =
            |time: f32| Frame::from_fn(64, 64, |x, y| [f32::from(shape(at(x), at(y), time)); 4]);
        let surveys = [0.0, 0.25, 0.5, 0.75].map(|time| {
            let frame = frame(time);
            let mut surveyor = Surveyor::new(frame.height);
            surveyor.add(&frame);
            surveyor.finish()
        });
        Faults::of(&surveys.each_ref().map(|survey| &survey.edges), true)
    }

    #[test]
    fn shapes_that_overflow_are_cut() {
        let disc = |x: f32, y: f32, radius: f32| x * x + y * y < radius * radius;
        assert_eq!(faults(|x, y, _| disc(x, y, 1.0)), Faults::default());
        assert_eq!(faults(|x, y, t| disc(x - t, y, 0.5)).cut, ["right"]);
        assert_eq!(faults(|x, y, _| disc(x, y, 1.1)).cut, SIDES);
        assert_eq!(faults(|x, y, t| disc(x, y, 0.2 + 2.0 * t)).cut, SIDES);
        assert_eq!(faults(|x, y, _| disc(2.0 * x, y, 1.05)).cut, ["top", "bottom"]);
        let scrap = faults(|x, y, _| disc(x, y, 0.6) || (y < -0.95 && x.abs() < 0.4));
        assert_eq!(scrap.wrapped, [["top", "bottom"]]);
        let wrapped = faults(|x, y, _| disc(x, (y + 1.3).rem_euclid(2.0) - 1.0, 0.9));
        assert_eq!(wrapped, Faults { cut: vec![], wrapped: vec![["top", "bottom"]] });
    }

    #[test]
    fn fills_tiles_and_beams_are_meant() {
        let dots =
            |x: f32, y: f32| (x * 2.5).rem_euclid(1.0) < 0.3 && (y * 2.5).rem_euclid(1.0) < 0.3;
        let rain = |x: f32, y: f32| x.abs() < 0.7 && dots(x, y + (x * 2.5).floor() * 0.13);
        assert_eq!(faults(|x, y, t| rain(x, y + t * 0.4)), Faults::default());
        assert_eq!(faults(|_, _, _| true), Faults::default());
        assert_eq!(faults(|x, y, t| dots(x + t * 0.4, y + t * 0.8)), Faults::default());
        assert_eq!(faults(|_, y, t| y > 0.5 - t / 4.0), Faults::default());
        assert_eq!(faults(|x, y, t| (y - x * t / 2.0).abs() < 0.1), Faults::default());
        assert_eq!(faults(|x, _, t| (x * 2.0 + t).rem_euclid(1.0) < 0.5), Faults::default());
    }
}
