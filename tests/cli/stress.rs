//! `judge stress`, and shrinking.

use fastrand::Rng;
use insta::assert_snapshot;

use crate::support::{JUDGE, PYTHON, REPOSITORY, SUM, TestFolder, quote, require, sum_wrong_if};

#[test]
fn an_array_shrinks_to_two_equal_numbers_though_the_generator_ignores_its_size() {
    require!(PYTHON);
    let generator = "
        import random, sys
        random.seed(int(sys.argv[1]))
        print(200)
        print(*(1 + int(random.random() * 5000) for _ in range(200)))";
    let counts_distinct_numbers = "
        import sys
        length = sys.stdin.readline().strip()
        numbers = sys.stdin.readline().split()
        if length == str(len(numbers)):
            print(len(set(numbers)))";
    let counts_all_numbers = "import sys; print(sys.stdin.readline().strip())";
    let folder = TestFolder::new();
    folder.write_program("gen", generator);
    folder.write_program("brute", counts_distinct_numbers);
    folder.write_program("a", counts_all_numbers);

    let output = folder.judge("stress a --reference brute --generator gen --seed 5 --save found");
    let output = output.exits(1).says("seed 5, size 1").says("is not proven valid");
    assert_eq!(folder.read("found/stress-5.in"), "2\n1 1\n", "{}", output.stdout);
    assert_eq!(folder.read("found/stress-5.ans"), "1\n", "{}", output.stdout);
    folder.run("a --tests found").has_verdicts("WA");
}

#[test]
fn a_workspace_needs_only_the_name_and_sizes_start_small() {
    require!(PYTHON);
    let manifest = "
        generator = 'gen'
        validator = 'valid'
        [[solutions]]
        source = 'sum'
        [[solutions]]
        source = 'off'";
    let validator = "
        import sys
        numbers = sys.stdin.readline().split()
        sys.exit(0 if len(numbers) == 2 and int(numbers[0]) >= 3 else 1)";
    let folder = TestFolder::new();
    folder.write_text("problems/p/problem.toml", manifest);
    folder.write_program("problems/p/valid", validator);
    folder.write_program("problems/p/sum", SUM);
    // The input is the seed and the size, so `off` is wrong once the size has grown past 4.
    folder.write_program("problems/p/gen", "import sys; print(*sys.argv[1:3])");
    folder.write_program("problems/p/off", &sum_wrong_if("b > 4"));

    folder.judge("stress off --seed 100 --count 30 --max-size 4").exits(0).says("No failure in 30");
    folder.judge("stress off --seed 1").exits(2).says("size 1 is not valid");
    assert_snapshot!(folder.judge("stress off --seed 100 -n 1000").screen());
    assert_eq!(folder.read("testdata/p/stress-132.in"), "3 5\n");
    assert_eq!(folder.read("testdata/p/stress-132.in.orig"), "132 5\n");
    folder.run("p/off").has_cases("stress-132").omits("warning");
}

/// A folder with a generator `gen` of one array, and a solution `a` that crashes in two ways: with
/// status 2 on a short array, and with status 3 on one that holds 23.
fn folder_with_two_crashes() -> TestFolder {
    let solution = "
        import sys
        if int(input()) < 2:
            sys.exit(2)
        if '23' in input().split():
            sys.exit(3)";
    let folder = TestFolder::new();
    folder.write_program("gen", "print(6)\nprint(4, 8, 15, 16, 23, 42)");
    folder.write_program("a", solution);
    folder
}

#[test]
fn without_a_reference_it_looks_for_crashes_and_keeps_to_the_same_one() {
    require!(PYTHON);
    let folder = folder_with_two_crashes();
    folder.judge("stress a -g gen --seed 1").exits(1).says("status 3").says("edited nothing");
    assert_eq!(folder.read("tests/a-stress-1.in"), "6\n4 8 15 16 23 42\n");

    let output = folder.judge("stress a --input tests/a-stress-1.in --save found").exits(1);
    output.says("status 3").says("may not be valid");
    let saved = folder.read("found/stress-a-stress-1.in");
    assert!(saved.starts_with("2\n") && saved.ends_with(" 23\n"), "{saved}");
}

#[test]
fn with_few_inputs_to_learn_from_the_smallest_that_fails_is_saved_unedited() {
    require!(PYTHON);
    let generator = "
        import sys
        n = 9 - int(sys.argv[1]) % 5
        print(n)
        print(*(i * i for i in range(n)))";
    let folder = TestFolder::new();
    folder.write_program("gen", generator);
    folder.write_program("a", "raise SystemExit('25' in open(0).read().split())");

    let output = folder.judge("stress a -g gen --seed 5 --shrink-time 5min").exits(1);
    output.says("only 5 inputs to learn").says("printed no others").omits("--shrink-time");
    assert_eq!(folder.read("tests/a-stress-5.in"), "6\n0 1 4 9 16 25\n");
}

#[test]
fn a_generator_that_is_too_slow_to_learn_from_is_said_to_be_so() {
    require!(PYTHON);
    let generator = "
        import sys, time
        time.sleep(0.2)
        print(3)
        print(7, 8, sys.argv[1])";
    let folder = TestFolder::new();
    folder.write_program("gen", generator);
    folder.write_program("a", "raise SystemExit(1)");

    let output = folder.judge("stress a -g gen --seed 9 -j 1 --shrink-time 3s").exits(1);
    output.says("edited nothing").says("a longer --shrink-time");
    assert_eq!(folder.read("tests/a-stress-9.in"), "3\n7 8 9\n");
}

#[test]
fn a_missing_or_failing_generator_is_named() {
    require!(PYTHON);
    let folder = folder_with_two_crashes();
    folder.write_program("bad", "raise SystemExit(1)");
    folder.judge("stress a -g bad").exits(2).says("the generator exited");
    folder.judge("stress a -g 'python3 gen'").exits(2).says("must start with its file");
    folder.judge("stress a").exits(2).says("--generator");
}

#[test]
fn the_input_on_which_the_reference_fails_is_shown_and_saved() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    folder.write_program("gen", "import sys; print(sys.argv[2], 1)");
    folder.write_program(
        "brute",
        "a, b = map(int, input().split())\nprint(a + b)\nraise SystemExit(a == 2)",
    );

    let output = folder.judge("stress sum -r brute -g gen --seed 1 -n 1000").exits(2);
    output.says("of the reference on seed 9, size 2").says("input  │ 2 1").says("itself fails");
    assert_eq!(folder.read("tests/stress-9.in"), "2 1\n");
    assert!(!folder.exists("tests/stress-9.ans"));
}

#[test]
fn a_generator_gets_the_arguments_that_follow_its_name() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    folder.write_program("my gen", "import sys; print(*sys.argv[1:])");
    folder.write_program("crash", "raise SystemExit(1)");
    let line = "stress crash --seed 7 --min-size 3 --no-shrink";

    folder.judge(&format!("{line} -g '\"my gen\" -n={{size}} x {{seed}}' --save own")).exits(1);
    assert_eq!(folder.read("own/stress-7.in"), "-n=3 x 7\n");
    folder.judge(&format!("{line} -g 'my gen' --save plain")).exits(1);
    assert_eq!(folder.read("plain/stress-7.in"), "7 3\n");
}

#[test]
fn a_generator_that_prints_nothing_or_repeats_itself_is_reported() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    folder.write_program("silent", "open('in.txt', 'w').write('2 3')");
    folder.write_program("few", "import sys; print(int(sys.argv[1]) % 3, 1)");

    folder.judge("stress sum -g silent -n 5").exits(2).says("the generator prints nothing");
    let output = folder.judge("stress sum -g few -n 12").exits(0);
    output.says("No failure in 12 inputs · 3 different").says("only 3 different inputs");
    folder.judge("stress sum -g 'few 5' -n 2").exits(0).says("same input").says("put {seed} among");
}

#[test]
fn a_clean_run_reaches_the_greatest_size_and_keeps_its_hungriest_input() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write_program("gen", "import sys; print(sys.argv[2])");
    folder.write_program("a", "block = b'x' * (min(int(input()), 1000) * 40_000)");

    let output = folder.judge("stress a -g gen -n 5 --seed 1 --max-size 1e3").exits(0);
    let output = output.says("sizes 1 to 1000").says("slowest").omits("warning");
    let line = output.stdout.lines().find(|line| line.contains("hungriest")).unwrap();
    let (_, path) = line.split_once("(seed 5, size 1000): ").unwrap();
    assert_eq!(folder.read(path), "1000\n");
}

#[test]
fn an_input_is_valid_if_any_subtask_allows_it() {
    require!(PYTHON);
    let manifest = "
        generator = 'gen'
        validator = 'valid'
        solutions = [{ source = 'sum' }, { source = 'off' }]
        groups = [
            { name = 'large', points = 70, validator_args = ['9'] },
            { name = 'small', points = 30, validator_args = ['1'] },
        ]";
    let validator = "import sys; a, b = map(int, input().split()); sys.exit(a > int(sys.argv[1]))";
    let folder = TestFolder::new();
    folder.write_text("problems/p/problem.toml", manifest);
    folder.write_program("problems/p/valid", validator);
    folder.write_program("problems/p/sum", SUM);
    folder.write_program("problems/p/off", &sum_wrong_if("a > 2"));
    folder.write_program("problems/p/gen", "import sys; print(sys.argv[2], 0)");
    folder.write_sum_cases("testdata/p/small", 1);
    folder.write_sum_cases("testdata/p/large", 1);

    folder.judge("stress off --seed 1 --no-shrink").exits(1).says("size 3");
    folder.judge("stress off --min-size 10").exits(2).says("is not valid");
}

#[test]
fn a_given_input_reaches_the_solution_byte_for_byte() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("binary.dat", b"\xff\xfd 1\n");
    folder.write_program("a", "import sys; sys.exit(sys.stdin.buffer.read()[0] == 255)");
    folder.judge("stress a --input binary.dat --save found").exits(1);
    assert_eq!(std::fs::read(folder.path("found/stress-binary.in")).unwrap(), b"\xff\xfd 1\n");
}

#[test]
fn an_input_of_unknown_shape_gives_way_only_to_a_smaller_one_of_the_generator() {
    require!(PYTHON);
    let generator = "
        import sys
        k = 6 - int(sys.argv[1]) % 5
        print(k)
        print(*range(2 ** k))";
    let folder = TestFolder::new();
    folder.write_program("gen", generator);
    folder.write_program("a", "raise SystemExit(int(input()) > 2)");
    folder.judge("stress a -g gen --seed 5 -j 1").exits(1).says("does not understand the shape");
    assert_eq!(folder.read("tests/a-stress-5.in"), "3\n0 1 2 3 4 5 6 7\n");
}

#[test]
fn a_clipped_text_comes_with_the_path_of_all_of_it() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write_program("gen", "print(*range(100), sep='\\n')");
    folder.write_program("brute", "print(*range(100), sep='\\n')");
    folder.write_program("a", "print(*range(1, 101), sep='\\n')");
    let output = folder.judge("stress a -r brute -g gen --seed 1 --no-shrink").exits(1);
    let output =
        output.says("whole text: tests/a-stress-1.in").says("answer: tests/a-stress-1.ans");
    output.says("whole output: ");
}

/// These come from the bugs that the manual's figures are measured on. The script has a validator
/// for each, which judge does not get.
///
/// The script that measures this runs only on Unix.
#[cfg(unix)]
#[test]
fn classic_bugs_shrink_to_valid_inputs_without_a_validator() {
    require!(PYTHON);
    let folder = TestFolder::new();
    let mut command = folder.command(PYTHON);
    command.args(["-B", &format!("{REPOSITORY}/scripts/measure_shrinking.py"), "--judge", JUDGE]);
    command.args(["SwapsToSort", "RangeOfFour", "MazeNeverUp", "FirstEdgesSpan"]);
    folder.output(&mut command).exits(0).says("4 valid and within twice");
}

/// A Light Up board of 7 by 7 cells, of which about a fifth are walls without a number.
fn random_board(random: &mut Rng) -> String {
    let mut walls = Vec::new();
    for row in 1..=7 {
        for column in 1..=7 {
            if random.u8(..5) == 0 {
                walls.push(format!("{row} {column} -1\n"));
            }
        }
    }
    format!("7 7\n{}\n{}", walls.len(), walls.concat())
}

#[test]
fn six_hundred_boards_shrink_to_one_small_board() {
    require!("cargo");
    let mut random = Rng::with_seed(1);
    let boards: String = (0..600).map(|_| random_board(&mut random)).collect();
    let folder = TestFolder::new();
    folder.write("boards.txt", boards + "0 0\n");

    let wrong = quote(format!("{REPOSITORY}/problems/light-up/wrong-first-found.rs"));
    let options = "--input boards.txt --save found -t 10 --shrink-time 5min";
    folder.judge(&format!("stress {wrong} --reference light-up {options}")).exits(1);

    // Only a board's size and the closing "0 0" are lines of two numbers.
    let found = folder.read("found/stress-boards.in");
    let pairs = found.lines().filter(|line| line.split(' ').count() == 2);
    assert_eq!(pairs.count(), 2, "{found}");
    assert!(found.lines().count() <= 6 && found.ends_with("0 0\n"), "{found}");
}
