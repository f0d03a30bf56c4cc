//! Matches the arguments of a macro call against the pattern of one rule.
//!
//! A repetition takes as many rounds as it can, and gives rounds back if the rest of the pattern
//! then fails. The compiler accepts only patterns that leave no doubt, so little is ever given back,
//! and a budget of steps bounds the cost of the others.

use std::collections::HashMap;
use std::ops::Range;

use super::fragment::end_of_fragment;
use super::repetition::{Repetition, variable_at};
use crate::bundle::rust::syntax::{Kind, Tokens};

/// What a variable of a pattern has taken.
#[derive(Clone)]
pub enum Capture {
    Tokens(Range<usize>),
    /// What it took in each round of a repetition.
    Rounds(Vec<Capture>),
}

pub type Captures<'a> = HashMap<&'a str, Capture>;

/// One round of a repetition.
struct Round<'a> {
    captures: Captures<'a>,
    /// The first token of the input that it has not taken.
    end: usize,
}

pub struct Matcher<'a, 'steps> {
    pub tokens: &'a Tokens,
    /// How much work may still be done. Every match fails once it is 0.
    pub steps_left: &'steps mut usize,
}

/// How much of the input a pattern has to take.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    All,
    Start,
}

impl<'a> Matcher<'a, '_> {
    /// What the variables of `pattern` take, if it matches the whole of `input`.
    pub fn captures(&mut self, pattern: Range<usize>, input: Range<usize>) -> Option<Captures<'a>> {
        Some(self.take(pattern, input, Extent::All)?.captures)
    }

    fn take(
        &mut self,
        mut pattern: Range<usize>,
        mut input: Range<usize>,
        extent: Extent,
    ) -> Option<Round<'a>> {
        let tokens = self.tokens;
        let mut captures = Captures::new();
        while !pattern.is_empty() {
            *self.steps_left = self.steps_left.checked_sub(1)?;
            let next = pattern.start;
            if let Some(repetition) = Repetition::at(tokens, next) {
                let mut rest = self.take_repetition(&repetition, pattern.end, input, extent)?;
                rest.captures.extend(captures);
                return Some(rest);
            }
            if let Some(name) = variable_at(tokens, next) {
                let end = end_of_fragment(tokens, tokens.at(next + 3), input.clone())?;
                captures.insert(name, Capture::Tokens(input.start..end));
                (pattern.start, input.start) = (next + 4, end);
                continue;
            }
            if input.is_empty() || tokens.at(next) != tokens.at(input.start) {
                return None;
            }
            if tokens.is(next, Kind::Open) {
                captures.extend(self.captures(tokens.inside(next), tokens.inside(input.start))?);
            }
            (pattern.start, input.start) =
                (tokens.after_tree(next), tokens.after_tree(input.start));
        }
        (extent == Extent::Start || input.is_empty())
            .then_some(Round { captures, end: input.start })
    }

    /// Matches a repetition, and the rest of its pattern up to `pattern_end`.
    fn take_repetition(
        &mut self,
        repetition: &Repetition,
        pattern_end: usize,
        input: Range<usize>,
        extent: Extent,
    ) -> Option<Round<'a>> {
        let mut rounds = self.all_rounds(repetition, input.clone());
        while repetition.may_be_empty || !rounds.is_empty() {
            let start = rounds.last().map_or(input.start, |round| round.end);
            if let Some(mut rest) = self.take(repetition.end..pattern_end, start..input.end, extent)
            {
                for name in repetition.variables(self.tokens) {
                    let taken = rounds.iter().filter_map(|round| round.captures.get(name).cloned());
                    rest.captures.insert(name, Capture::Rounds(taken.collect()));
                }
                return Some(rest);
            }
            rounds.pop()?;
        }
        None
    }

    /// As many rounds as `input` starts with. A round that takes nothing does not count.
    fn all_rounds(&mut self, repetition: &Repetition, mut input: Range<usize>) -> Vec<Round<'a>> {
        let mut rounds = Vec::new();
        while let Some(round) = self.take(repetition.body.clone(), input.clone(), Extent::Start)
            && round.end > input.start
        {
            let rest = round.end..input.end;
            rounds.push(round);
            match self.take(repetition.separator.clone(), rest, Extent::Start) {
                Some(separator) if repetition.may_repeat => input.start = separator.end,
                _ => break,
            }
        }
        rounds
    }
}
