//! Times and sizes, as people write and read them.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Deserializer, de};

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

/// A time from a number of seconds. It must lie between a millisecond and a day.
pub fn seconds(seconds: f64) -> Result<Duration> {
    ensure!(
        (0.001..=86_400.0).contains(&seconds),
        "{seconds} seconds is outside the range from 1 ms to a day"
    );
    Ok(Duration::from_secs_f64(seconds))
}

/// A size in bytes from a number of mebibytes. It must lie between a byte and a tebibyte.
pub fn mebibytes(mebibytes: f64) -> Result<u64> {
    let bytes = mebibytes * MIB as f64;
    ensure!(
        (1.0..=(1024 * GIB) as f64).contains(&bytes),
        "{mebibytes} MiB is outside the range from 1 byte to 1024 GiB"
    );
    Ok(bytes.round() as u64)
}

/// Splits `1.5 MB` into its number and its unit in lower case. The unit may be empty.
fn split_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = text[number.len()..].to_lowercase();
    Some((number.trim().parse().ok()?, unit))
}

/// Reads a time such as `1.5`, `1.5s`, `500ms` or `2min`.
pub fn parse_time(text: &str) -> Result<Duration> {
    let complaint = format!("{text:?} is not a time; write it like 2s, 1.5 or 500ms");
    let (number, unit) = split_unit(text).context(complaint.clone())?;
    match unit.as_str() {
        "ms" => seconds(number / 1000.0),
        "" | "s" | "sec" | "second" | "seconds" => seconds(number),
        "m" | "min" => seconds(number * 60.0),
        "h" => seconds(number * 3600.0),
        _ => bail!(complaint),
    }
}

/// Reads a size such as `256`, `256MiB` or `1GiB`. As on online judges, `MB` means `MiB`.
pub fn parse_size(text: &str) -> Result<u64> {
    let complaint = format!("{text:?} is not a size; write it like 256MiB, 256 or 1GiB");
    let (number, unit) = split_unit(text).context(complaint.clone())?;
    match unit.as_str() {
        "b" => mebibytes(number / MIB as f64),
        "k" | "kb" | "kib" => mebibytes(number / 1024.0),
        "" | "m" | "mb" | "mib" | "megabytes" => mebibytes(number),
        "g" | "gb" | "gib" => mebibytes(number * 1024.0),
        _ => bail!(complaint),
    }
}

/// A time or a size as a settings file gives it.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a number, or a number with its unit in quotes")]
enum Quantity {
    Bare(f64),
    WithUnit(String),
}

/// Reads an optional time in a settings file, for `#[serde(deserialize_with)]`.
pub fn time_field<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Duration>, D::Error> {
    let time = match Quantity::deserialize(field)? {
        Quantity::Bare(number) => seconds(number),
        Quantity::WithUnit(text) => parse_time(&text),
    };
    time.map(Some).map_err(de::Error::custom)
}

/// Reads an optional size in a settings file, for `#[serde(deserialize_with)]`.
pub fn size_field<'de, D: Deserializer<'de>>(field: D) -> Result<Option<u64>, D::Error> {
    let size = match Quantity::deserialize(field)? {
        Quantity::Bare(number) => mebibytes(number),
        Quantity::WithUnit(text) => parse_size(&text),
    };
    size.map(Some).map_err(de::Error::custom)
}

/// A time in milliseconds, to the microsecond.
pub fn to_ms(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// Shows `value` with at most `decimals` decimals, and no trailing zeros.
pub fn show_number(value: f64, decimals: i32) -> String {
    let scale = 10f64.powi(decimals);
    // Adding zero turns the negative zero of an empty sum into a plain one.
    ((value * scale).round() / scale + 0.0).to_string()
}

/// A score has four decimals, or an exponent if it is so small that it would look like 0.
pub fn show_score(score: f64) -> String {
    if (1e-12..1e-4).contains(&score.abs()) {
        format!("{score:.3e}")
    } else {
        show_number(score, 4)
    }
}

/// Shows a whole number with commas, as in "64,000".
pub fn show_with_commas(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", show_with_commas(thousands), number % 1000),
    }
}

pub fn show_ms(ms: f64) -> String {
    match ms {
        ..10.0 => format!("{} ms", show_number(ms, 1)),
        ..999.5 => format!("{ms:.0} ms"),
        _ => format!("{} s", show_number(ms / 1000.0, 2)),
    }
}

pub fn show_time(time: Duration) -> String {
    show_ms(to_ms(time))
}

pub fn show_size(bytes: u64) -> String {
    match bytes {
        ..KIB => format!("{bytes} B"),
        KIB..MIB => format!("{} KiB", show_number(bytes as f64 / KIB as f64, 1)),
        _ => format!("{} MiB", show_number(bytes as f64 / MIB as f64, 1)),
    }
}

pub fn show_kib(kib: u64) -> String {
    show_size(kib.saturating_mul(KIB))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_in_any_usual_unit() {
        for (text, ms) in [("2", 2000), ("1.5s", 1500), (" 500 MS ", 500), ("2min", 120_000)] {
            assert_eq!(parse_time(text).unwrap(), Duration::from_millis(ms), "{text}");
        }
        for text in ["", "fast", "2 fortnights", "0", "-1s", "25h", "nan"] {
            assert!(parse_time(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_are_binary_however_they_are_written() {
        let table = [("256", 256 << 20), ("256MB", 256 << 20), ("1GiB", 1 << 30), ("3k", 3072)];
        for (text, bytes) in table {
            assert_eq!(parse_size(text).unwrap(), bytes, "{text}");
        }
        for text in ["", "big", "0", "2000GiB"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn figures_are_shown_with_no_more_digits_than_matter() {
        assert_eq!([0.84, 41.4, 999.6].map(show_ms), ["0.8 ms", "41 ms", "1 s"]);
        assert_eq!([1000, 1536, 64 << 20].map(show_size), ["1000 B", "1.5 KiB", "64 MiB"]);
        assert_eq!([999, 64_000, 1_002_003].map(show_with_commas), ["999", "64,000", "1,002,003"]);
        assert_eq!(show_score(-0.0), "0");
    }
}
