//! The best scores and their outputs, which are the user's data.

use std::process::Stdio;

use super::{SCORED, SCORER, bests, contest, write_solution};
use crate::support::{PYTHON, literal, require, wait_for_pid};

#[test]
fn a_best_score_belongs_to_its_input_and_outlives_the_cache() {
    require!(PYTHON);
    let folder = contest(3).with_private_cache();
    write_solution(&folder, "a", "{10: 5, 20: 50, 30: 5}[n]");
    folder.run(&format!("a {SCORED}")).exits(0);
    folder.remove_folder("../cache");
    folder.write("other/x.txt", "\u{feff}20 7\r\n");
    folder.write("tools/in/0002.txt", "30 8\n");
    write_solution(&folder, "a", "{10: 6, 20: 4, 30: 3}[n]");

    assert_eq!(bests(&folder.run(&format!("a {SCORED}")).says("1 new best")), [6.0, 50.0, 3.0]);
    folder.judge("history --best-outputs best").exits(0).says("Wrote 3 best outputs");
    assert_eq!([folder.read("best/0000.txt"), folder.read("best/0001.txt")], ["6\n", "50\n"]);
    assert_eq!(bests(&folder.run("a --tests other --scorer tools/vis")), [50.0]);
    // The outputs that were best are all that is known of the other direction.
    assert_eq!(bests(&folder.run(&format!("a {SCORED} --objective min"))), [6.0, 4.0, 3.0]);
    assert_eq!(bests(&folder.run(&format!("a {SCORED}"))), [6.0, 50.0, 3.0]);

    folder.write("best/0000.txt", "mine");
    folder.judge("history --best-outputs best").exits(2).says("is there already");
}

#[test]
fn the_best_outputs_are_scored_again_when_the_scorer_changes() {
    require!(PYTHON);
    let folder = contest(2);
    write_solution(&folder, "a", "100 * n");
    folder.run(&format!("a {SCORED}")).exits(0);
    let stricter = SCORER.replace("words[0] if", "int(words[0]) % 2000 // 10 if");
    folder.write_program("tools/vis", &stricter);
    write_solution(&folder, "a", "50");
    for _ in 0..2 {
        assert_eq!(bests(&folder.run(&format!("a {SCORED}")).exits(0)), [100.0, 5.0]);
    }
}

#[test]
fn a_scorer_that_is_broken_for_a_while_costs_no_output() {
    require!(PYTHON);
    let folder = contest(1);
    write_solution(&folder, "a", "100");
    write_solution(&folder, "b", "95");
    folder.run(&format!("a b {SCORED}")).exits(0);
    folder.write_program("tools/vis", &SCORER.replace("words[0] if", "120 - int(words[0]) if"));
    folder.run(&format!("b {SCORED} --baseline 2")).says("run 2 was scored by another scorer");
    folder.judge("history 2").says("95.00%");
    folder.write_program("tools/vis", SCORER);
    assert_eq!(bests(&folder.run(&format!("b {SCORED}"))), [100.0]);
    folder.judge("history --best-outputs best").exits(0);
    assert_eq!(folder.read("best/0000.txt"), "100\n");
}

#[test]
fn another_pattern_gives_other_bests() {
    require!(PYTHON);
    let folder = contest(1);
    folder.write_program("a", "import sys\nsys.stderr.write('Score = 5\\nsteps: 900')");
    folder.run(r"a --tests tools/in --score-pattern 'steps: (\d+)'").exits(0);
    assert_eq!(bests(&folder.run("a --tests tools/in --objective max")), [5.0]);
}

#[test]
fn no_record_leaves_everything_as_it_is() {
    require!(PYTHON);
    let folder = contest(1);
    write_solution(&folder, "a", "9");
    folder.run(&format!("a {SCORED} --no-record")).exits(0).says("100.00%");
    assert!(!folder.exists(".judge-scores"));
}

#[test]
fn a_run_that_is_killed_keeps_the_bests_that_it_had_found() {
    require!(PYTHON);
    let folder = contest(2);
    let script = format!(
        "
        import os, time
        if input().startswith('20'):
            open({}, 'w').write(f'{{os.getpid()}}\\n')
            time.sleep(20)
        print(77)",
        literal(folder.path("pid"))
    );
    folder.write_program("a", &script);
    let running = folder.start(&format!("run a {SCORED} -j 1 -t 30"));
    wait_for_pid(&folder.path("pid"));
    drop(running);
    write_solution(&folder, "a", "1");
    assert_eq!(bests(&folder.run(&format!("a {SCORED}")).exits(0)), [77.0, 1.0]);
}

#[test]
fn runs_at_the_same_time_lose_nothing() {
    require!(PYTHON);
    let folder = contest(4);
    let mut runs = Vec::new();
    for index in 0..4 {
        write_solution(
            &folder,
            &format!("s{index}"),
            &format!("100 if n == {} else 1", 10 * (index + 1)),
        );
    }
    for index in 0..4 {
        let mut command = folder.judge_command(&format!("run s{index} {SCORED}"));
        runs.push(command.stdout(Stdio::null()).spawn().unwrap());
    }
    for mut run in runs {
        assert!(run.wait().unwrap().success());
    }
    assert_eq!(bests(&folder.run(&format!("s0 {SCORED}")).says("run 5")), [100.0; 4]);
}

#[test]
fn a_folder_that_cannot_hold_the_scores_costs_only_a_warning() {
    require!(PYTHON);
    let folder = contest(1);
    folder.write(".judge-scores", "a file");
    write_solution(&folder, "a", "9");
    folder.run(&format!("a {SCORED}")).exits(0).says("score 9").says("warning: the best scores");
}
