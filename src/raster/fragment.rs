//! Runs a pass's fragment kernel over a band.
//!
//! When the mesh holds still, the part of the kernel that time does not reach can run once. Its
//! results are kept for each block of each band, and every frame starts from them.

use rayon::prelude::*;

use super::band::Band;
use super::cell::{Block, Cell};
use super::interpolate::Interpolants;
use super::merge::{CLIPPED_FLAG, NAN_FLAG};
use super::scan::Scanner;
use super::setup::Geometry;
use super::shading::Shading;
use crate::diagnostic::Result;
use crate::ir::{Bindings, Slice};
use crate::math::vectorized;
use crate::vm::{Arguments, Engine, Executable, Machine};

#[derive(Clone, Copy, Default)]
pub struct Faults {
    pub nan: u64,
    pub clipped: u64,
}

impl Faults {
    pub fn plus(self, more: Self) -> Self {
        Self { nan: self.nan + more.nan, clipped: self.clipped + more.clipped }
    }
}

pub struct FragmentStage {
    shading: Shading,
    executable: Executable,
    /// For each of the executable's inputs that comes from the band: its slot and its plane.
    stored: Vec<(usize, usize)>,
    /// Where its other inputs come from.
    source: Source,
}

enum Source {
    Scanned(Interpolants),
    Kept { slots: Vec<usize>, bands: Vec<Vec<KeptBlock>> },
}

struct KeptBlock {
    cells: Vec<Cell>,
    values: Vec<Block>,
}

impl FragmentStage {
    /// `still` is the geometry, if it is the same in every frame.
    pub fn new(
        shading: Shading,
        still: Option<&Geometry>,
        bindings: &dyn Bindings,
        engine: Engine,
    ) -> Result<Self> {
        let whole = shading.slice();
        let split = still.and_then(|geometry| Some((geometry, shading.split(&whole)?)));
        let slice = split.as_ref().map_or(&whole, |(_, [_, rest])| rest);
        let mut executable = None;
        let source = rayon::in_place_scope(|scope| {
            let Some((geometry, [time_free, rest])) = &split else {
                return Result::<_>::Ok(Source::Scanned(shading.interpolants(slice)));
            };
            scope.spawn(|_| executable = Some(Executable::new(slice, engine)));
            let slots = (0..rest.inputs.len())
                .filter(|&slot| shading.stored_plane(rest.inputs[slot]).is_none());
            let bands = keep(&shading, time_free, geometry, bindings, engine)?;
            Ok(Source::Kept { slots: slots.collect(), bands })
        })?;
        let executable = executable.unwrap_or_else(|| Executable::new(slice, engine));
        let stored = (0..)
            .zip(&slice.inputs)
            .filter_map(|(slot, &id)| Some((slot, shading.stored_plane(id)?)))
            .collect();
        Ok(Self { executable, shading, stored, source })
    }

    pub fn bind(&self, bindings: &dyn Bindings) -> Arguments {
        self.executable.bind(bindings)
    }

    pub fn draw(
        &self,
        geometry: &Geometry,
        arguments: &Arguments,
        band: &mut Band,
    ) -> Result<Faults> {
        if !geometry.reaches(band.index) {
            return Ok(Faults::default());
        }
        let (mut machine, mut faults) =
            (Machine::new(&self.executable, arguments), Faults::default());
        match &self.source {
            Source::Scanned(interpolants) => {
                Scanner::new(interpolants, geometry, band.target, band.index)
                    .scan(&mut machine, &mut |machine, cells| {
                        self.shade(machine, cells, band, &mut faults)
                    })?
            }
            Source::Kept { slots, bands } => {
                for KeptBlock { cells, values } in &bands[band.index] {
                    slots
                        .iter()
                        .zip(values)
                        .for_each(|(&slot, values)| machine.inputs()[slot] = *values);
                    self.shade(&mut machine, cells, band, &mut faults)?;
                }
            }
        }
        Ok(faults)
    }

    /// Runs a block whose other inputs are in place.
    fn shade(
        &self,
        machine: &mut Machine,
        cells: &[Cell],
        band: &mut Band,
        faults: &mut Faults,
    ) -> Result<()> {
        let (planes, stamps) = (band.plane_count(), &mut band.stamps[..]);
        vectorized(
            #[inline(always)]
            || {
                let inputs = machine.inputs();
                unrolled(
                    &self.stored,
                    #[inline(always)]
                    |stored| {
                        for &cell in cells {
                            cell.load(&stamps[cell.stamp() * planes..][..planes], stored, inputs);
                        }
                    },
                );
            },
        );
        machine.run(lanes_of(cells))?;
        let (flags, results) = machine.outputs().split_first().expect("the flags come first");
        let any_flag = vectorized(
            #[inline(always)]
            || {
                unrolled(
                    &self.shading.written,
                    #[inline(always)]
                    |written| {
                        let results = &results[..written.len()];
                        for &cell in cells {
                            cell.store(
                                results,
                                written,
                                &mut stamps[cell.stamp() * planes..][..planes],
                            );
                        }
                    },
                );
                flags.iter().fold(0, |any, flags| any | flags.0) != 0
            },
        );
        if any_flag {
            for cell in cells {
                faults.nan += cell.count(flags, NAN_FLAG);
                faults.clipped += cell.count(flags, CLIPPED_FLAG);
            }
        }
        Ok(())
    }
}

/// Most blends touch four planes. A copy of that length lets the loops over them unroll.
#[inline(always)]
fn unrolled<T: Copy>(planes: &[T], mut work: impl FnMut(&[T])) {
    match <[T; 4]>::try_from(planes) {
        Ok(four) => work(&four),
        Err(_) => work(planes),
    }
}

fn lanes_of(cells: &[Cell]) -> usize {
    cells.last().map_or(0, |last| last.lanes().end)
}

/// Runs the time-free part over every band.
fn keep(
    shading: &Shading,
    time_free: &Slice,
    geometry: &Geometry,
    bindings: &dyn Bindings,
    engine: Engine,
) -> Result<Vec<Vec<KeptBlock>>> {
    let (executable, interpolants) =
        (Executable::new(time_free, engine), shading.interpolants(time_free));
    let arguments = executable.bind(bindings);
    let band = |band: usize| {
        let (mut machine, mut blocks) = (Machine::new(&executable, &arguments), Vec::new());
        Scanner::new(&interpolants, geometry, shading.target, band).scan(
            &mut machine,
            &mut |machine, cells| {
                machine.run(lanes_of(cells))?;
                blocks
                    .push(KeptBlock { cells: cells.to_vec(), values: machine.outputs().to_vec() });
                Ok(())
            },
        )?;
        Ok(blocks)
    };
    (0..shading.target.bands()).into_par_iter().with_max_len(1).map(band).collect()
}
