//! Tasks in the Italian format of CMS.

use crate::support::{PYTHON, TestFolder, platform, require};

const SETTINGS: &str = "name: double\ntitle: Double\ntime_limit: 5\nmemory_limit: 64\n";
const GEN: &str = "\u{feff}# N\r\n#ST: 0\r\n#STNAME: samples\r\n#COPY: testo/input.txt\r\n\r\n\
                   #ST: 30\r\n#STNAME: N<=[9]\r\n2\r\n3 # odd\r\n\
                   #ST: 70\r\n#STNAME: full\r\n#STDEP: N<=[9]\r\n50\r\n";
const DOUBLE: &str = "read n < input.txt; echo $((2 * n)) > output.txt";
/// It is right only for numbers below 9.
const SMALL: &str = "read n < input.txt; echo $((2 * (n % 9))) > output.txt";

/// The task `t`, in which a number is doubled. Its cases are 1, 2, 3 and 50.
fn task() -> TestFolder {
    let folder = TestFolder::new().with_private_cache();
    folder.write("t/task.yaml", SETTINGS);
    folder.write("t/gen/GEN", GEN);
    folder.write("t/gen/generatore.sh", "echo $1");
    folder.write("t/testo/input.txt", "1\n");
    folder.write("t/sol/soluzione.sh", DOUBLE);
    folder
}

/// The task `t` with the inputs 1, 2, 3 and 50, but with no list of them and no answers.
fn task_of_files(more_settings: &str) -> TestFolder {
    let folder = TestFolder::new();
    folder.write("t/task.yaml", format!("{SETTINGS}{more_settings}"));
    for (number, input) in [1, 2, 3, 50].iter().enumerate() {
        folder.write(format!("t/input/input{number}.txt"), format!("{input}\n"));
    }
    folder.write("t/sol/solution.sh", DOUBLE);
    folder.write("small.sh", SMALL);
    folder
}

#[test]
fn a_fresh_task_is_generated_once_and_scored_by_subtask() {
    require!("bash");
    let folder = task();
    let checks = "# @check-accepted: sam* N<=[9]\n# @check-wrong-answer: full\n";
    folder.write("t/sol/small.sh", format!("{checks}{SMALL}"));
    let before = folder.files_below("t");
    insta::assert_snapshot!(folder.judge("run t").exits(0).screen());
    assert_eq!(folder.files_below("t"), before);

    folder.write("t/sol/small.sh", format!("# @check-accepted: *l\n{SMALL}"));
    folder.run("t").exits(1).omits("generated").says("did not expect WA on input3");

    folder.judge("gen t").exits(0);
    assert_eq!(folder.read("t/output/output3.txt"), "100\n");
}

#[test]
fn a_solution_without_checks_has_to_pass_only_when_it_is_named() {
    require!("bash");
    let folder = task();
    folder.write("t/sol/small.sh", SMALL);
    folder.run("t").exits(0).says("score 30/100");
    folder.run("t/sol/small.sh").exits(1);
}

#[test]
fn solutions_use_files_unless_the_settings_say_otherwise() {
    require!("bash");
    let folder = task();
    folder.write("streams.sh", "read n; printf ' %s \\t\\n\\n' $((2 * n))");
    folder.run("streams.sh --tests t").has_verdicts("WA WA WA WA");

    folder.rename("streams.sh", "t/sol/soluzione.sh");
    folder.write("mine.sh", "read n; echo $((2 * n))");
    folder.write("t/task.yaml", format!("{SETTINGS}infile: ''\noutfile:\n"));
    folder.run("mine.sh --tests t").has_verdicts("AC AC AC AC");
    folder.write("t/task.yaml", SETTINGS);
    folder.write("t/task.yaml.orig", SETTINGS);
    folder.run("mine.sh --tests t").has_verdicts("AC AC AC AC");
}

#[test]
fn a_checker_speaks_the_protocol_of_cms_even_if_it_is_named() {
    require!("bash");
    let folder = task_of_files("");
    folder.write_executable("t/check/checker", "#!/bin/sh\ncmp -s $2 $3 && echo 1.0 || echo 0.0");
    for option in ["", "--checker t/check/checker"] {
        folder.run(&format!("small.sh --tests t {option}")).exits(1).says("score 75/100");
    }
    folder.rename("t/check/checker", "other");
    folder.run("small.sh --tests t --checker ./other").says("add --protocol cms");
}

#[test]
fn the_score_type_decides_how_cases_add_up() {
    require!("bash");
    // The checker gives half for each of the last two cases.
    let table = [
        ("total_value: 40", "30/40"),
        ("score_type: Sum\nscore_type_parameters: 5", "15/20"),
        ("score_type: GroupMin\nscore_type_parameters: [[20, 2], [80, 2]]", "60/100"),
        ("score_type: GroupMul\nscore_type_parameters: [[20, '00[01]'], [80, '.*']]", "40/100"),
    ];
    for (settings, score) in table {
        let folder = task_of_files(&format!("n_input: 4\n{settings}"));
        folder.write("t/cor/correttore.sh", "[ $(cat $1) -lt 3 ] && echo 1 || echo 0.5");
        folder.run("small.sh --tests t").says(&format!("score {score}"));
    }
    let folder = task_of_files("score_type: GroupThreshold");
    folder.judge("run t").exits(2).says("t/task.yaml: the score type \"GroupThreshold\" is not");
}

#[test]
fn a_validator_gets_the_input_and_each_of_its_subtasks() {
    require!("bash");
    let folder = task();
    folder.write("t/gen/constraints.yaml", "9");
    let validator = "[ $(cat $1) -lt $(cat constraints.yaml) ] || [ $2$TM_SUBTASK_NAME = 3full ]";
    folder.write("t/gen/valida.sh", validator);
    folder.judge("verify t").exits(0);
    folder.write("t/gen/GEN", GEN.replace("3 #", "30 #"));
    folder.judge("verify t").exits(1).says("the validator rejects: input2 (with 2: ");
}

/// Only Unix makes links freely.
#[cfg(unix)]
#[test]
fn a_generator_may_read_the_statement_or_be_a_link_to_a_tool() {
    require!(PYTHON);
    let folder = task();
    folder.write("t/gen/samples.py", "FIRST = int(open('testo/input.txt').read())");
    let generator = "import samples, sys\nprint(int(sys.argv[1]) + samples.FIRST)";
    folder.write("t/gen/generatore.py", generator);
    folder.judge("gen t").exits(0);
    assert_eq!(folder.read("t/input/input3.txt"), "51\n");

    for name in ["t/gen/generatore.py", "t/gen/generatore.sh"] {
        std::fs::remove_file(folder.path(name)).unwrap();
    }
    platform::symlink("/bin/echo", folder.path("t/gen/generatore.sh")).unwrap();
    folder.judge("gen t --replace").exits(0);
    assert_eq!(folder.read("t/input/input3.txt"), "50\n");
}

#[test]
fn a_newer_list_names_its_generators_and_validators() {
    require!("bash");
    let folder = task();
    folder.write("t/gen/square.sh", "echo $(($1 * $1))");
    folder.write("t/gen/small.sh", "[ $(cat $2) -lt 9 ] || [ \"$1\" != small ]");
    folder.write_text(
        "t/gen/cases.gen",
        "
        : GEN default gen/generatore.sh N
        : GEN square gen/square.sh
        : VAL default gen/small.sh $ST_NAME $INPUT
        : CONSTRAINT $N < 50
        : SUBTASK 40 small
        : RUN square 3
        : SUBTASK 60
        50
        ",
    );
    let output = folder.judge("verify t").exits(1).says("2 cases");
    output.says("which breaks $N < 50").says("the validator rejects: input0 (");
}

#[test]
fn the_settings_and_the_list_may_be_in_toml() {
    require!("bash");
    let folder = TestFolder::new().with_private_cache();
    folder.write("t/task.toml", "\u{feff}title = 'Double'\r\ntime_limit = 5\r\nmemory_limit = 64");
    folder.write("t/statement/t.input0.txt", "1\n");
    folder.write("t/gen/generator.sh", "echo $1");
    folder.write("t/sol/solution.sh", "read n; echo $((2 * n))");
    folder.write("mine.sh", "read n; echo $((2 * (n % 9)))");
    folder.write_text(
        "t/gen/gen.toml",
        "
        N = 50
        samples = 1
        subtask.small = { N = 8, score = 30, include = ['samples'], testcases = ['$N'] }
        subtask.full = { score = 70, include = ['*'], testcases = ['$N'] }
        ",
    );
    let output = folder.run("mine.sh --tests t").has_verdicts("AC AC WA");
    output.says("score 30/100").says("5 s · 64 MiB");
    folder.judge("verify t").exits(1).says("add the validator gen/validator, which is missing");
    folder.write("t/gen/validator.sh", "[ $(cat $1) -lt 9 ] || [ $2 = full ]");
    folder.judge("verify t").exits(0);
}

#[test]
fn a_manager_talks_with_a_stub_over_named_pipes() {
    require!(PYTHON);
    let folder = task_of_files("num_processes: 2");
    folder.write_text(
        "t/check/manager.py",
        "
        import sys
        number = first = int(open('input.txt').read())
        for up, down in sys.argv[1:3], sys.argv[3:5]:
            print(number, file=open(down, 'w'), flush=True)
            number = int(open(up).readline())
        print(int(number == 4 * first))
        ",
    );
    folder.write_text(
        "t/sol/stub.py",
        "
        import double, sys
        down, up = open(sys.argv[1]), open(sys.argv[2], 'w')
        print(double.solve(int(down.readline())), file=up, flush=True)
        ",
    );
    folder.write("mine.py", "def solve(n): return 2 * n % 99");
    folder.run("mine.py --tests t").has_verdicts("AC AC AC WA");
}

#[test]
fn a_manager_and_its_stub_may_write_to_their_first_pipes() {
    require!(PYTHON);
    let folder = task_of_files("");
    // The manager reads only after the solution has ended.
    folder.write_text(
        "t/check/manager.py",
        "
        import sys, time
        number = int(input())
        down, up = open(sys.argv[1], 'w'), open(sys.argv[2])
        print(number, file=down, flush=True)
        time.sleep(0.3)
        print(int(up.readline() == f'{2 * number}\\n'))
        ",
    );
    folder.write_text(
        "t/sol/stub.py",
        "
        import double, sys
        down, up = open(sys.argv[2]), open(sys.argv[1], 'w')
        print(double.solve(int(down.readline())), file=up, flush=True)
        ",
    );
    folder.write("mine.py", "def solve(n): return 2 * n");
    folder.run("mine.py --tests t --case input3").has_verdicts("AC");
}

#[test]
fn an_output_only_task_takes_outputs_under_the_names_of_cms() {
    require!("bash");
    let folder = task_of_files("output_only: True");
    folder.write("mine/output_000.txt", "2");
    folder.write("mine/output_003.txt", "100");
    folder.run("mine --tests t").has_verdicts("AC WA WA AC").says("score 50/100");
}

#[test]
fn a_case_that_cannot_be_had_keeps_the_run_from_passing() {
    let folder = task();
    std::fs::remove_file(folder.path("t/gen/generatore.sh")).unwrap();
    folder.run("t").exits(2).says("and no generator; add one such as gen/generator.py");
    folder.write("t/gen/GEN", "#ST: ten\n");
    folder.judge("run t").exits(2).says("t/gen/GEN: line 1: a subtask's points are a number");
}

#[test]
fn tasks_that_have_only_their_cases_stay_apart_in_a_contests_folder() {
    let folder = TestFolder::new();
    for (task, seconds) in [("bus", 1), ("tram", 3)] {
        folder.write(
            format!("contest/{task}/task.yaml"),
            format!("time_limit: {seconds}\nn_input: 1"),
        );
        folder.write(format!("contest/{task}/input/input0.txt"), "1\n");
        folder.write(format!("contest/{task}/output/output0.txt"), "1\n");
    }
    folder.judge("list contest").exits(0).says("1 case · 1 s").says("1 case · 3 s");
}
