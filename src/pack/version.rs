//! The versions of Kattis's format that can be written, and how they differ.

// The comments on the variants are also the help for `--format`.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Version {
    /// The current specification
    #[default]
    #[value(name = "2025-09")]
    Current,
    /// Its forerunner, as far as Kattis's problemtools reads it
    #[value(name = "2023-07-draft")]
    Draft,
    /// The format that DOMjudge and Kattis have read for longest
    Legacy,
}

impl Version {
    pub fn name(self) -> &'static str {
        match self {
            Self::Current => "2025-09",
            Self::Draft => "2023-07-draft",
            Self::Legacy => "legacy",
        }
    }

    /// Whether groups are set up in `testdata.yaml`, and a submission's folder names the verdict of
    /// its whole run. problemtools reads the draft in that way too.
    pub fn has_legacy_grading(self) -> bool {
        self != Self::Current
    }

    pub fn statement_folder(self) -> &'static str {
        if self == Self::Legacy { "problem_statement" } else { "statement" }
    }

    /// The folder that holds the files of the output validator.
    pub fn output_validator_folder(self) -> &'static str {
        match self {
            Self::Current => "output_validator",
            Self::Draft => "output_validator/validator",
            Self::Legacy => "output_validators/validator",
        }
    }
}
