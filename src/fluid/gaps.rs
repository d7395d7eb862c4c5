//! The distance from each cell to the gas, by which a ray skips clear air.

use glam::IVec3;

use super::Volume;
use super::field::{Field, with_vectors};
use super::resample::halved;
use super::transpose::transposed;

impl Volume {
    /// For the whole grid, a quarter as fine: how far a ray may go from the centre of a cell
    /// and meet no gas. In world units.
    pub fn gaps(&self) -> Field {
        let mut gas = halved(&self.soot);
        [&self.heat, &self.fuel].into_iter().for_each(|it| gas.mix(1.0, &halved(it), 1.0));
        let window = self.grid.window.halved().halved();
        let far = (window.high.length_squared()) as f32;
        let mut squares = Field::filled(window, far);
        for first in gas.window.rows() {
            for (x, _) in
                gas.row(first, gas.window.size()[0]).iter().enumerate().filter(|it| *it.1 > 0.0)
            {
                squares.row_mut((first + IVec3::X * x as i32) >> 1, 1)[0] = 0.0;
            }
        }
        for axis in [0, 1] {
            squares = transposed(&least_along_z(&transposed(&squares, axis)), axis);
        }
        squares = least_along_z(&squares);
        // Half the diagonal of the cell with the gas.
        let slack = 2.0 * 3.0_f32.sqrt();
        let gap = |square: f32| (4.0 * square.sqrt() - slack).max(0.0) * self.grid.cell;
        squares.values.iter_mut().for_each(|square| *square = gap(*square));
        squares
    }
}

/// One pass of a squared distance transform.
fn least_along_z(squares: &Field) -> Field {
    let (mut least, plane) = (squares.clone(), squares.window.strides()[2]);
    with_vectors!(_ => for (z, least) in least.values.chunks_exact_mut(plane).enumerate() {
        let planes = squares.values.chunks_exact(plane).enumerate().skip(1);
        for (other, squares) in planes.take(squares.window.size()[2]) {
            let apart = (z.abs_diff(other) * z.abs_diff(other)) as f32;
            least.iter_mut().zip(squares).for_each(|(least, square)| *least = least.min(square + apart));
        }
    });
    least
}
