//! How a problem says which outputs are right.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::Source;
use crate::text;

#[derive(Clone, Debug)]
pub enum Checker {
    Builtin(Comparison),
    /// Programs that must all accept. There are none where the interactor alone decides.
    Programs(Vec<Jury>),
}

impl Default for Checker {
    fn default() -> Self {
        Self::Builtin(Comparison::Lines)
    }
}

/// One of a problem's own programs that give a judgement: a checker, interactor or validator.
#[derive(Clone, Debug)]
pub struct Jury {
    pub source: Source,
    pub protocol: Protocol,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// `PROGRAM INPUT OUTPUT ANSWER`; exit 0 accepts, 1 or 2 rejects
    #[default]
    Testlib,
    /// `PROGRAM INPUT ANSWER FEEDBACK/ < OUTPUT`; exit 42 accepts, 43 rejects
    Kattis,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Comparison {
    Lines,
    Exact,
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
    /// Set when an answer that is written as an integer must be matched exactly.
    pub exact_integers: bool,
}

/// testlib's standard checkers.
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

const TESTLIB: [(&str, Testlib); 16] = {
    const fn reals(error: f64, relative: bool, single: bool) -> Testlib {
        Testlib::Reals { error, relative, single }
    }
    [
        ("wcmp", Testlib::Words),
        ("lcmp", Testlib::WordsInLines),
        ("fcmp", Testlib::Lines),
        ("ncmp", Testlib::Integers { bits: 64, single: false }),
        ("icmp", Testlib::Integers { bits: 32, single: true }),
        ("uncmp", Testlib::UnorderedIntegers),
        ("hcmp", Testlib::HugeInteger),
        ("rcmp4", reals(1e-4, true, false)),
        ("rcmp6", reals(1e-6, true, false)),
        ("rcmp9", reals(1e-9, true, false)),
        ("dcmp", reals(1e-6, true, true)),
        ("rcmp", reals(1.5e-6, false, true)),
        ("acmp", reals(1.5e-6, false, true)),
        ("rncmp", reals(1.5e-5, false, false)),
        ("yesno", Testlib::YesNo { single: true }),
        ("nyesno", Testlib::YesNo { single: false }),
    ]
};

fn tolerance(text: &str) -> Result<f64> {
    let value = text.trim().parse().ok().filter(|value: &f64| value.is_finite() && *value >= 0.0);
    value.with_context(|| format!("{text:?} is not a tolerance; write it like 1e-6"))
}

impl TokenRules {
    /// These rules, changed by arguments of Kattis's default validator. A later tolerance replaces
    /// an earlier one, as in legacy packages.
    pub fn with_flags<S: AsRef<str>>(mut self, flags: &[S]) -> Result<Self> {
        const KNOWN: [&str; 5] = [
            "case_sensitive",
            "space_change_sensitive",
            "float_tolerance",
            "float_absolute_tolerance",
            "float_relative_tolerance",
        ];
        let mut flags = flags.iter().map(S::as_ref);
        while let Some(flag) = flags.next() {
            let mut value = || {
                tolerance(flags.next().with_context(|| format!("{flag} needs a number after it"))?)
                    .map(Some)
            };
            match flag {
                "case_sensitive" => self.case_sensitive = true,
                "space_change_sensitive" => self.space_sensitive = true,
                "float_absolute_tolerance" => self.absolute_error = value()?,
                "float_relative_tolerance" => self.relative_error = value()?,
                "float_tolerance" => {
                    self.absolute_error = value()?;
                    self.relative_error = self.absolute_error;
                }
                _ => bail!("unknown validator flag {flag:?}; {}", text::suggest(flag, &KNOWN)),
            }
        }
        Ok(self)
    }

    /// Like [`Self::with_flags`] by the 2025-09 specification, which sets each tolerance once at most.
    pub fn from_strict_flags<S: AsRef<str>>(flags: &[S]) -> Result<Self> {
        for kind in ["float_absolute_tolerance", "float_relative_tolerance"] {
            let settings =
                flags.iter().filter(|flag| [kind, "float_tolerance"].contains(&flag.as_ref()));
            ensure!(
                settings.count() <= 1,
                "a tolerance is set twice; float_tolerance sets both kinds"
            );
        }
        Self::default().with_flags(flags)
    }
}

impl Comparison {
    pub const TOKENS: Self = Self::within(None, false);

    /// Case-sensitive tokens, with numbers within an absolute or relative error if there is one.
    pub const fn within(error: Option<f64>, exact_integers: bool) -> Self {
        Self::Tokens(TokenRules {
            case_sensitive: true,
            space_sensitive: false,
            absolute_error: error,
            relative_error: error,
            exact_integers,
        })
    }

    /// The built-in checker that `spec` names, if it names one.
    pub fn parse(spec: &str) -> Result<Option<Self>> {
        let spec = spec.trim().to_lowercase();
        Ok(Some(match spec.split_once(':').unwrap_or((&spec, "")) {
            ("lines", "") => Self::Lines,
            ("exact", "") => Self::Exact,
            ("tokens", "") => Self::TOKENS,
            ("float", "") => Self::within(Some(1e-6), false),
            ("float", settings) => {
                let error = settings.strip_suffix(":exact-integers");
                Self::within(Some(tolerance(error.unwrap_or(settings))?), error.is_some())
            }
            ("kattis", flags) => Self::Tokens(TokenRules::from_strict_flags(
                &flags.split_whitespace().collect::<Vec<_>>(),
            )?),
            _ => {
                return Ok(TESTLIB
                    .iter()
                    .find(|(name, _)| *name == spec)
                    .map(|&(_, kind)| Self::Testlib(kind)));
            }
        }))
    }
}

impl Checker {
    /// Reads the name of a built-in checker, or else the path of a program from `base`.
    pub fn parse(spec: &str, base: &Path, protocol: Protocol) -> Result<Self> {
        if let Some(comparison) = Comparison::parse(spec)? {
            return Ok(Self::Builtin(comparison));
        }
        let source = Source::existing(&base.join(spec)).map_err(|_| {
            let names = ["lines", "tokens", "exact", "float:1e-6", "kattis"].into_iter();
            let names: Vec<_> = names.chain(TESTLIB.map(|(name, _)| name)).collect();
            anyhow!(
                "the checker {spec:?} is neither built in nor a file; {}",
                text::suggest(spec, &names)
            )
        })?;
        Ok(Self::Programs(vec![Jury { source, protocol }]))
    }
}
