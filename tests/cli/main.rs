//! The behaviour of `judge`, tested through the real binary. Start with [`support`] to add a test.

// Some imports serve only tests that are for Unix.
#![cfg_attr(not(unix), allow(unused_imports))]

mod add;
mod archives;
mod authoring;
mod blame;
mod build_options;
mod builds;
mod bundle;
mod checkers;
mod cms;
mod damage;
mod discovery;
mod domjudge;
mod editors;
mod scores;
mod screen;
mod shorthand;
mod tps;
mod typing;
// The edits include links, which only Unix makes freely.
#[cfg(unix)]
mod edit_sequences;
mod exec;
mod failed_runs;
mod first_release;
mod generated_cases;
mod grade;
mod interactive;
mod kattis;
mod kattis_details;
mod kattis_programs;
mod languages;
mod launcher;
mod left_out;
mod library_verification;
mod limits;
mod listen;
// The tests judge each package again, and its adapters are built for Unix.
#[cfg(unix)]
mod pack;
mod passed_over;
mod polygon;
mod program_folders;
mod protection;
mod regressions;
mod reports;
mod resilience;
mod running;
mod runtimes;
// Only Linux has the sandbox.
#[cfg(target_os = "linux")]
mod sandbox;
#[cfg(target_os = "linux")]
mod sandbox_interpreters;
// Only Unix has signals.
#[cfg(unix)]
mod signals;
mod stale_builds;
mod stale_results;
mod stress;
mod stress_scale;
mod strict_verify;
mod submit;
mod support;
mod task_types;
mod whole_texts;
#[cfg(windows)]
mod windows;
mod wrong_tests;
