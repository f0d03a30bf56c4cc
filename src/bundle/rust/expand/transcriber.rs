//! Chooses the first rule of a macro that matches a call, and fills in its template.

use std::collections::HashMap;
use std::ops::Range;

use super::matcher::{Capture, Matcher};
use super::repetition::{Repetition, variable_at};
use crate::bundle::rust::syntax::{Kind, Tokens};

/// What each variable stands for in the current round of the repetitions around it.
type Values<'a> = HashMap<&'a str, &'a Capture>;

/// The tokens that a call expands to, by one step. `rules` and `arguments` are the opening brackets
/// of the definition and of the call.
///
/// The work is taken off `steps_left`. There is no result if that runs out, or if no rule matches.
pub fn expand(
    tokens: &Tokens,
    rules: usize,
    arguments: usize,
    steps_left: &mut usize,
) -> Option<Vec<usize>> {
    for Rule { pattern, template } in rules_in(tokens, rules) {
        let mut matcher = Matcher { tokens, steps_left };
        if let Some(captures) = matcher.captures(pattern, tokens.inside(arguments)) {
            let values = captures.iter().map(|(&name, capture)| (name, capture)).collect();
            let mut transcriber = Transcriber { tokens, steps_left, output: Vec::new() };
            transcriber.fill(template, &values)?;
            return Some(transcriber.output);
        }
    }
    None
}

/// One `(pattern) => {template}` of a macro, by the tokens between the brackets.
pub struct Rule {
    pub pattern: Range<usize>,
    pub template: Range<usize>,
}

/// The rules inside the bracket at `open`.
pub fn rules_in(tokens: &Tokens, open: usize) -> Vec<Rule> {
    let mut rules = Vec::new();
    let mut pattern = open + 1;
    // `=>` is two tokens.
    while tokens.is(pattern, Kind::Open) && tokens.is(tokens.after_tree(pattern) + 2, Kind::Open) {
        let template = tokens.after_tree(pattern) + 2;
        rules.push(Rule { pattern: tokens.inside(pattern), template: tokens.inside(template) });
        pattern = tokens.after_tree(template);
        if tokens.at(pattern) == ";" {
            pattern += 1;
        }
    }
    rules
}

struct Transcriber<'a> {
    tokens: &'a Tokens,
    steps_left: &'a mut usize,
    output: Vec<usize>,
}

impl Transcriber<'_> {
    fn write(&mut self, range: Range<usize>) -> Option<()> {
        *self.steps_left = self.steps_left.checked_sub(range.len() + 1)?;
        self.output.extend(range);
        Some(())
    }

    fn fill(&mut self, template: Range<usize>, values: &Values) -> Option<()> {
        let tokens = self.tokens;
        let mut index = template.start;
        while index < template.end {
            if let Some(repetition) = Repetition::at(tokens, index) {
                self.fill_rounds(&repetition, values)?;
                index = repetition.end;
                continue;
            }
            let (written, length) = match variable_at(tokens, index) {
                Some("crate") => (index + 1..index + 2, 2),
                Some(name) => match values.get(name) {
                    Some(Capture::Tokens(taken)) => (taken.clone(), 2),
                    Some(Capture::Rounds(_)) => return None,
                    // The variable belongs to a macro that this one defines.
                    None => (index..index + 2, 2),
                },
                None => (index..index + 1, 1),
            };
            self.write(written)?;
            index += length;
        }
        Some(())
    }

    /// Fills in the body once for each round that its variables have.
    fn fill_rounds(&mut self, repetition: &Repetition, values: &Values) -> Option<()> {
        let mut repeating = Vec::new();
        for name in repetition.variables(self.tokens) {
            if let Some((&name, Capture::Rounds(rounds))) = values.get_key_value(name) {
                repeating.push((name, rounds));
            }
        }
        let count = repeating.first()?.1.len();
        let mut inner_values = values.clone();
        for round in 0..count {
            if round > 0 {
                self.write(repetition.separator.clone())?;
            }
            for &(name, rounds) in &repeating {
                inner_values.insert(name, rounds.get(round)?);
            }
            self.fill(repetition.body.clone(), &inner_values)?;
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expansion(rules: &str, arguments: &str, mut steps: usize) -> Option<String> {
        let tokens = Tokens::new(format!("{{ {rules} }} ({arguments})")).unwrap();
        let output = expand(&tokens, 0, tokens.after_tree(0), &mut steps)?;
        Some(output.iter().map(|&index| tokens.at(index)).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn the_first_matching_rule_is_filled_in() {
        let cases = [
            ("() => { a }; ($x:ident) => { $crate::$x }", "b", Some("crate :: b")),
            ("($($t:ty)*) => { $(f($t);)* }", "u8 V<u8>", Some("f ( u8 ) ; f ( V < u8 > ) ;")),
            ("($($a:ident),+ $(,)?) => { $($a)|* }", "x, y,", Some("x | y")),
            (
                "($n:tt: $($a:ident [$($b:tt)*])*) => { $($($n $a $b)*)* }",
                "0: x [1 2] y []",
                Some("0 x 1 0 x 2"),
            ),
            ("($a:ident $(<$($p:ident),+>)? = $t:ty) => { $a $($($p)+)? }", "S = u8", Some("S")),
            ("(@inner $a:tt) => { 1 }; ($a:expr) => { 2 }", "a + b", Some("2")),
            ("($n:ident) => { m! $n { $x } }", "a", Some("m ! a { $ x }")),
            ("($($a:ident)+) => { 1 }", "", None),
            ("($($a:ident)*) => { $a }", "x", None),
        ];
        for (rules, arguments, expected) in cases {
            assert_eq!(expansion(rules, arguments, 1000).as_deref(), expected, "{rules}");
        }
    }

    #[test]
    fn there_is_no_expansion_once_the_steps_run_out() {
        let arguments = "a ".repeat(100);
        assert!(expansion("($($a:tt)*) => { $($a)* }", &arguments, 1000).is_some());
        assert!(expansion("($($a:tt)*) => { $($a)* }", &arguments, 200).is_none());
    }
}
