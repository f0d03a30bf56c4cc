//! `judge history`, and recorded runs as baselines.

use std::env;
use std::path::Path;

use super::{SCORED, bests, contest, write_solution};
use crate::support::{JUDGE, PYTHON, REPOSITORY, TestFolder, require};

#[test]
fn runs_are_listed_against_the_best_scores_of_today() {
    require!(PYTHON);
    let folder = contest(2);
    folder.judge("history").exits(2).says("no scored run has been recorded");
    write_solution(&folder, "a", "n");
    folder.run(&format!("a {SCORED} --note 'greedy \x1b[2J'")).exits(0);
    write_solution(&folder, "b", "40 if n == 10 else 0");
    folder.run(&format!("b {SCORED} -D DEPTH=3")).exits(1);
    insta::assert_snapshot!(folder.judge("history").screen());
    folder.judge("history a").exits(0).says("greedy").omits("DEPTH");
    folder.judge("history 7").exits(2).says("there is no run 7");
}

#[test]
fn a_run_gives_back_its_files_as_they_were() {
    require!(PYTHON);
    let folder = contest(1);
    let source = "import library\r\nprint(library.N)  # é\r\n";
    folder.write("a.py", source);
    folder.write("library.py", "N = 4\n");
    folder.run(&format!("a.py {SCORED}")).exits(0);
    folder.write("a.py", "print(5)");
    folder.write("library.py", "");
    folder.run(&format!("a.py {SCORED}")).exits(0);
    assert_eq!(folder.judge("history 1 --source").exits(0).stdout, source);
    assert_eq!(folder.judge("history 1 --file library.py").exits(0).stdout, "N = 4\n");
    assert_eq!(folder.judge("history --source").exits(0).stdout, "print(5)");
    folder.judge("history 1").exits(0).says("library.py");
}

#[test]
fn a_recorded_run_is_a_baseline_for_the_same_inputs_under_any_names() {
    require!(PYTHON);
    let folder = contest(2);
    write_solution(&folder, "a", "n");
    folder.run(&format!("a {SCORED} --baseline last")).exits(2).says("run once without --baseline");
    folder.run(&format!("a {SCORED}")).exits(0);
    folder.rename("tools/in/0001.txt", "tools/in/0007.txt");
    folder.write("tools/in/0000.txt", "11 7\n");
    write_solution(&folder, "b", "n - 1");
    let output = folder.run(&format!("b {SCORED} --baseline last")).exits(1);
    output.says("Against run 1").says("0007  20 → 19").says("run 1 lacks 1 case");
}

#[test]
fn the_last_run_is_one_of_the_same_problem_that_has_most_of_the_scores() {
    require!(PYTHON);
    let folder = contest(0);
    for problem in ["p", "q"] {
        let manifest = "scorer = '../../tools/vis'\nsolutions = [{ source = 'a' }]";
        folder.write(format!("problems/{problem}/problem.toml"), manifest);
        folder.write(format!("testdata/{problem}/1.in"), "10");
    }
    write_solution(&folder, "problems/p/a", "100");
    write_solution(&folder, "problems/q/a", "50");
    folder.run("all").exits(0);
    write_solution(&folder, "problems/p/a", "0");
    folder.run("p").exits(1);
    write_solution(&folder, "problems/p/a", "95");
    folder.run("all --baseline last").exits(1).says("p/a  100 → 95");
}

#[test]
fn a_damaged_or_newer_record_is_named_and_stops_nothing_else() {
    require!(PYTHON);
    let folder = contest(1);
    write_solution(&folder, "a", "n");
    folder.write(".judge-scores/runs/1.json", "{\"format\": 1, \"ti");
    folder.write(".judge-scores/runs/2.json", "{\"format\": 2}");
    folder.run(&format!("a {SCORED}")).exits(0).says("run 3");
    folder.judge("history").exits(0).says("1.json is damaged").says("2.json has format 2");
}

#[test]
fn scores_that_were_stored_in_format_1_still_open() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.copy_from(&Path::new(REPOSITORY).join("tests/fixtures/scores-format-1"));
    folder.rename("stored", ".judge-scores");
    folder.judge("history").exits(0).says("the first try").says("75.00%");
    assert!(folder.judge("history 1 --source").stdout.contains("Score ="));
    let output = folder.run("a.py --tests in --objective min --baseline 2").exits(0);
    assert_eq!(bests(&output), [10.0, 20.0]);
}

/// The manual's parameter search. `optuna` is a script beside the Python that has the package.
#[test]
fn the_manuals_search_finds_a_better_parameter() {
    require!("optuna", "g++");
    let folder = TestFolder::new();
    folder.copy_from(&Path::new(REPOSITORY).join("docs/examples/tuning"));
    let python = which::which("optuna").unwrap().with_file_name("python");
    let mut command = folder.command(python);
    let judge_folder = Path::new(JUDGE).parent().unwrap().to_owned();
    let search_path = env::var_os("PATH").unwrap();
    let folders = [judge_folder].into_iter().chain(env::split_paths(&search_path));
    command.env("PATH", env::join_paths(folders).unwrap());
    let output = folder.output(command.args(["tune.py", "8"])).exits(0);
    assert!(!folder.exists(".judge-scores"));

    let best = output.stdout.lines().last().unwrap();
    let total = |options: &str| {
        let output = folder.run(&format!("tour.cpp --tests in --objective min {options}")).exits(0);
        output.report["solutions"][0]["score"].as_f64().unwrap()
    };
    assert!(total(best) < total(""), "{best}");
}
