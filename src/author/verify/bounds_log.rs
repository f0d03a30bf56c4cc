//! The logs in which validators say which of their bounds an input has reached.

/// A way in which a validator is asked for a log, and writes it.
pub struct Convention {
    /// The option that takes the log's path.
    pub option: &'static str,
    /// A validator is asked only if one of its files has one of these.
    pub signs: &'static [&'static str],
    pub parse: fn(&str) -> Vec<Bound>,
}

/// Those of `testlib.h`, and of BAPCtools' `validation.h`.
pub const CONVENTIONS: [Convention; 2] = [
    Convention {
        option: "--testOverviewLogFileName",
        signs: &["testOverviewLogFileName", "registerValidation"],
        parse: parse_testlib,
    },
    Convention {
        option: "--constraints_file",
        signs: &["constraints_file"],
        parse: parse_bapctools,
    },
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Lower,
    Upper,
    /// It is no bound, but a property that the validator has named.
    Feature,
}

/// What a log says of one bound.
#[derive(Debug, PartialEq)]
pub struct Bound {
    pub variable: String,
    pub side: Side,
    /// The bound itself, if the log gives it.
    pub value: Option<String>,
    pub is_reached: bool,
}

impl Bound {
    fn new(variable: &str, side: Side, value: Option<&str>, is_reached: bool) -> Self {
        Self { variable: variable.to_owned(), side, value: value.map(str::to_owned), is_reached }
    }
}

/// Reads lines such as `"n": min-value-hit`, `feature "odd": hit` and `constant-bounds "n": 1 ?`.
fn parse_testlib(log: &str) -> Vec<Bound> {
    let mut bounds = Vec::new();
    for line in log.lines() {
        let Some((kind, rest)) = line.split_once('"') else { continue };
        let Some((variable, facts)) = rest.rsplit_once("\":") else { continue };
        let facts: Vec<&str> = facts.split_whitespace().collect();
        match (kind.trim(), facts.as_slice()) {
            ("", _) => bounds.extend([
                Bound::new(variable, Side::Lower, None, facts.contains(&"min-value-hit")),
                Bound::new(variable, Side::Upper, None, facts.contains(&"max-value-hit")),
            ]),
            ("feature", _) => {
                bounds.push(Bound::new(variable, Side::Feature, None, facts == ["hit"]))
            }
            ("constant-bounds", &[lower, upper]) => {
                for bound in bounds.iter_mut().filter(|bound| bound.variable == variable) {
                    let value = if bound.side == Side::Lower { lower } else { upper };
                    bound.value = (value != "?").then(|| value.to_owned());
                }
            }
            _ => {}
        }
    }
    bounds
}

/// Reads lines of `PLACE NAME HAS_LOWER HAS_UPPER LEAST GREATEST LOWER UPPER`.
fn parse_bapctools(log: &str) -> Vec<Bound> {
    let mut bounds = Vec::new();
    for line in log.lines() {
        let fields: Vec<&str> = line.split_whitespace().collect();
        if let [_, variable, has_lower, has_upper, _, _, lower, upper] = fields[..] {
            bounds.push(Bound::new(variable, Side::Lower, Some(lower), has_lower == "1"));
            bounds.push(Bound::new(variable, Side::Upper, Some(upper), has_upper == "1"));
        }
    }
    bounds
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_kinds_of_log_are_read() {
        let n = |upper| {
            [
                Bound::new("n", Side::Lower, Some("1"), true),
                Bound::new("n", Side::Upper, upper, false),
            ]
        };
        assert_eq!(parse_bapctools("LocationNotSupported:n n 1 0 1 7 1 100\n"), n(Some("100")));

        let log =
            "\"n\": min-value-hit\nfeature \"odd\":\nconstant-bounds \"n\": 1 ?\nvariable \"n\"\n";
        let bounds = parse_testlib(log);
        assert_eq!(bounds[..2], n(None));
        assert_eq!(bounds[2..], [Bound::new("odd", Side::Feature, None, false)]);
    }
}
