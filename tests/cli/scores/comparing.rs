//! `--against` and `--baseline` on scores.

use super::{SCORED, contest, write_solution};
use crate::support::{Output, PYTHON, TestFolder, commit_everything, literal, require};

fn finding(output: &Output) -> &str {
    output.report["comparison"]["scores"][0]["finding"].as_str().unwrap()
}

#[test]
fn a_worse_score_fails_the_run_and_the_cases_that_moved_most_are_named() {
    require!(PYTHON, "git");
    let folder = contest(8);
    write_solution(&folder, "a", "100");
    commit_everything(&folder);
    write_solution(&folder, "a", "99 if n == 10 else 100 if n == 20 else 100 + n");
    let line = format!("a {SCORED} --against HEAD --budget 1ms --junit run.xml");
    let output = folder.run(&format!("{line} --objective min")).exits(1);
    let comparison = output.screen();
    let scores = comparison.lines().skip_while(|line| !line.contains("worse score"));
    insta::assert_snapshot!(Vec::from_iter(scores).join("\n"));
    assert!(folder.read("run.xml").contains("worse score: 800 → 1129"));
    assert_eq!(finding(&folder.run(&format!("{line} --objective max")).exits(0)), "better");
}

#[test]
fn scores_that_move_both_ways_are_no_regression() {
    require!(PYTHON);
    let folder = contest(6);
    write_solution(&folder, "a", "100");
    folder.run(&format!("a {SCORED}")).exits(0);
    assert_eq!(finding(&folder.run(&format!("a {SCORED} --baseline 1")).exits(0)), "same");
    write_solution(&folder, "a", "103 if n % 20 else 95");
    let output = folder.run(&format!("a {SCORED} --baseline 1")).exits(0);
    assert_eq!(finding(&output.says("6 with another score").omits("unchanged")), "unclear");
}

#[test]
fn a_loss_on_one_case_is_sure_only_if_it_is_repeated() {
    require!(PYTHON);
    let folder = contest(1);
    write_solution(&folder, "a", "100");
    folder.run(&format!("a {SCORED}")).exits(0);
    write_solution(&folder, "a", "99");
    assert_eq!(finding(&folder.run(&format!("a {SCORED} --baseline 1")).exits(1)), "worse");

    let tally = literal(folder.path("tally"));
    let script = format!(
        "tally = open({tally}, 'a')\nprint([90, 108, 93, 104][tally.tell()])\ntally.write('x')"
    );
    folder.write_program("a", &script);
    assert_eq!(finding(&folder.run(&format!("a {SCORED} --baseline 1")).exits(0)), "unclear");
}

#[test]
fn a_solution_that_uses_its_whole_time_is_not_slower_but_a_quick_one_can_be() {
    require!(PYTHON);
    let folder = contest(1);
    let write_busy = |seconds: f64| {
        let script = format!("import time\nwhile time.process_time() < {seconds}: pass\nprint(5)");
        folder.write_program("a", &script);
    };
    write_busy(0.0);
    folder.run(&format!("a {SCORED}")).exits(0);
    write_busy(0.4);
    folder.run(&format!("a {SCORED} --baseline 1 -t 0.5")).exits(0).omits("close to the time");
    folder.run(&format!("a {SCORED} --baseline 1 -t 60")).exits(1).says("1 slower");
}

#[test]
fn the_points_of_a_checker_are_compared_without_an_objective() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[]);
    let checker = "import sys\nsys.stderr.write('points ' + open(sys.argv[2]).read())\nsys.exit(7)";
    folder.write_program("check", checker);
    folder.write_program("a", "print(1000)");
    folder.judge("run a --checker check --json old.json").exits(0).says("score 1000");
    folder.write_program("a", "print(200)");
    folder.run("a --checker check --baseline old.json").exits(1).says("mean change -80%");
}

/// A folder with the problem `p`, of one subtask, whose checker takes an output for its share.
fn problem_with_shares() -> TestFolder {
    let folder = TestFolder::new();
    let checker = "import sys\nsys.stderr.write('points ' + open(sys.argv[2]).read())\nsys.exit(7)";
    folder.write_program("p/check", checker);
    let manifest = "
        checker = 'check'
        groups = [{ name = 'all', points = 100 }]
        solutions = [{ source = 'a', expect = ['AC', 'WA'] }]";
    folder.write_text("p/problem.toml", manifest);
    folder.write_case("p/all/1", "1", "");
    folder
}

#[test]
fn with_subtasks_the_total_decides() {
    require!(PYTHON);
    let folder = problem_with_shares();
    folder.write_case("p/all/2", "2", "");
    write_solution(&folder, "p/a", "0.5");
    folder.judge("run p --json old.json").exits(0);
    // The mean of the cases rises, but a subtask is worth its least.
    write_solution(&folder, "p/a", "0.4 if n == 1 else 0.9");
    folder.run("p --baseline old.json").exits(1).says("subtask all: 50 → 40").says("1 win, 1 loss");
    assert!(!folder.exists(".judge-scores"));
}

#[test]
fn a_share_that_wavers_around_the_full_score_is_no_regression() {
    require!(PYTHON);
    let folder = problem_with_shares();
    let tally = literal(folder.path("tally"));
    let script = format!(
        "tally = open({tally}, 'a')\nprint([1, 0.8, 1, 0.9, 1][tally.tell()])\ntally.write('x')"
    );
    folder.write_program("p/a", &script);
    folder.judge("run p --json old.json").exits(0);
    folder.run("p --baseline old.json").exits(0).says("no sure change").omits("newly failing");
}

#[test]
fn a_problem_may_have_its_totals_compared() {
    require!(PYTHON);
    let folder = contest(2);
    folder.write("problem.toml", "scorer = 'tools/vis'\nobjective = 'min'\ncompare_totals = true");
    write_solution(&folder, "a", "10 if n == 10 else 1000");
    folder.run("a").exits(0);
    write_solution(&folder, "a", "9 if n == 10 else 1010");
    folder.run("a --baseline 1").exits(1).says("1010 → 1019").says("the total decides");
}
