//! The hot paths of the runner and of the solutions: `cargo bench`.

use std::fmt::Write;
use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};

const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// 4 MB of numbers, ten to a line.
fn numbers(decimals: usize, line_end: &str) -> String {
    let (mut random, mut text) = (fastrand::Rng::with_seed(1), String::new());
    for count in 1..=400_000 {
        let separator = if count % 10 == 0 { line_end } else { " " };
        _ = write!(text, "{:.decimals$}{separator}", 1e6 * random.f64());
    }
    text
}

/// Outputs that are right but not identical, since identical ones never reach most checkers.
fn checkers(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("checker");
    let integers = (numbers(0, " \r\n"), numbers(0, "\n"));
    let reals = (numbers(7, "\n"), numbers(3, "\n"));
    let same = (numbers(0, "\n"), numbers(0, "\n"));
    let contests = [
        ("exact", &same),
        ("lines", &integers),
        ("tokens", &integers),
        ("ncmp", &integers),
        ("float:1e-3", &reals),
        ("rcmp4", &same),
    ];
    for (checker, (output, answer)) in contests {
        group.throughput(Throughput::Bytes(output.len() as u64));
        group.bench_function(checker, |bencher| {
            bencher.iter(|| {
                assert!(
                    judge::accepts(checker, black_box(output.as_bytes()), answer.as_bytes())
                        .unwrap()
                )
            });
        });
    }
}

fn run(folder: &Path, args: &[&str]) {
    assert!(
        Command::new(JUDGE)
            .args(args)
            .current_dir(folder)
            .stdout(Stdio::null())
            .status()
            .unwrap()
            .success()
    );
}

/// The whole command, on one case and on many.
fn runner(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("run");
    group.sample_size(10);
    for cases in [1, 1000] {
        let folder = tempfile::tempdir().unwrap();
        for (case, extension) in (0..cases).flat_map(|case| [(case, "in"), (case, "ans")]) {
            fs::write(folder.path().join(format!("{case}.{extension}")), format!("{case}\n"))
                .unwrap();
        }
        group.throughput(Throughput::Elements(cases));
        group.bench_function(format!("{cases} cases"), |bencher| {
            bencher.iter(|| {
                run(folder.path(), &["run", "--command", "cat", "--tests", ".", "-j", "1"])
            });
        });
    }
}

/// Each solution on its problem's test data.
fn solutions(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("solution");
    group.sample_size(10);
    for solution in ["matrix-shift/matrix-shift", "light-up/light-up", "cube-cfop/cube-cfop"] {
        let judge = || run(Path::new(env!("CARGO_MANIFEST_DIR")), &["run", solution, "-j", "1"]);
        judge();
        group.bench_function(solution, |bencher| bencher.iter(judge));
    }
}

criterion_group!(benches, checkers, runner, solutions);
criterion_main!(benches);
