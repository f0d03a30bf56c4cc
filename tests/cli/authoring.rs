//! `init`, `new`, `accept`, `gen` and `verify`, and subtasks in our own format.

use insta::assert_snapshot;

use crate::support::{Desk, SUM, fixture};

#[test]
fn a_problem_starts_from_the_users_template_and_nothing_is_overwritten() {
    let desk = Desk::new();
    assert_snapshot!(desk.judge("init --language bash").screen());
    desk.write("templates/solution.sh", SUM).judge("init --language bash").exits(0).says("already");
    assert_snapshot!(desk.judge("new a -t 500ms").screen());
    assert_eq!(desk.sums("testdata/a", 1).run("a").exits(0).figure("time_limit_ms"), 500.0);
    desk.judge("new a").exits(2).says("already exists");
    desk.judge("new ../b").exits(2).says("try `b`");
    desk.judge("new b --language rust").exits(0);
    desk.sums("testdata/b", 1).run("b").gives("WA");
}

#[test]
fn accept_fills_in_answers_and_replaces_them_only_when_told() {
    let desk = Desk::with_sums();
    desk.write("tests/2.ans", "7\n")
        .write("tests/4.in", "4 4\n")
        .write("tests/in/5.txt", "5 5\n")
        .write("tests/bad.in", "( )\n");
    assert_snapshot!(desk.judge("accept sum --case '[1-5]'").screen());
    assert_eq!(
        [desk.read("tests/2.ans"), desk.read("tests/4.ans"), desk.read("tests/out/5.txt")],
        ["7\n", "8\n", "10\n"]
    );
    desk.judge("accept sum --replace")
        .exits(1)
        .says("1 - 7")
        .says("replaced tests/2.ans")
        .says("1 failed");
    assert_eq!(desk.read("tests/2.ans"), "12\n");
    assert!(!desk.path("tests/bad.ans").exists());
    desk.zip("tests", "t.zip").judge("accept sum --tests t.zip").exits(2).says("cannot be written");
}

fn problem(extra: &str) -> Desk {
    let desk = Desk::new();
    desk.script("problems/p/sum", SUM).script("problems/p/gen", "#!/bin/sh\necho $1 $2\n");
    desk.script(
        "problems/p/valid",
        "#!/bin/sh\nread a b\n[ $a -le ${1:-50} ] || { echo a is too large >&2; exit 3; }\n",
    );
    desk.script("problems/p/small", "#!/bin/sh\nread a b\necho $((a < 3 ? a + b : 0))\n");
    desk.write(
        "problems/p/problem.toml",
        format!("validator = 'valid'\ngenerator = 'gen'\n{extra}\n[[solutions]]\nsource = 'sum'\n"),
    );
    desk
}

#[test]
fn gen_is_reproducible_validated_and_careful() {
    let desk = problem("[[generate]]\nname = 'big/random'\nsize = 100\nseed = 7\ncount = 2");
    desk.judge("run p").exits(2).says("judge gen p");
    desk.judge("gen all").exits(0).says("2 new");
    assert_eq!(
        [desk.read("testdata/p/big/random-2.in"), desk.read("testdata/p/big/random-2.ans")],
        ["8 100\n", "108\n"]
    );
    desk.judge("gen p").exits(0).says("2 unchanged");
    desk.write("testdata/p/big/random-1.in", "mine\n").judge("gen p").exits(1).says("--replace");
    assert_eq!(desk.read("testdata/p/big/random-1.in"), "mine\n");
    desk.judge("gen p --replace").exits(0).says("1 replaced");
    desk.run("p").gives("AC AC");

    let desk = problem("[[generate]]\nname = 'x'\nsize = 1\nseed = 51");
    desk.judge("gen p").exits(2).says("a is too large");
    assert!(!desk.path("testdata/p/x.in").exists());
    problem("[[generate]]\nname = '../x'\nsize = 1")
        .judge("gen p")
        .exits(2)
        .says("inside the test folder");
}

#[test]
fn subtasks_are_scored_in_a_table() {
    let desk = problem(
        "[[groups]]\nname = 'easy'\npoints = 30\nvalidator_args = ['2']\n[[groups]]\nname = 'hard'\npoints = 40\nscoring = 'sum'\n\
         [[groups]]\nname = 'bonus'\npoints = 30\ncases = ['easy/1']\nrequires = 'hard'\n[[solutions]]\nsource = 'small'\nscore = 50",
    );
    desk.sums("testdata/p/easy", 2).sums("testdata/p/hard", 4);
    assert_snapshot!(desk.judge("run p").screen());
    desk.judge("verify p").exits(0);
    desk.sums("testdata/p/easy", 3)
        .judge("verify p")
        .exits(1)
        .says("validator rejects: easy/3")
        .says("expected the score to be 50, not 20");
}

#[test]
fn verify_ends_with_what_to_fix() {
    let desk = problem(
        "checker = 'lax'\n[[solutions]]\nsource = 'small'\nexpect = 'WA'\n[[solutions]]\nname = 'twin'\nsource = 'sum'\nexpect = 'RE'",
    );
    desk.script(
        "problems/p/lax",
        "#!/bin/sh\n[ ! -s \"$2\" ] || [ \"$(cat \"$2\")\" = $(($(tr ' ' + < \"$1\"))) ]\n",
    );
    desk.sums("testdata/p", 3)
        .case("testdata/p/again", "1 10\n", "11\n")
        .case("testdata/p/huge", "99 1\n", "5\n")
        .write("testdata/p/new.in", "2 2\n");
    assert_snapshot!(desk.judge("verify p").screen());
}

#[test]
fn verify_wants_room_on_both_sides_of_the_time_limit() {
    let verify = |accepted_ms: u32, slow_ms: u32| {
        let solution = |name, ms| {
            format!(
                "[[solutions]]\nname = '{name}'\nsource = '{}'\nargs = ['burn', '{ms}']\n",
                fixture("broken").display()
            )
        };
        let manifest = format!(
            "time_limit = 0.4\n{}{}expect = 'TLE'\n",
            solution("quick", accepted_ms),
            solution("slow", slow_ms)
        );
        Desk::new()
            .write("problems/p/problem.toml", manifest)
            .case("testdata/p/1", "", "ok\n")
            .judge("verify p")
    };
    verify(50, 5000).exits(0);
    verify(260, 500)
        .exits(1)
        .says("raise the time limit")
        .says("lower the time limit or add a harder case");
}
