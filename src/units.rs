//! Times and sizes, as people write and read them.

use std::time::Duration;

use serde::{Deserialize, Deserializer, de};

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

fn split_unit(text: &str) -> Option<(f64, String)> {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    let unit = text.trim()[number.len()..].to_lowercase();
    Some((number.trim().parse().ok()?, unit))
}

/// A time between a millisecond and a day.
pub fn seconds(seconds: f64) -> Result<Duration, String> {
    if (0.001..=86_400.0).contains(&seconds) {
        Ok(Duration::from_secs_f64(seconds))
    } else {
        Err(format!("{seconds} seconds is outside the range from 1 ms to a day"))
    }
}

/// A size between a byte and a tebibyte.
pub fn mebibytes(mebibytes: f64) -> Result<u64, String> {
    match mebibytes * MIB as f64 {
        bytes if (1.0..=(1024 * GIB) as f64).contains(&bytes) => Ok(bytes.round() as u64),
        _ => Err(format!("{mebibytes} MiB is outside the range from 1 byte to 1024 GiB")),
    }
}

/// Reads `1.5`, `1.5s`, `500ms` or `2min`.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let fault = || format!("{text:?} is not a time; write it like 2s, 1.5 or 500ms");
    let (number, unit) = split_unit(text).ok_or_else(fault)?;
    seconds(match unit.as_str() {
        "" | "s" | "sec" | "second" | "seconds" => number,
        "ms" => number / 1000.0,
        "m" | "min" => number * 60.0,
        "h" => number * 3600.0,
        _ => return Err(fault()),
    })
}

/// Reads `256`, `256MiB` or `1GiB`. As on online judges, `MB` is `MiB`.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let fault = || format!("{text:?} is not a size; write it like 256MiB, 256 or 1GiB");
    let (number, unit) = split_unit(text).ok_or_else(fault)?;
    mebibytes(match unit.as_str() {
        "b" => number / MIB as f64,
        "k" | "kb" | "kib" => number / 1024.0,
        "" | "m" | "mb" | "mib" | "megabytes" => number,
        "g" | "gb" | "gib" => number * 1024.0,
        _ => return Err(fault()),
    })
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a number, or a number with its unit in quotes")]
enum Quantity {
    Bare(f64),
    Written(String),
}

/// An optional time in a configuration file.
pub fn time_field<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Duration>, D::Error> {
    let time = match Quantity::deserialize(field)? {
        Quantity::Bare(number) => seconds(number),
        Quantity::Written(text) => parse_time(&text),
    };
    time.map(Some).map_err(de::Error::custom)
}

/// An optional size in a configuration file.
pub fn size_field<'de, D: Deserializer<'de>>(field: D) -> Result<Option<u64>, D::Error> {
    let size = match Quantity::deserialize(field)? {
        Quantity::Bare(number) => mebibytes(number),
        Quantity::Written(text) => parse_size(&text),
    };
    size.map(Some).map_err(de::Error::custom)
}

/// `value` with at most `decimals` decimals and no trailing zeros.
pub fn number(value: f64, decimals: i32) -> String {
    let scale = 10f64.powi(decimals);
    // Adding zero turns the negative zero of an empty sum into a plain one.
    ((value * scale).round() / scale + 0.0).to_string()
}

/// Milliseconds, to the microsecond.
pub fn to_ms(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

pub fn show_ms(ms: f64) -> String {
    match ms {
        ..10.0 => format!("{} ms", number(ms, 1)),
        ..999.5 => format!("{ms:.0} ms"),
        _ => format!("{} s", number(ms / 1000.0, 2)),
    }
}

pub fn show_time(time: Duration) -> String {
    show_ms(to_ms(time))
}

pub fn show_size(bytes: u64) -> String {
    match bytes {
        ..KIB => format!("{bytes} B"),
        KIB..MIB => format!("{} KiB", number(bytes as f64 / KIB as f64, 1)),
        _ => format!("{} MiB", number(bytes as f64 / MIB as f64, 1)),
    }
}
