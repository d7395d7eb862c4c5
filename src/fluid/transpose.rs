//! Exchanges an axis with z, so that a sweep along it can work on whole planes.

use glam::IVec3;

use super::field::Field;
use super::window::Window;

pub fn swapped<T>(mut vector: [T; 3], axis: usize) -> [T; 3] {
    vector.swap(axis, 2);
    vector
}

/// With `axis` and z exchanged.
pub fn transposed(field: &Field, axis: usize) -> Field {
    let turn = |cell: IVec3| IVec3::from(swapped(cell.to_array(), axis));
    let window = Window { low: turn(field.window.low), high: turn(field.window.high) };
    let (mut transposed, width) = (Field::zero(window), window.size()[0]);
    let stride = swapped(field.window.strides(), axis)[0];
    for first in window.rows() {
        let from = &field.values[field.window.index(turn(first))..];
        let to = transposed.row_mut(first, width);
        match stride {
            1 => to.copy_from_slice(&from[..width]),
            _ => to.iter_mut().enumerate().for_each(|(x, to)| *to = from[x * stride]),
        }
    }
    transposed
}
