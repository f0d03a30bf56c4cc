//! The built-in ways of comparing an output with an answer, and the names that choose them.
//!
//! The comparing itself is done in `check/`.

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Comparison {
    /// Line by line, ignoring spaces at the ends of lines and blank lines at the end.
    Lines,
    /// Byte for byte.
    Exact,
    /// The words of each line, ignoring blank lines at the end, as CMS compares.
    WhiteDiff,
    Tokens(TokenRules),
    Testlib(Testlib),
}

/// The settings of Kattis's default validator, of which `tokens` and `float` are special cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct TokenRules {
    pub case_sensitive: bool,
    pub space_sensitive: bool,
    pub absolute_error: Option<f64>,
    pub relative_error: Option<f64>,
    /// Whether an answer that is written as an integer must be matched exactly.
    pub exact_integers: bool,
}

/// testlib's standard checkers. Where `single` is set, the answer is one value and not a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Testlib {
    Words,
    WordsInLines,
    Lines,
    Integers { bits: u32, single: bool },
    UnorderedIntegers,
    HugeInteger,
    Reals { error: f64, relative: bool, single: bool },
    YesNo { single: bool },
}

const TESTLIB_CHECKERS: [(&str, Testlib); 16] = [
    ("wcmp", Testlib::Words),
    ("lcmp", Testlib::WordsInLines),
    ("fcmp", Testlib::Lines),
    ("ncmp", Testlib::Integers { bits: 64, single: false }),
    ("icmp", Testlib::Integers { bits: 32, single: true }),
    ("uncmp", Testlib::UnorderedIntegers),
    ("hcmp", Testlib::HugeInteger),
    ("rcmp4", Testlib::Reals { error: 1e-4, relative: true, single: false }),
    ("rcmp6", Testlib::Reals { error: 1e-6, relative: true, single: false }),
    ("rcmp9", Testlib::Reals { error: 1e-9, relative: true, single: false }),
    ("dcmp", Testlib::Reals { error: 1e-6, relative: true, single: true }),
    ("rcmp", Testlib::Reals { error: 1.5e-6, relative: false, single: true }),
    ("acmp", Testlib::Reals { error: 1.5e-6, relative: false, single: true }),
    ("rncmp", Testlib::Reals { error: 1.5e-5, relative: false, single: false }),
    ("yesno", Testlib::YesNo { single: true }),
    ("nyesno", Testlib::YesNo { single: false }),
];

const TOKEN_FLAGS: [&str; 5] = [
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];

impl Comparison {
    pub const TOKENS: Self = Self::within(None, false);

    /// Compares tokens with regard to letter case. If there is an `error`, numbers may differ by
    /// that much, absolutely or relatively.
    pub const fn within(error: Option<f64>, exact_integers: bool) -> Self {
        Self::Tokens(TokenRules {
            case_sensitive: true,
            space_sensitive: false,
            absolute_error: error,
            relative_error: error,
            exact_integers,
        })
    }

    /// A name for each built-in checker, to be suggested to the user.
    pub fn names() -> Vec<&'static str> {
        let mut names = vec!["lines", "tokens", "exact", "float:1e-6", "kattis", "white-diff"];
        names.extend(TESTLIB_CHECKERS.map(|(name, _)| name));
        names
    }

    /// The built-in checker that `spec` names, if it names one. It is an error if the name is known
    /// and the settings after its colon are not.
    pub fn parse(spec: &str) -> Result<Option<Self>> {
        let spec = spec.trim().to_lowercase();
        let comparison = match spec.split_once(':').unwrap_or((&spec, "")) {
            ("lines", "") => Self::Lines,
            ("exact", "") => Self::Exact,
            ("white-diff", "") => Self::WhiteDiff,
            ("tokens", "") => Self::TOKENS,
            ("float", "") => Self::within(Some(1e-6), false),
            ("float", settings) => match settings.strip_suffix(":exact-integers") {
                Some(error) => Self::within(Some(parse_tolerance(error)?), true),
                None => Self::within(Some(parse_tolerance(settings)?), false),
            },
            ("kattis", flags) => {
                let flags: Vec<&str> = flags.split_whitespace().collect();
                Self::Tokens(TokenRules::from_strict_flags(&flags)?)
            }
            _ => {
                let row = TESTLIB_CHECKERS.iter().find(|(name, _)| *name == spec);
                return Ok(row.map(|&(_, checker)| Self::Testlib(checker)));
            }
        };
        Ok(Some(comparison))
    }

    /// This comparison as it is for a case that has these checker arguments. Only the comparison of
    /// tokens takes any.
    pub fn with_args(self, args: &[String]) -> Result<Self> {
        match self {
            Self::Tokens(rules) => Ok(Self::Tokens(rules.with_flags(args)?)),
            Self::Lines | Self::Exact | Self::WhiteDiff | Self::Testlib(_) => Ok(self),
        }
    }

    /// A warning if a tolerance is 1 or more, which is usually a slip such as `1e6` for `1e-6`.
    pub fn warning_of_wide_tolerance(self) -> Option<String> {
        let Self::Tokens(rules) = self else { return None };
        let tolerance =
            rules.absolute_error.unwrap_or(0.0).max(rules.relative_error.unwrap_or(0.0));
        if tolerance < 1.0 {
            return None;
        }
        Some(format!(
            "a tolerance of {tolerance} accepts numbers that are far off; a small one is written \
             like 1e-6"
        ))
    }
}

impl TokenRules {
    /// These rules, changed by arguments of Kattis's default validator. A later tolerance replaces
    /// an earlier one, as it does in legacy packages.
    pub fn with_flags<S: AsRef<str>>(mut self, flags: &[S]) -> Result<Self> {
        let mut words = flags.iter().map(S::as_ref);
        while let Some(flag) = words.next() {
            match flag {
                "case_sensitive" => self.case_sensitive = true,
                "space_change_sensitive" => self.space_sensitive = true,
                "float_absolute_tolerance" => {
                    self.absolute_error = Some(tolerance_after(flag, words.next())?);
                }
                "float_relative_tolerance" => {
                    self.relative_error = Some(tolerance_after(flag, words.next())?);
                }
                "float_tolerance" => {
                    self.absolute_error = Some(tolerance_after(flag, words.next())?);
                    self.relative_error = self.absolute_error;
                }
                _ => {
                    let advice = text::suggest(flag, &TOKEN_FLAGS);
                    bail!("unknown validator flag {flag:?}; {advice}");
                }
            }
        }
        Ok(self)
    }

    /// The rules that `flags` give by Kattis's 2025-09 specification, under which each tolerance
    /// may be set only once.
    pub fn from_strict_flags<S: AsRef<str>>(flags: &[S]) -> Result<Self> {
        for kind in ["float_absolute_tolerance", "float_relative_tolerance"] {
            let setters = [kind, "float_tolerance"];
            let times_set = flags.iter().filter(|flag| setters.contains(&flag.as_ref())).count();
            ensure!(times_set <= 1, "a tolerance is set twice; float_tolerance sets both kinds");
        }
        Self::default().with_flags(flags)
    }
}

fn tolerance_after(flag: &str, next_word: Option<&str>) -> Result<f64> {
    parse_tolerance(next_word.with_context(|| format!("{flag} needs a number after it"))?)
}

fn parse_tolerance(text: &str) -> Result<f64> {
    match text.trim().parse::<f64>() {
        Ok(value) if value.is_finite() && value >= 0.0 => Ok(value),
        _ => bail!("{text:?} is not a tolerance; write it like 1e-6"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_choose_comparisons_in_any_letter_case() {
        let table = [
            (" Lines ", Some(Comparison::Lines)),
            ("float:1e-3:exact-integers", Some(Comparison::within(Some(1e-3), true))),
            ("WCMP", Some(Comparison::Testlib(Testlib::Words))),
            ("check.cpp", None),
        ];
        for (spec, expected) in table {
            assert_eq!(Comparison::parse(spec).unwrap(), expected, "{spec}");
        }
    }

    #[test]
    fn bad_settings_of_a_known_name_are_errors() {
        let specs = [
            "float:-1",
            "kattis:float_tolerance",
            "kattis:ignore_case",
            "kattis:float_tolerance 1 float_absolute_tolerance 2",
        ];
        for spec in specs {
            assert!(Comparison::parse(spec).is_err(), "{spec}");
        }
    }
}
