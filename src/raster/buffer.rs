//! Runs a fragment program on every texel of a texture, and stores its results as they are.
//!
//! There is no triangle to scan and nothing to blend, so each block of lanes is a square tile that
//! goes straight into the texels that the next pass fetches.

use rayon::prelude::*;

use crate::diagnostic::Result;
use crate::ir::{Bindings, Graph, Invocation, Output, Program, Word, fragment_input};
use crate::math::{Lane, vectorized};
use crate::picture::{Texel, Texture};
use crate::vm::{BLOCK_LANES, Engine, Executable, Machine};

const TILE: usize = BLOCK_LANES.isqrt();

/// The lane of each row and column of a tile. Lanes run through quads, upper row first, and quads
/// through patches of 8×4, so that the lanes which branch together lie together.
const LANES: [[u8; TILE]; TILE] = {
    let (mut lanes, mut lane) = ([[0; TILE]; TILE], 0);
    while lane < BLOCK_LANES {
        let (patch, quad) = (lane / 32, lane / 4 % 8);
        let column = patch % 2 * 8 + quad % 4 * 2 + lane % 2;
        let row = patch / 2 * 4 + quad / 4 * 2 + 1 - lane / 2 % 2;
        lanes[row][column] = lane as u8;
        lane += 1;
    }
    lanes
};

pub struct BufferRenderer {
    executable: Executable,
    size: [usize; 2],
    /// For each of the executable's inputs: its axis, and each lane's centre within a tile.
    inputs: Vec<(usize, [f32; BLOCK_LANES])>,
}

impl BufferRenderer {
    /// What is not animated in `bindings` is compiled in.
    pub fn new(fragment: &Program, size: [usize; 2], bindings: &dyn Bindings) -> Result<Self> {
        let graph = Graph::default();
        let position = [graph.input(0), graph.input(1)];
        let input = &|index: u32| match index {
            0 | 1 => position[index as usize],
            2 => graph.constant(0.5),
            3 => graph.constant(1.0),
            fragment_input::FRONT_FACE => graph.constant(true),
            _ => graph.constant(0.0),
        };
        let [across, up] = [0, 1].map(|axis| match size[axis] % TILE {
            0 => graph.constant(true),
            _ => position[axis].less(size[axis].next_multiple_of(2) as f32),
        });
        let invocation = Invocation { bindings, input, active: across.and(up), samples: 1 };
        let results = graph.inline(fragment, invocation)?;
        let outputs = (0..4).map(Output::Color).chain([Output::Discarded]);
        let outputs: Vec<_> = outputs.map(|output| results[&output].id).collect();
        let column = position[0].id;

        let kernel = graph.finish();
        let slice = kernel.slice(&outputs, &|_| false);
        let axes = slice.inputs.iter().map(|&id| usize::from(id != column));
        let inputs = axes.map(|axis| (axis, centres(axis))).collect();
        Ok(Self { executable: Executable::new(&slice, Engine::default()), size, inputs })
    }

    /// A discarded fragment leaves the texel that `under` has, or else zeros.
    pub fn draw(&self, bindings: &dyn Bindings, under: Option<&Texture>) -> Result<Texture> {
        let arguments = self.executable.bind(bindings);
        Texture::from_raw_rows(self.size.map(|side| side as u32), |texels, stride| {
            let bands = texels.par_chunks_mut(TILE * stride).with_max_len(1);
            let drawn = bands.enumerate().map_init(
                || Machine::new(&self.executable, &arguments),
                |machine, (index, band)| {
                    for (row, texels) in (index * TILE..).zip(band.chunks_mut(stride)) {
                        if let Some(under) = under {
                            texels[..self.size[0]].copy_from_slice(&under.row(0, row as u32));
                        }
                    }
                    let mut columns = (0..self.size[0]).step_by(TILE);
                    columns
                        .try_for_each(|x| self.draw_tile(machine, [x, index * TILE], band, stride))
                },
            );
            drawn.find_first(Result::is_err).unwrap_or(Ok(()))
        })
    }

    fn draw_tile(
        &self,
        machine: &mut Machine,
        corner: [usize; 2],
        band: &mut [Texel],
        stride: usize,
    ) -> Result<()> {
        vectorized(
            #[inline(always)]
            || {
                for (lanes, (axis, centres)) in machine.inputs().iter_mut().zip(&self.inputs) {
                    let start = corner[*axis] as f32;
                    for (lane, centre) in lanes.iter_mut().zip(centres) {
                        *lane = Word::from(start + centre);
                    }
                }
            },
        );
        machine.run(BLOCK_LANES)?;
        let [red, green, blue, alpha, discarded] = machine.outputs() else {
            unreachable!("these are the outputs that were compiled")
        };
        vectorized(
            #[inline(always)]
            || {
                let mut texels = [[0.0; 4]; BLOCK_LANES];
                for (lane, texel) in texels.iter_mut().enumerate() {
                    *texel = bytemuck::cast([red[lane], green[lane], blue[lane], alpha[lane]]);
                }
                let keeps_all = discarded.iter().fold(0, |any, lane| any | lane.0) == 0;
                for (row, lanes) in band.chunks_mut(stride).zip(&LANES) {
                    let row = &mut row[corner[0]..self.size[0]];
                    for (texel, &lane) in row.iter_mut().zip(lanes) {
                        if keeps_all || discarded[usize::from(lane)].0 == 0 {
                            *texel = texels[usize::from(lane)];
                        }
                    }
                }
            },
        );
        Ok(())
    }
}

fn centres(axis: usize) -> [f32; BLOCK_LANES] {
    let mut centres = [0.0; BLOCK_LANES];
    for (row, lanes) in LANES.iter().enumerate() {
        for (column, &lane) in lanes.iter().enumerate() {
            centres[usize::from(lane)] = [column, row][axis] as f32 + 0.5;
        }
    }
    centres
}
