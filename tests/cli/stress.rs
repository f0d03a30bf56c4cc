//! `judge stress`, and shrinking.

use crate::support::{Desk, REPOSITORY, SUM};

const DISTINCT: &str = "read n; read -a all; [ ${#all[@]} = $n ] || exit 0\nprintf '%s\\n' ${all[@]} | sort -u | wc -l\n";

#[test]
fn an_array_shrinks_to_two_equal_numbers_though_the_generator_ignores_its_size() {
    let desk = Desk::new();
    desk.write(
        "gen.sh",
        "RANDOM=$1; echo 200; for i in $(seq 200); do echo $((RANDOM % 5000 + 1)); done | xargs\n",
    );
    desk.write("a.sh", "read n; echo $n\n").write("brute.sh", DISTINCT);
    let ran = desk
        .judge("stress a.sh --reference brute.sh --generator gen.sh --seed 5 --save found")
        .exits(1)
        .says("seed 5, size 1");
    assert_eq!(
        [desk.read("found/stress-5.in"), desk.read("found/stress-5.ans")],
        ["2\n1 1\n", "1\n"],
        "{}",
        ran.stdout
    );
    desk.run("a.sh --tests found").gives("WA");
}

#[test]
fn a_workspace_needs_only_the_name_and_sizes_start_small() {
    let desk = Desk::new();
    desk.script("problems/p/sum", SUM)
        .script("problems/p/off", "#!/bin/sh\nread a b\necho $((a + b + (b > 4)))\n");
    desk.script("problems/p/gen", "#!/bin/sh\necho $1 $2\n")
        .script("problems/p/valid", "#!/bin/sh\nread a b\n[ \"$a\" -ge 3 ] && [ -n \"$b\" ]\n");
    desk.write("problems/p/problem.toml", "generator = 'gen'\nvalidator = 'valid'\n[[solutions]]\nsource = 'sum'\n[[solutions]]\nsource = 'off'\n");
    desk.judge("stress off --seed 100 --count 30").exits(0).says("No failure in 30 inputs");
    desk.judge("stress off --seed 1").exits(2).says("seed 1").says("is not valid");
    insta::assert_snapshot!(desk.judge("stress off --seed 100").screen());
    assert_eq!(desk.read("testdata/p/stress-132.in"), "3 5\n");
}

#[test]
fn without_a_reference_it_looks_for_crashes_and_keeps_to_the_same_one() {
    let desk = Desk::new();
    desk.write("gen.sh", "echo 6; echo 4 8 15 16 23 42\n");
    desk.write("a.sh", "read n; read -a all\n[ $n -lt 2 ] && exit 2\nfor x in ${all[@]}; do [ $x = 23 ] && exit 3; done\nexit 0\n");
    desk.judge("stress a.sh -g gen.sh --seed 1").exits(1).says("status 3");
    assert_eq!(desk.read("tests/stress-1.in"), "2\n23 1\n");
    desk.write("bad.sh", "exit 1\n")
        .judge("stress a.sh -g bad.sh")
        .exits(2)
        .says("the generator exited");
    desk.judge("stress a.sh -g gen.sh -r bad.sh").exits(2).says("the reference itself fails");
    desk.judge("stress a.sh").exits(2).says("--generator");
}

#[test]
fn six_hundred_boards_shrink_to_one_small_board() {
    let desk = Desk::new();
    let home = format!("{REPOSITORY}/problems/light-up");
    let random = &mut fastrand::Rng::with_seed(1);
    let mut board = || {
        let walls: Vec<String> = (0..49)
            .filter(|_| random.u8(..5) == 0)
            .map(|cell| format!("{} {} -1\n", cell / 7 + 1, cell % 7 + 1))
            .collect();
        format!("7 7\n{}\n{}", walls.len(), walls.concat())
    };
    desk.write("boards.txt", (0..600).map(|_| board()).collect::<String>() + "0 0\n");
    let line = format!(
        "stress {home}/wrong-first-found.rs --reference light-up --input boards.txt --save found -t 10 --shrink-time 5min"
    );
    desk.judge(&line).exits(1);
    let found = desk.read("found/stress-boards.in");
    assert_eq!(found.lines().filter(|line| line.split(' ').count() == 2).count(), 2, "{found}");
    assert!(found.lines().count() <= 6 && found.ends_with("0 0\n"), "{found}");
}
