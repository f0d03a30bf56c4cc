//! `init`, `new`, `accept`, `gen` and `verify`, and subtasks in our own format.

use insta::assert_snapshot;

use crate::support::{
    Output, PYTHON, SUM, SUM_OF_SMALL, TestFolder, fixture, literal, require, unindent,
};

/// Prints its seed and its size, which make an input for `sum`.
const GENERATOR: &str = "import sys; print(*sys.argv[1:3])";

/// Rejects an input whose first number is above its argument, or else above 50.
const VALIDATOR: &str = "
    import sys
    most = int(sys.argv[1]) if sys.argv[1:] else 50
    if int(input().split()[0]) > most:
        print('a is too large', file=sys.stderr)
        sys.exit(3)";

/// A workspace with the problem `p`, whose `problem.toml` has these `settings` and the solution
/// `sum`. The program `small` is there for the settings to name.
fn workspace(settings: &str) -> TestFolder {
    let folder = TestFolder::new();
    folder.write_program("problems/p/sum", SUM);
    folder.write_program("problems/p/small", SUM_OF_SMALL);
    folder.write_program("problems/p/gen", GENERATOR);
    folder.write_program("problems/p/valid", VALIDATOR);
    let settings = unindent(settings);
    folder.write(
        "problems/p/problem.toml",
        format!("validator = 'valid'\ngenerator = 'gen'\n{settings}[[solutions]]\nsource = 'sum'"),
    );
    folder
}

#[test]
fn a_problem_starts_from_the_users_template_and_nothing_is_overwritten() {
    let folder = TestFolder::new();
    assert_snapshot!(folder.judge("init --language bash").screen());

    folder.write("templates/solution.sh", "# My template.\n");
    folder.judge("init --language bash").exits(0).says("already");
    assert_snapshot!(folder.judge("new a -t 500ms").screen());
    assert_eq!(folder.read("problems/a/solution.sh"), "# My template.\n");

    folder.judge("new a").exits(2).says("already exists");
    folder.judge("new ../b").exits(2).says("try `b`");
}

#[test]
fn a_new_problem_can_be_judged_under_its_time_limit() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.judge("init --language python").exits(0);
    folder.write("templates/solution.py", SUM);
    folder.judge("new a -t 500ms").exits(0);
    folder.write_sum_cases("testdata/a", 1);
    let output = folder.run("a").exits(0);
    assert_eq!(output.number("time_limit_ms"), 500.0);
}

#[test]
fn a_language_without_a_template_gets_a_starter_that_compiles() {
    require!("rustc");
    let folder = TestFolder::new();
    folder.judge("init --language python").exits(0);
    folder.judge("new b --language rust").exits(0);
    folder.write_sum_cases("testdata/b", 1);
    folder.run("b").has_verdicts("WA");
}

#[test]
fn accept_fills_in_answers_and_replaces_them_only_when_told() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    folder.write("tests/2.ans", "7\n");
    folder.write("tests/4.in", "4 4\n");
    folder.write("tests/in/5.txt", "5 5\n");
    folder.write("tests/bad.in", "( )\n");

    assert_snapshot!(folder.judge("accept sum --case '[1-5]'").screen());
    assert_eq!(folder.read("tests/2.ans"), "7\n");
    assert_eq!(folder.read("tests/4.ans"), "8\n");
    assert_eq!(folder.read("tests/out/5.txt"), "10\n");

    let output = folder.judge("accept sum --replace").exits(1);
    output.says("1 - 7").says("replaced tests/2.ans").says("1 failed");
    assert_eq!(folder.read("tests/2.ans"), "12\n");
    assert!(!folder.exists("tests/bad.ans"));

    folder.zip("tests", "t.zip");
    folder.judge("accept sum --tests t.zip").exits(2).says("cannot be written");
}

#[test]
fn gen_is_reproducible_and_replaces_a_file_only_when_told() {
    require!(PYTHON);
    let folder = workspace("[[generate]]\nname = 'big/random'\nsize = 100\nseed = 7\ncount = 2");
    folder.judge("gen all").exits(0).says("2 new");
    assert_eq!(folder.read("testdata/p/big/random-2.in"), "8 100\n");
    assert_eq!(folder.read("testdata/p/big/random-2.ans"), "108\n");
    folder.judge("gen p").exits(0).says("2 unchanged");

    folder.write("testdata/p/big/random-1.in", "mine\n");
    folder.judge("gen p").exits(1).says("--replace");
    assert_eq!(folder.read("testdata/p/big/random-1.in"), "mine\n");
    folder.judge("gen p --replace").exits(0).says("1 replaced");
    folder.run("p").has_verdicts("AC AC");
}

#[test]
fn gen_warns_of_a_generator_that_ignores_its_seed() {
    require!(PYTHON);
    let folder = workspace("[[generate]]\nname = 'r'\nsize = 1\nseed = 1\ncount = 2");
    folder.judge("gen p").exits(0).omits("input again");
    folder.write_program("problems/p/gen", "print(2, 3)");
    folder.judge("gen p --replace").exits(0).says("input again for r-2;");
}

#[test]
fn gen_keeps_no_input_that_the_validator_rejects() {
    require!(PYTHON);
    let folder = workspace("[[generate]]\nname = 'x'\nsize = 1\nseed = 51");
    folder.judge("gen p").exits(2).says("a is too large");
    assert!(!folder.exists("testdata/p/x.in"));
}

#[test]
fn gen_writes_only_inside_the_test_folder() {
    require!(PYTHON);
    let folder = workspace("[[generate]]\nname = '../x'\nsize = 1");
    folder.judge("gen p").exits(2).says("inside the test folder");
}

#[test]
fn subtasks_are_scored_in_a_table() {
    require!(PYTHON);
    let settings = "
        [[groups]]
        name = 'easy'
        points = 30
        validator_args = ['2']
        [[groups]]
        name = 'hard'
        points = 40
        scoring = 'sum'
        [[groups]]
        name = 'bonus'
        points = 30
        cases = ['easy/1']
        requires = 'hard'
        [[solutions]]
        source = 'small'
        score = 50";
    let folder = workspace(settings);
    folder.write_sum_cases("testdata/p/easy", 2);
    folder.write_sum_cases("testdata/p/hard", 4);
    assert_snapshot!(folder.judge("run p").screen());
    folder.judge("verify p").exits(0);

    // The third case is too large for its group, and for the solution `small`.
    folder.write_sum_cases("testdata/p/easy", 3);
    let output = folder.judge("verify p").exits(1);
    output.says("validator rejects: easy/3").says("expected the score to be 50, not 20");
}

#[test]
fn verify_ends_with_what_to_fix() {
    require!(PYTHON);
    let settings = "
        checker = 'lax'
        [[solutions]]
        source = 'small'
        expect = 'WA'
        [[solutions]]
        name = 'twin'
        source = 'sum'
        expect = 'RE'";
    let checker_that_accepts_empty_output = "
        import sys
        total = sum(map(int, open(sys.argv[1]).read().split()))
        output = open(sys.argv[2]).read().strip()
        sys.exit(0 if output in ('', str(total)) else 1)";
    let folder = workspace(settings);
    folder.write_program("problems/p/lax", checker_that_accepts_empty_output);
    folder.write_sum_cases("testdata/p", 3);
    folder.write_case("testdata/p/again", "1 10\n", "11\n");
    folder.write_case("testdata/p/huge", "99 1\n", "5\n");
    folder.write("testdata/p/new.in", "2 2\n");
    assert_snapshot!(folder.judge("verify p").screen());
}

/// Verifies a problem with a limit of 400 ms, whose accepted solution and whose solution that is
/// meant to be too slow take these times.
fn verify_with_times(accepted_ms: u32, slow_ms: u32) -> Output {
    let broken = literal(fixture("broken"));
    let manifest = format!(
        "
        time_limit = 0.4
        [[solutions]]
        name = 'quick'
        source = {broken}
        args = ['burn', '{accepted_ms}']
        [[solutions]]
        name = 'slow'
        source = {broken}
        args = ['burn', '{slow_ms}']
        expect = 'TLE'"
    );
    let folder = TestFolder::new();
    folder.write_text("problems/p/problem.toml", &manifest);
    folder.write_case("testdata/p/1", "", "ok\n");
    folder.judge("verify p")
}

#[test]
fn verify_wants_room_on_both_sides_of_the_time_limit() {
    verify_with_times(50, 5000).exits(0);
    let output = verify_with_times(260, 500).exits(1);
    output.says("raise the time limit").says("lower the time limit or add a harder case");
}
