//! One line of the history of scored runs.

use chrono::{DateTime, FixedOffset};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PastRun {
    /// Its number in the history.
    pub run: u64,
    pub time: DateTime<FixedOffset>,
    pub problem: String,
    pub solution: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// The options that it was built with, such as `-D N=5`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub options: String,
    pub cases: usize,
    pub passed: usize,
    pub score: f64,
    /// The mean of its relative scores, beside the best scores of today.
    pub relative: f64,
}
