//! What a table's checks report, before it has a place.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// A value that cannot be used, by its key within its table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadValue {
    pub key: &'static str,
    pub message: String,
}

impl BadValue {
    pub(super) fn unless(fine: bool, key: &'static str, message: &str) -> Result<(), Self> {
        if fine { Ok(()) } else { Err(Self { key, message: message.into() }) }
    }

    pub(super) fn outside<T: PartialOrd + Display>(
        key: &'static str,
        values: impl IntoIterator<Item = T>,
        limits: RangeInclusive<T>,
    ) -> Result<(), Self> {
        let (least, most) = (limits.start(), limits.end());
        values.into_iter().find(|value| !limits.contains(value)).map_or(Ok(()), |value| {
            let message = format!("`{key}` is {value}, but its limits are {least} and {most}");
            Err(Self { key, message })
        })
    }
}
