//! The editions of Rust, and which one a bundle is written in.

use crate::online_judge::OnlineJudge;

/// An edition, by its year.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Edition(pub u16);

impl Edition {
    /// The edition that a file outside any Cargo project is compiled as.
    pub const USUAL: Self = Self(2021);

    pub fn parse(year: &str) -> Self {
        year.parse().map_or(Self::USUAL, Self)
    }

    /// The edition to write a solution of this one in. That is its own if the online judge has it,
    /// or else the next later one that it has, or else its latest.
    pub fn nearest_at(self, judge: Option<&OnlineJudge>) -> Self {
        let years = judge.iter().flat_map(|judge| &judge.rust_editions);
        let mut available: Vec<u16> = years.map(|year| Self::parse(year).0).collect();
        available.sort_unstable();
        let nearest = available.iter().find(|&&year| year >= self.0).or(available.last());
        nearest.map_or(self, |&year| Self(year))
    }
}

impl std::fmt::Display for Edition {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}
