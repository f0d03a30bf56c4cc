//! Interactive problems.

use crate::support::Desk;

/// Says each number of its input, and wants each back doubled.
const INTERACTOR: &str = "#!/bin/sh\nfor n in $(cat \"$1\"); do echo $n; read reply || exit 2\n\
                          [ \"$reply\" = $((2 * n)) ] || { echo \"wrong for $n\" >&2; exit 1; }; done\n";

fn desk(cases: usize) -> Desk {
    let desk = Desk::new();
    (0..cases).for_each(|case| _ = desk.write(format!("tests/{case}.in"), "1 2 3\n"));
    desk.script("interactor", INTERACTOR);
    desk
}

#[test]
fn the_verdict_is_the_same_whichever_side_exits_first() {
    let desk = desk(100);
    let behaviours = [
        ("while read n; do echo $((2 * n)); done", "AC"),
        ("read n; echo 0; read n || kill -ABRT $$", "WA"),
        ("echo 0; kill -ABRT $$", "WA"),
        ("echo 0; exec sleep 20", "WA"),
        ("exit 0", "WA"),
        ("read n; echo 2; exit 5", "RE"),
        ("printf '2\\n4\\n6\\n'; exit 5", "RE"),
        ("printf '2\\n4\\n6\\n'", "AC"),
    ];
    for (body, verdict) in behaviours {
        let ran = desk
            .script("sol", &format!("#!/bin/sh\n{body}\n"))
            .run("sol --interactor interactor -j 4");
        assert_eq!(ran.column("verdict"), vec![verdict; 100].join(" "), "{body}");
    }
}

#[test]
fn a_failure_shows_the_end_of_the_conversation() {
    let desk = desk(1);
    desk.script("sol", "#!/bin/sh\nwhile read n; do echo $((n + 1)); done\n");
    insta::assert_snapshot!(desk.run("sol --interactor interactor").screen());
}

#[test]
fn a_deadlock_ends_with_a_hint() {
    let desk = desk(1);
    desk.script("sol", "#!/bin/sh\nread n; read n\n")
        .run("sol --interactor interactor -t 100ms")
        .exits(1)
        .gives("TLE")
        .says("flush");
}

#[test]
fn an_interactor_that_crashes_is_the_problems_fault() {
    let desk = desk(1);
    desk.script("sol", "#!/bin/sh\nread n || exit 1\n")
        .script("interactor", "#!/bin/sh\nkill -SEGV $$\n");
    desk.run("sol --interactor interactor")
        .exits(2)
        .gives("JE")
        .says("the interactor was killed by SIGSEGV");
}

#[test]
fn much_may_be_said_at_once_in_both_directions() {
    let desk = desk(1);
    desk.script(
        "interactor",
        "#!/bin/sh\nseq 300000 &\n[ \"$(head -n 300000 | tail -n 1)\" = 300000 ]\n",
    );
    desk.run("--command cat --tests tests --interactor interactor").gives("AC");
}

#[test]
fn a_checker_may_judge_what_the_interactor_wrote_down() {
    let desk = Desk::new();
    desk.script(
        "problems/p/interactor",
        "#!/bin/sh\ncat \"$1\"; read reply; echo $reply > \"$2\"\n",
    )
    .script("problems/p/sum", crate::support::SUM);
    desk.write(
        "problems/p/problem.toml",
        "interactor = 'interactor'\nchecker = 'tokens'\n[[solutions]]\nsource = 'sum'\n",
    );
    desk.sums("testdata/p", 2).write("testdata/p/2.ans", "0\n").run("p").gives("AC WA");
}
