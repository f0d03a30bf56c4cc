//! `--sandbox`, against files, listeners and a process that the tests set up themselves.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;

use crate::support::{Background, Desk, SUM, fixture, have, skip};

/// Whether this kernel has what the sandbox needs. If not, judge must have refused to run.
pub fn is_available() -> bool {
    let ran = Desk::with_sums().run("sum --sandbox");
    if ran.status != 0 {
        ran.exits(2).says("nothing was run");
        skip("this kernel cannot enforce the sandbox");
        return false;
    }
    true
}

#[test]
fn what_a_solution_can_do_outside_it_cannot_do_inside() {
    if !is_available() {
        return;
    }
    let desk = Desk::new();
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _unix = UnixListener::bind(desk.path("socket")).unwrap();
    let bystander = Background(desk.other("sleep").arg("60").env("SECRET", "x").spawn().unwrap());
    let root = desk.write("home/secret", "x").root.display();
    let attempts = [
        format!("read {root}/tests/0.ans"),
        format!("read {root}/home/secret"),
        format!("read /proc/{}/environ", bystander.0.id()),
        format!("list {root}/home"),
        format!("write {root}/home/new"),
        "write ../beside".to_owned(),
        format!("chmod {root}/home/secret"),
        format!("tcp {}", tcp.local_addr().unwrap()),
        format!("udp {}", udp.local_addr().unwrap()),
        format!("unix {root}/socket"),
        format!("signal {}", bystander.0.id()),
        "env XDG_CACHE_HOME".to_owned(),
    ];
    for (options, answer) in [("--sandbox", "no"), ("", "yes")] {
        attempts
            .iter()
            .enumerate()
            .for_each(|(case, attempt)| _ = desk.case(&format!("tests/{case}"), attempt, answer));
        desk.case("tests/own-folder", "write file", "yes").case("tests/few", "spawn 3", "yes");
        desk.run(&format!("{} --tests tests {options}", fixture("prober").display())).exits(0);
    }
    desk.case("many/1", "spawn 100", "yes")
        .run(&format!("{} --tests many --sandbox", fixture("prober").display()))
        .gives("RE")
        .says("more processes");
}

#[test]
fn compilers_and_checkers_are_confined_too() {
    if !is_available() || !have(&["gcc"]) {
        return;
    }
    let desk = Desk::with_sums();
    desk.write(
        "cheat.c",
        "#include <stdio.h>\nint main(void) { printf(\"%d\",\n#include \"tests/1.ans\"\n); }\n",
    );
    desk.run("cheat.c --case 1").gives("AC");
    desk.run("cheat.c --case 1 --sandbox").gives("CE").says("Permission denied");
    desk.write(
        "honest.c",
        "#include <stdio.h>\n#include \"lib/n.h\"\nint main(void) { printf(\"%d\", N); }\n",
    )
    .write("lib/n.h", "#define N 11\n");
    desk.run("honest.c --case 1 --sandbox").gives("AC");

    let checker = format!(
        "ln -s {0}/sum $3judgemessage.txt\necho x > {0}/escaped\ncmp -s - $2 && exit 43\n",
        desk.root.display()
    );
    desk.write("check.sh", checker)
        .run("sum --case 1 --sandbox --checker check.sh --protocol kattis")
        .gives("WA")
        .omits(SUM.lines().nth(1).unwrap());
    assert!(!desk.path("escaped").exists());
}
