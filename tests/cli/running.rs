//! `judge run` and `judge list`: what is chosen, and what the user sees.

use insta::assert_snapshot;

use crate::support::{Desk, SUM};

fn workspace() -> Desk {
    let desk = Desk::new();
    desk.script("problems/sum/right", SUM).sums("testdata/sum", 3).sums("testdata/sum/large", 2);
    desk.script("problems/sum/off", "#!/bin/sh\nread a b\necho $((a + b + a / 3))\n");
    desk.write(
        "problems/sum/problem.toml",
        "title = 'A + B'\ntime_limit = '1s'\nmemory_limit = 64\n\
         [[solutions]]\nsource = 'right'\n[[solutions]]\nsource = 'off'\nexpect = 'WA'\n",
    );
    desk.script("problems/echo/cat", "#!/bin/sh\ncat\n").case(
        "testdata/echo/hello",
        "hi\n",
        "hi\n",
    );
    desk.write("problems/echo/problem.toml", "[[solutions]]\nsource = 'cat'\n");
    desk
}

#[test]
fn a_workspace_gets_a_line_for_each_solution() {
    let desk = workspace();
    assert_snapshot!(desk.judge("run all").screen());
    assert_snapshot!(desk.judge("list").screen());
}

#[test]
fn a_problem_a_solution_or_some_cases_can_be_named_from_any_folder() {
    let desk = workspace();
    assert_eq!(desk.run("echo").exits(0).column("solution"), "cat");
    desk.run("sum/right --case 'large/*'").ran_cases("large/1 large/2");
    desk.run("right --case large --case 3").ran_cases("3 large/1 large/2");
    desk.run("problems/sum/off --case 3").gives("WA").exits(0);
    desk.finish(desk.command("run").current_dir(desk.path("problems/echo")))
        .exits(0)
        .omits("A + B");
    desk.finish(desk.command("run sum").current_dir(desk.path("testdata"))).exits(0).says("A + B");
}

#[test]
fn a_failure_shows_its_input_the_difference_and_how_to_run_it_again() {
    let desk = Desk::new();
    desk.script("sol", "#!/bin/sh\ncat\necho thinking >&2\n");
    desk.case("tests/lines", "a\nb\nc\nx 12 y\ne\n", "a\nb\nc\nx 13 y\ne\n");
    desk.case("tests/missing", "1\n3\n4\n", "1\n2\n3\n4\n");
    desk.case("tests/odd [name]", b"\xff\x1b[31m\t\xe2\x80\x8b5\n", "5\n");
    desk.case("tests/short", "1 2\n", "1 2\n3\n").case("tests/spacing", "1\n2\n", "1 2\n");
    assert_snapshot!(desk.judge("run sol --verbose").screen());
    desk.run("sol --case 'odd [name]'").ran_cases("odd [name]");
}

#[test]
fn many_failures_and_a_long_line_stay_short() {
    let desk = Desk::new();
    let line = "1234567 ".repeat(200_000);
    desk.script("sol", "#!/bin/sh\ncat\n").sums("tests", 30).case(
        "tests/0",
        format!("{line}8\n"),
        format!("{line}9\n"),
    );
    assert_snapshot!(desk.judge("run sol").screen());
}

#[test]
fn a_wrong_solution_that_passes_is_a_surprise() {
    let desk = workspace();
    desk.script("problems/sum/off", SUM);
    desk.judge("run sum").exits(1).says("expected WA on some case");
}

#[test]
fn cases_come_in_natural_order_for_any_number_of_jobs() {
    let desk = Desk::new();
    desk.script("sum", SUM).sums("tests", 11);
    for jobs in [1, 4] {
        desk.run(&format!("sum -j {jobs}")).exits(0).ran_cases("1 2 3 4 5 6 7 8 9 10 11");
    }
}

#[test]
fn fail_fast_stops_at_the_first_failure() {
    let desk = Desk::new();
    desk.script("sum", SUM)
        .sums("tests", 20)
        .write("tests/4.ans", "0\n")
        .write("tests/5.ans", "0\n");
    desk.run("sum --fail-fast -j 4").exits(1).gives("AC AC AC WA").says("16 not run");
}

#[test]
fn a_command_line_may_name_files_here_and_use_the_shell() {
    let desk = Desk::with_sums();
    for command in
        ["./sum", "sh sum.txt", "cat | ./sum", "X=1 sh sum.txt", "awk \"{ print \\$1 + \\$2 }\""]
    {
        desk.write("sum.txt", SUM)
            .run(&format!("--command '{command}' --tests tests"))
            .gives("AC AC AC");
    }
    desk.judge("run --command no-such-program --tests tests")
        .exits(2)
        .says("cannot find the program no-such-program");
}

#[test]
fn each_case_starts_in_an_empty_folder() {
    let desk = Desk::with_sums();
    desk.script("messy", "#!/bin/sh\n[ -z \"$(ls -A)\" ] || exit 9\nmkdir -p a/b; touch .x; chmod 0 a .\nread a b\necho $((a + b))\n");
    desk.run("messy -j 1").gives("AC AC AC");
    assert_eq!(std::fs::read_dir(desk.temporary()).unwrap().count(), 0);
}

#[test]
fn an_input_without_an_answer_is_shown_and_never_passes() {
    let desk = Desk::with_sums();
    desk.write("tests/new.in", "20 22\n");
    let ran = desk.run("sum").gives("AC AC AC");
    assert_eq!(ran.json["unchecked"][0]["case"], "new");
    assert_snapshot!(ran.screen());
    desk.run("sum --case new").exits(2).says("Nothing was checked");
}

#[test]
fn mistakes_are_named_with_the_next_step() {
    let desk = workspace();
    let mut screens = Vec::new();
    for line in [
        "run sun",
        "run sum/rigth",
        "run sum --case lrage",
        "run sum --checker token",
        "run sum -t 2x",
        "run x.cpp",
    ] {
        screens.push(format!("$ judge {line}\n{}", desk.judge(line).exits(2).screen()));
    }
    let manifests = [
        "time_limt = 1",
        "memory_limit = '-5MB'",
        "[[solutions]]\nsource = 'gone.cpp'",
        "[[solutions]]\nsource = 'cat'\nexpect = 'slow'",
        "reference = 'kat'\n[[solutions]]\nsource = 'cat'",
    ];
    for manifest in manifests {
        screens.push(
            desk.write("problems/echo/problem.toml", manifest).judge("run all").exits(2).screen(),
        );
    }
    assert_snapshot!(screens.join("\n\n"));
}

#[test]
fn no_cases_is_never_a_pass() {
    let desk = workspace();
    std::fs::remove_dir_all(desk.path("testdata/echo")).unwrap();
    desk.judge("run echo").exits(2).says("no cases found in testdata/echo");
    desk.judge("run all").exits(2).says("5/5 passed").says("no cases found in testdata/echo");
    Desk::new().script("sum", SUM).judge("run sum").exits(2).says("no cases found for sum");
    Desk::new().judge("run all").exits(2).says("judge init");
}

#[test]
fn settings_may_be_saved_as_windows_saves_them() {
    let desk = workspace();
    let text = "\u{feff}\r\nchecker = 'Tokens'\r\ntime_limit = '1500 MS'\r\n\r\n[[solutions]]\r\nsource = 'cat'\r\nexpect = 'ac'\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [text.as_bytes(), &utf16] {
        desk.write("problems/echo/problem.toml", saved)
            .write("judge.toml", "\u{feff}language = 'c'\r\n");
        assert_eq!(desk.run("echo").exits(0).figure("time_limit_ms"), 1500.0);
    }
}

#[test]
fn colour_and_progress_are_for_terminals() {
    let desk = Desk::with_sums();
    desk.judge("run sum").omits("\x1b");
    if !crate::support::have(&["script"]) {
        return;
    }
    desk.script("slow", "#!/bin/sh\nsleep 0.4\nread a b\necho $((a + b))\n");
    let on_terminal = |no_colour: &str| {
        let mut command = desk.other("script");
        command.args(["-qec", &format!("{} run slow", crate::support::JUDGE), "/dev/null"]);
        desk.finish(command.env("TERM", "xterm").env("NO_COLOR", no_colour))
            .exits(0)
            .says("judging [")
    };
    on_terminal("").says("\x1b[32mAC");
    on_terminal("1").omits("\x1b[32m").omits("\x1b[1m");
}

#[test]
fn every_command_has_help_with_an_example_and_completions() {
    let desk = Desk::new();
    let help = desk.judge("--help").exits(0).stdout;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.len() > 10, "{commands:?}");
    for command in commands {
        desk.judge(&format!("{command} --help"))
            .says("Example")
            .says(&format!("  judge {command}"));
    }
    for shell in ["bash", "zsh", "fish"] {
        desk.judge(&format!("completions {shell}")).exits(0).says("fail-fast");
    }
}
