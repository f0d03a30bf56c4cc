//! Scores from a scorer, from a checker and from the solution itself, and how they are shown.

use super::{SCORED, contest, numbers, scores, write_solution};
use crate::support::{PYTHON, TestFolder, kattis, require};

#[test]
fn solutions_are_ranked_by_their_relative_scores_and_not_by_their_totals() {
    require!(PYTHON);
    let folder = contest(3);
    write_solution(&folder, "steady", "n");
    write_solution(&folder, "uneven", "{10: 5, 20: 10, 30: 50}[n]");
    let output = folder.run(&format!("steady uneven {SCORED} --objective min")).exits(0);
    assert_eq!(numbers(&output, "/standing/relative"), [0.5, 0.5, 1.0, 1.0, 1.0, 0.6]);
    insta::assert_snapshot!(output.screen());
    assert!(!folder.exists("vis.html"));
}

#[test]
fn no_score_and_a_score_of_zero_are_wrong_and_the_rerun_line_repeats_that() {
    require!(PYTHON);
    let folder = contest(4);
    // The outputs of some earlier run are no answers.
    folder.write("tools/out/0000.txt", "99\n");
    write_solution(&folder, "a", "{10: 0.5, 20: '', 30: 0, 40: 'many'}[n]");
    let output = folder
        .run("a --tests tools --scorer tools/vis --objective max")
        .exits(1)
        .has_verdicts("AC WA WA WA")
        .says("expected one number")
        .says("the scorer printed no line such as `Score = 123`")
        .says("judge run a --tests tools --scorer tools/vis --objective max --case 0001");
    assert_eq!(output.report["solutions"][0]["score"], 0.5);
    assert_eq!(output.report["solutions"][0]["relative"], 0.25);
}

#[test]
fn the_inputs_that_come_with_the_tools_are_found() {
    require!(PYTHON);
    let folder = contest(1);
    folder.write("tools/in/0000.txt:Zone.Identifier", "[ZoneTransfer]");
    write_solution(&folder, "a", "n");
    folder.run("a --scorer tools/vis").exits(0).has_cases("0000").says("the tests in tools/in/");
}

#[test]
fn a_scorer_that_is_given_as_a_checker_does_not_pass_in_silence() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[]);
    folder.write_program("vis", "import sys\nprint('Score =', open(sys.argv[2]).read() or 0)");
    folder.write_program("empty", "pass");
    folder.write_program("seven", "print(7)");
    folder.run("empty --checker vis").exits(1).has_verdicts("WA");
    folder.run("seven --checker vis").exits(0).says("name it with --scorer");
    assert_eq!(scores(&folder.run("seven --checker vis --objective max").exits(0)), [7.0]);
}

#[test]
fn without_a_scorer_the_solutions_own_last_score_counts() {
    require!(PYTHON);
    let folder = contest(3);
    let script = "
        import sys
        n = int(input().split()[0])
        print('Score = 1000')
        if n < 30:
            sys.stderr.write(f'Score = 1\\r\\nScore = {n - 10}\\r\\ncost: {2 * n}\\r\\n')";
    folder.write_program("a", script);
    folder.run("a --tests tools/in").exits(2).says("add --objective max or --objective min");
    let output = folder.run("a --tests tools/in --objective MIN").has_verdicts("WA AC WA");
    assert_eq!(scores(&output.says("no score: standard error has no line")), [-1.0, 10.0, -1.0]);
    let output = folder.run(r"a --tests tools/in --score-pattern 'cost: (\d+)$'");
    assert_eq!(scores(&output), [20.0, 40.0, -1.0]);
    folder.judge("run a --score-pattern cost").exits(2).says("needs parentheses around the number");
}

#[test]
fn the_keys_of_problem_toml_do_what_the_options_do() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write_program("problems/tour/vis", "import sys\nprint(open(sys.argv[2]).read())");
    write_solution(&folder, "problems/tour/a", "n");
    folder.write("testdata/tour/0000.txt", "3\n");
    let manifest = "scorer = 'vis'\nobjective = 'min'\nscore_pattern = '^(\\d+)$'\n";
    folder.write("problems/tour/problem.toml", format!("{manifest}[[solutions]]\nsource = 'a'"));
    assert_eq!(scores(&folder.run("all").exits(0).says("lower is better")), [3.0]);
    folder.judge("verify tour").exits(0);

    folder.write("problems/tour/problem.toml", format!("{manifest}checker = 'tokens'"));
    folder.run("all").exits(2).says("takes the place of the checker; remove one of the keys");
}

#[test]
fn with_an_objective_a_share_of_testlib_is_accepted() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[]);
    folder.write_program("check", "import sys\nsys.stderr.write('points 0.25')\nsys.exit(7)");
    folder.write_program("a", "pass");
    folder.run("a --checker check").has_verdicts("WA");
    let output = folder.run("a --checker check --objective max").exits(0).has_verdicts("AC");
    assert_eq!(scores(&output), [0.25]);
}

#[test]
fn a_kattis_package_is_ranked_by_its_own_objective() {
    require!(PYTHON);
    let folder =
        kattis::package("type: scoring\nvalidation: custom score\nscoring: {objective: min}");
    let validator = "import sys\nopen(sys.argv[3] + 'score.txt', 'w').write(input())\nsys.exit(42)";
    folder.write("p/output_validators/score.py", validator);
    write_solution(&folder, "low", "2");
    write_solution(&folder, "high", "8");
    let output = folder.run("low high --tests p -t 2").exits(0).says("lower is better");
    assert_eq!(output.report["solutions"][0]["relative"], 1.0);
    assert_eq!(output.report["solutions"][1]["relative"], 0.25);
}

#[test]
fn outputs_are_kept_for_a_visualiser_but_never_over_a_test_file() {
    require!(PYTHON);
    let folder = contest(2);
    write_solution(&folder, "a", "n");
    write_solution(&folder, "b", "'wrong and long'");
    folder.run(&format!("a {SCORED} --keep-output tools/out")).exits(0);
    assert_eq!(folder.read("tools/out/0001.txt"), "20\n");
    folder.run(&format!("a b {SCORED} --keep-output both")).exits(1);
    assert_eq!(folder.read("both/b/0000.txt"), "wrong and long\n");
    folder.run(&format!("a {SCORED} --keep-output tools/in")).exits(2).says("is a test file");
    assert_eq!(folder.read("tools/in/0000.txt"), "10 7\n");

    let plain = TestFolder::with_sum();
    plain.run("sum --keep-output seen").exits(0);
    assert_eq!(plain.read("seen/2.txt"), "12\n");
    assert!(!plain.exists(".judge-scores"));
}

#[test]
fn the_page_plots_each_parameter_that_varies_and_the_history() {
    require!(PYTHON);
    let folder = contest(3);
    write_solution(&folder, "a", "n");
    folder.run(&format!("a {SCORED} --note '<b>first</b>'")).exits(0);
    write_solution(&folder, "a", "20");
    folder.judge(&format!("run a {SCORED} --json run.json")).exits(0);
    folder.judge("report run.json --html run.html").exits(0).says("88.89%");
    let page = folder.read("run.html");
    assert!(page.contains("by number 1 of") && !page.contains("by number 2 of"), "{page}");
    assert!(page.contains("<title>a on 0002: 66.67%</title>"), "{page}");
    assert!(page.contains("83.33% on 3 cases · &lt;b&gt;first&lt;/b&gt;</title>"), "{page}");
}

#[test]
fn shards_of_a_scored_run_add_up() {
    require!(PYTHON);
    let folder = contest(6);
    write_solution(&folder, "a", "n");
    folder.judge(&format!("run a {SCORED} --json old.json")).exits(0);
    write_solution(&folder, "a", "n // 2");
    for index in 1..=2 {
        folder.judge(&format!(
            "run a {SCORED} --baseline old.json --shard {index}/2 --json {index}.json"
        ));
    }
    let merged = folder.judge("report 1.json 2.json").exits(1);
    merged.says("score 105").says("50.00%").says("210 → 105").says("0 wins, 6 losses");
}
