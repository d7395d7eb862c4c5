//! Intrinsics on whole vectors and matrices. Each gets as many values as its table row says.

use super::formula::{mad, reciprocal};
use super::intrinsic::unify;
use super::operator::{self, scalar_binary};
use super::wire::{Typed, Wire};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::syntax::Binary;
use crate::lang::types::{Form, Numeric, Scalar};
use crate::math::Lane;

/// `pairs` is not empty.
fn sum_of_products<'a>(
    kind: Scalar,
    mut pairs: impl Iterator<Item = (Wire<'a>, Wire<'a>)>,
) -> Wire<'a> {
    let (a, b) = pairs.next().expect("every vector has a part");
    pairs.fold(scalar_binary(Binary::Multiply, kind, a, b), |sum, (a, b)| mad(kind, a, b, sum))
}

pub fn inner<'a>(a: &[Wire<'a>], b: &[Wire<'a>]) -> Wire<'a> {
    sum_of_products(Scalar::Float, a.iter().copied().zip(b.iter().copied()))
}

fn float_vectors(values: Vec<Typed>) -> Result<Vec<Vec<Wire>>> {
    Ok(unify(values, Scalar::Float)?.1)
}

fn vectors_of(length: usize, values: Vec<Typed>) -> Result<Vec<Vec<Wire>>> {
    values.into_iter().map(|value| value.into_floats(length)).collect()
}

fn magnitude<'a>(vector: &[Wire<'a>]) -> Typed<'a> {
    Typed::floats([if let [only] = vector { only.abs() } else { inner(vector, vector).sqrt() }])
}

pub fn reduce<'a>(
    mut values: Vec<Typed<'a>>,
    join: fn(Wire<'a>, Wire<'a>) -> Wire<'a>,
) -> Result<Typed<'a>> {
    let masks = values.remove(0).into_kind(Scalar::Bool)?.parts;
    Ok(Typed::vector(Scalar::Bool, masks.into_iter().reduce(join)))
}

pub fn dot(values: Vec<Typed>) -> Result<Typed> {
    let (ty, v) = unify(values, Scalar::Int)?;
    let pairs = v[0].iter().copied().zip(v[1].iter().copied());
    Ok(Typed::vector(ty.scalar, [sum_of_products(ty.scalar, pairs)]))
}

pub fn cross(values: Vec<Typed>) -> Result<Typed> {
    let v = vectors_of(3, values)?;
    let part = |(i, j): (usize, usize)| v[0][i].mul_sub(v[1][j], v[0][j].mul(v[1][i]));
    Ok(Typed::floats([(1, 2), (2, 0), (0, 1)].map(part)))
}

pub fn length(values: Vec<Typed>) -> Result<Typed> {
    Ok(magnitude(&float_vectors(values)?[0]))
}

pub fn distance(values: Vec<Typed>) -> Result<Typed> {
    let v = float_vectors(values)?;
    Ok(magnitude(&v[0].iter().zip(&v[1]).map(|(a, &b)| a.sub(b)).collect::<Vec<_>>()))
}

pub fn normalize(values: Vec<Typed>) -> Result<Typed> {
    let (ty, v) = unify(values, Scalar::Float)?;
    let scale = reciprocal(inner(&v[0], &v[0]).sqrt());
    Ok(Typed::new(ty.scalar, ty.form, v[0].iter().map(|part| part.mul(scale))))
}

pub fn reflect(values: Vec<Typed>) -> Result<Typed> {
    let (ty, v) = unify(values, Scalar::Float)?;
    let along = inner(&v[0], &v[1]).mul(-2.0);
    let parts = v[0].iter().zip(&v[1]).map(|(&ray, normal)| normal.mul_add(along, ray));
    Ok(Typed::new(ty.scalar, ty.form, parts))
}

pub fn refract(mut values: Vec<Typed>) -> Result<Typed> {
    let ratio = values.remove(2).into_scalar(Scalar::Float)?;
    let (ty, v) = unify(values, Scalar::Float)?;
    let cosine = inner(&v[0], &v[1]);
    let squared = ratio.mul(ratio).neg_mul_add(cosine.neg_mul_add(cosine, 1.0), 1.0);
    let (along, passes) =
        (ratio.mul_add(cosine, squared.sqrt()), ratio.float(0.0).less_equal(squared));
    let parts = v[0]
        .iter()
        .zip(&v[1])
        .map(|(ray, normal)| ray.mul_sub(ratio, normal.mul(along)).and(passes));
    Ok(Typed::new(ty.scalar, ty.form, parts))
}

pub fn face_forward(values: Vec<Typed>) -> Result<Typed> {
    let (ty, v) = unify(values, Scalar::Float)?;
    let faces = inner(&v[1], &v[2]).less(0.0);
    Ok(Typed::new(ty.scalar, ty.form, v[0].iter().map(|&part| faces.select(part, part.neg()))))
}

pub fn lit(values: Vec<Typed>) -> Result<Typed> {
    let v = vectors_of(1, values)?;
    let (diffuse, half, one) = (v[0][0], v[1][0], v[0][0].float(1.0));
    let specular = half.pow(v[2][0]).and_not(diffuse.less(0.0).or(half.less(0.0)));
    Ok(Typed::floats([one, diffuse.max(0.0), specular, one]))
}

pub fn distance_vector(values: Vec<Typed>) -> Result<Typed> {
    let v = vectors_of(4, values)?;
    Ok(Typed::floats([v[0][0].float(1.0), v[0][1].mul(v[1][1]), v[0][2], v[1][3]]))
}

pub fn color_to_bytes(values: Vec<Typed>) -> Result<Typed> {
    let v = vectors_of(4, values)?;
    Ok(Typed::vector(Scalar::Int, [2, 1, 0, 3].map(|i| v[0][i].mul(255.001_95).float_to_int())))
}

/// A vector is a row on the left and a column on the right. Unequal inner sizes are cut.
pub fn mul(mut values: Vec<Typed>) -> Result<Typed> {
    let (right, left) = (values.remove(1), values.remove(0));
    let (a, b) = (left.numeric()?, right.numeric()?);
    if a.form == Form::Scalar || b.form == Form::Scalar {
        return Ok(operator::binary(Binary::Multiply, left.into(), right.into())?.rounded());
    }
    let kind = a.scalar.max(b.scalar).max(Scalar::Int);
    let (left, right) = (left.into_kind(kind)?.parts, right.into_kind(kind)?.parts);
    let (rows, left_inner) = a.form.rows_and_columns();
    let (right_inner, columns) = match b.form {
        Form::Matrix(rows, columns) => (rows, columns),
        vector => (vector.size(), 1),
    };
    let form = match (a.form, b.form) {
        (Form::Matrix(..), Form::Matrix(..)) => Form::Matrix(rows, columns),
        (Form::Vector(_), Form::Vector(_)) => Form::Scalar,
        _ => Form::Vector(rows * columns),
    };
    let part = |index: usize| {
        let (row, column) = (index / columns, index % columns);
        let pair = |k| (left[row * left_inner + k], right[k * columns + column]);
        sum_of_products(kind, (0..left_inner.min(right_inner)).map(pair))
    };
    Ok(Typed::new(kind, form, (0..rows * columns).map(part)))
}

pub fn transpose(values: Vec<Typed>) -> Result<Typed> {
    let ty = values[0].numeric()?;
    if ty.form == Form::Scalar {
        return Ok(values[0].clone());
    }
    let (rows, columns) = ty.form.rows_and_columns();
    Ok(Typed::new(ty.scalar, Form::Matrix(columns, rows), transposed(&values[0].parts, columns)))
}

/// The parts of a matrix whose rows are `columns` long, column by column.
pub fn transposed<'a>(parts: &[Wire<'a>], columns: usize) -> Vec<Wire<'a>> {
    let rows = parts.len() / columns;
    (0..parts.len()).map(|index| parts[index % rows * columns + index / rows]).collect()
}

pub fn outer_product(values: Vec<Typed>) -> Result<Typed> {
    let (column, row) = (&values[0].parts, &values[1].parts);
    let parts = column.iter().flat_map(|a| row.iter().map(|&b| a.mul(b)));
    Ok(Typed::new(Scalar::Float, Form::Matrix(column.len(), row.len()), parts))
}

/// Of a square matrix of floats.
pub fn inverse(values: Vec<Typed>) -> Result<Typed> {
    let (ty, matrix) = (values[0].numeric()?, &values[0].parts);
    let size = ty.form.rows_and_columns().0;
    let cofactors: Vec<_> =
        (0..size * size).map(|at| cofactor(matrix, size, at / size, at % size)).collect();
    let scale = reciprocal(inner(&matrix[..size], &cofactors[..size]));
    Ok(Typed::of(ty, transposed(&cofactors, size).into_iter().map(|part| part.mul(scale))))
}

/// A matrix that is not square is cut to one that is.
pub fn determinant(mut values: Vec<Typed>) -> Result<Typed> {
    let ty = values[0].numeric()?;
    if let Form::Vector(2..) = ty.form {
        return Err(Diagnostic::error(format!("`determinant` needs a matrix, not `{ty}`")));
    }
    let (rows, columns) = ty.form.rows_and_columns();
    let size = rows.min(columns);
    let square =
        values.remove(0).into_parts(Numeric::new(Scalar::Float, Form::Matrix(size, size)))?;
    Ok(Typed::floats([expand_minors(&square, size)]))
}

fn expand_minors<'a>(matrix: &[Wire<'a>], size: usize) -> Wire<'a> {
    if size == 1 {
        return matrix[0];
    }
    let terms = (0..size).map(|column| (matrix[column], cofactor(matrix, size, 0, column)));
    sum_of_products(Scalar::Float, terms)
}

fn cofactor<'a>(matrix: &[Wire<'a>], size: usize, row: usize, column: usize) -> Wire<'a> {
    let kept = (0..size * size).filter(|index| index / size != row && index % size != column);
    let minor = expand_minors(&kept.map(|index| matrix[index]).collect::<Vec<_>>(), size - 1);
    if (row + column) % 2 == 1 { minor.neg() } else { minor }
}
