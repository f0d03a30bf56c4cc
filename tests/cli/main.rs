//! Behaviour, through the real binary.

mod authoring;
mod bundle;
mod checkers;
mod discovery;
mod interactive;
mod kattis;
mod languages;
mod limits;
mod listen;
mod polygon;
mod regressions;
mod reports;
mod resilience;
mod running;
mod sandbox;
mod stress;
mod submit;
mod support;
