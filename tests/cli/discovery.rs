//! Test folders as people have them.

use std::io::Write;

use crate::support::{Desk, SUM};

#[test]
fn every_naming_convention_is_found_beside_the_source() {
    let conventions = [
        ("test/sample-1.in", "test/sample-1.out"),
        ("1.in", "1.out"),
        ("Tests/Deep/Er/X.IN", "Tests/Deep/Er/x.Ans"),
        ("I.1", "O.1"),
        ("in/in01.txt", "out/in01.txt"),
        ("samples/IN/x.txt", "samples/OUT/x.txt"),
        ("tests/01", "tests/01.a"),
        ("input/input0.txt", "output/output0.txt"),
        ("data/game1.in", "data/game1.ans"),
        ("input000.txt", "output000.txt"),
        ("in/random_00.in", "out/random_00.out"),
        ("examples/1.in.txt", "examples/1.out.txt"),
        ("whatever/sample_input_1.txt", "whatever/sample_output_1.txt"),
        ("input.txt", "expected_output.txt"),
    ];
    for (input, answer) in conventions {
        let desk = Desk::new();
        desk.write("sol.sh", SUM).write(input, "1 2\n").write(answer, "3\n").write("notes.txt", "");
        let ran = desk.run("sol.sh").says("Using the tests in").omits("warning");
        assert_eq!(ran.column("verdict"), "AC", "{input}");
    }
}

#[test]
fn each_source_gets_its_own_cases() {
    for layout in ["{}/1", "tests/{}/1", "{}1", "tests/{}-1", "{}_tests/1", "samples-{}/1"] {
        let desk = Desk::new();
        desk.write("a.sh", "echo a\n").write("B.sh", "echo b\n");
        for name in ["a", "b", "c"] {
            desk.case(&layout.replace("{}", name), "", name);
        }
        desk.run("a.sh").gives("AC");
        desk.run("B.sh").gives("AC");
    }
}

#[test]
fn a_shared_folder_serves_a_brute_force_too_but_a_tie_is_not_guessed() {
    let desk = Desk::new();
    desk.write("a.sh", SUM).write("brute.sh", SUM).sums("tests", 2);
    desk.run("a.sh brute.sh").gives("AC AC AC AC").says("Using the tests in tests/");
    desk.sums("samples", 1)
        .run("a.sh")
        .exits(2)
        .says("several places hold tests for a.sh: samples, tests");
}

#[test]
fn zipped_tests_are_found_and_unpacked_again_when_they_change() {
    let desk = Desk::new();
    desk.write("a.sh", SUM).sums(".pack/inner", 2).zip(".pack", "x.zip");
    desk.sums("pack/inner", 2).write("pack/__MACOSX/._1.in", "").zip("pack", "Tests.ZIP");
    std::fs::remove_dir_all(desk.path("pack")).unwrap();
    desk.run("a.sh").gives("AC AC").says("Tests.ZIP");
    desk.sums("pack", 3).zip("pack", "Tests.ZIP").run("a.sh --tests Tests.ZIP").gives("AC AC AC");
}

#[test]
fn a_zip_cannot_leave_its_folder_or_grow_without_limit() {
    let desk = Desk::with_sums().with_own_cache();
    let refuses = |fill: &dyn Fn(&mut zip::ZipWriter<std::fs::File>), reason: &str| {
        let mut archive = zip::ZipWriter::new(std::fs::File::create(desk.path("bad.zip")).unwrap());
        fill(&mut archive);
        archive.finish().unwrap();
        desk.run("sum --tests bad.zip").exits(2).says(reason);
    };
    let options = zip::write::SimpleFileOptions::default();
    let outside = desk.path("outside.in");
    refuses(
        &|archive| archive.start_file("../../../../../desk/outside.in", options).unwrap(),
        "leads outside",
    );
    refuses(
        &|archive| archive.start_file(outside.to_str().unwrap(), options).unwrap(),
        "leads outside",
    );
    refuses(
        &|archive| archive.add_symlink("1.in", "../../../../../desk/tests/1.in", options).unwrap(),
        "outside it",
    );
    assert!(!outside.exists());
    let many_zeros = |archive: &mut zip::ZipWriter<std::fs::File>| {
        let mut one = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        one.start_file("0.in", options).unwrap();
        one.write_all(&vec![0; 4 << 20]).unwrap();
        let mut one = one.finish_into_readable().unwrap();
        (0..140).for_each(|copy| {
            archive.raw_copy_file_rename(one.by_index(0).unwrap(), format!("{copy}.in")).unwrap()
        });
    };
    refuses(&many_zeros, "expands to more than");
    desk.write("bad.zip", "not a zip")
        .run("sum --tests bad.zip")
        .exits(2)
        .says("cannot unpack bad.zip");
}

#[test]
fn marked_files_give_the_result_of_clean_ones_and_crlf_is_named() {
    let desk = Desk::new();
    let utf16 = |text: &str| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    desk.script("sum", SUM).case("tests/1", "\u{feff}1 2\n", "\u{feff}3\r\n").case(
        "tests/2",
        utf16("1 2\n"),
        utf16("3\r\n"),
    );
    desk.run("sum").gives("AC AC");
    desk.script("same", "#!/bin/sh\n[ \"$(cat \"$1\" \"$3\" | tr -d '\\r\\n')\" = '1 23' ]\n")
        .run("sum --checker ./same")
        .gives("AC AC");
    desk.script("length", "#!/bin/sh\nread line\necho ${#line}\n");
    desk.write("tests/1.in", "1 2\r\n").run("length").exits(1).says("CRLF");
}

#[test]
fn any_character_may_be_in_a_path() {
    use std::os::unix::ffi::OsStrExt;
    let desk = Desk::new();
    let folder = std::path::Path::new(std::ffi::OsStr::from_bytes(
        b"-a b:'\"$(x)\n\x1b[1m\xc3\xa9\xff{exe}",
    ));
    desk.write(folder.join("-s $x.sh"), SUM)
        .write(folder.join("tests/\x1b*\n.in"), "1 2\n")
        .write(folder.join("tests/\x1b*\n.ans"), "4\n");
    let ran = desk
        .finish(desk.command("run --").arg(folder.join("-s $x.sh")))
        .exits(1)
        .says("found \"3\"")
        .omits("\x1b");
    // The printed command really runs that case again.
    let rerun =
        ran.stdout.lines().find_map(|line| line.trim().strip_prefix("rerun: judge")).unwrap();
    desk.finish(desk.other("bash").args(["-c", &format!("{} {rerun}", crate::support::JUDGE)]))
        .exits(1)
        .says("Failed 1 of 1");
}

#[test]
fn other_tools_limits_and_checkers_are_used() {
    let desk = Desk::new();
    desk.write("cms/sol/a.sh", SUM)
        .write("cms/input/input0.txt", "1 2\n")
        .write("cms/output/output0.txt", "3\n");
    desk.write(
        "cms/task.yaml",
        "name: x\ntime_limit: 0.5\nmemory_limit: 32\nn_input: 1\ninfile: ''\n",
    );
    assert_eq!(desk.run("cms/sol/a.sh").gives("AC").figure("time_limit_ms"), 500.0);

    desk.write("luogu/a.sh", SUM).sums("luogu/data", 2).write("luogu/data/2.ans", "0\n");
    desk.write("luogu/data/config.yml", "1.in:\n  timeLimit: 700\n  memoryLimit: 65536\n  score: 30\n2.in:\n  score: 70\n  subtaskId: 1\n");
    assert_eq!(desk.run("luogu/a.sh").says("score 30/100").figure("memory_limit_kib"), 65536.0);

    let saved = r#"{"name":"A. Sum","url":"","tests":[{"id":1,"input":"1 2\n","output":"3\n"}],"timeLimit":3000,"memoryLimit":256}"#;
    desk.write("cph/a.sh", SUM).write("cph/.cph/.a.sh_0123456789abcdef.prob", saved);
    assert_eq!(desk.run("cph/a.sh").gives("AC").figure("time_limit_ms"), 3000.0);

    if crate::support::have(&["g++"]) {
        desk.write("lc/sol/mine.sh", SUM)
            .write("lc/info.toml", "timelimit = 5.0\n")
            .write("lc/checker.cpp", "int main() {}\n");
        desk.write("lc/in/example_00.in", "1 2\n")
            .write("lc/out/example_00.out", "anything\n")
            .write("lc/gen/example_00.in", "1 2\n");
        assert_eq!(
            desk.run("lc/sol/mine.sh").gives("AC").omits("unchecked").figure("time_limit_ms"),
            5000.0
        );
    }
}

#[test]
fn a_problem_may_use_files_for_input_and_output() {
    let desk = Desk::with_sums();
    desk.script("cow", "#!/bin/sh\nread a b < cow.in\necho $((a + b)) > cow.out\n");
    desk.run("cow --input-file cow.in --output-file cow.out").gives("AC AC AC");
    desk.run("cow --input-file cow.in").exits(1).says("it wrote the file cow.out");
}

#[test]
fn names_that_match_by_chance_hide_no_case_and_what_is_left_out_is_said() {
    let desk = Desk::new();
    desk.write("1.sh", SUM)
        .write("2.sh", SUM)
        .write("gen.sh", "")
        .write("test.sh", "")
        .sums("tests", 3);
    desk.case("tests/gen_1", "1 1", "2")
        .case("tests/test1", "1 1", "2")
        .run("1.sh")
        .ran_cases("1 2 3 gen_1 test1");

    let desk = Desk::new();
    desk.write("a.sh", SUM)
        .write("brute.sh", SUM)
        .write("a_slow.sh", SUM)
        .case("tests/a1", "1 1", "2")
        .case("tests/b1", "1 1", "0");
    desk.run("a.sh").ran_cases("a1").says("Leaving b1 to other tasks");
    desk.write("b.sh", SUM).run("a_slow.sh").ran_cases("a1");
    desk.sums("C", 1).write("d.sh", SUM).run("d.sh").exits(2).says("no cases found");
}

#[test]
fn scratch_files_do_not_hide_the_tests() {
    let desk = Desk::new();
    desk.write("a.sh", SUM)
        .sums("tests", 2)
        .write("a.in", "1 1")
        .write("task.yaml", "version: 3")
        .write("a.zip", "broken");
    desk.write("a.out", b"\x7fELF\xff").run("a.sh").ran_cases("1 2").says("cannot unpack a.zip");
    desk.write("a.out", "2").run("a.sh").exits(2).says("several places");
}
