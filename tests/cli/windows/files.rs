//! Paths, line ends, letters, and files that are in use.

use std::fs;
use std::os::windows::fs::OpenOptionsExt;
use std::process::Stdio;

use crate::support::platform::is_running;
use crate::support::{
    Background, PYTHON, SUM, TestFolder, fixture_command, literal, require, with_slashes,
};

#[test]
fn line_ends_of_windows_in_an_output_are_no_fault_and_are_not_saved() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("a.py", "print(1)\nprint(2)");
    folder.write_case("tests/1", "", "1\n2\n");
    folder.write_case("tests/2", "", "1\r\n2\r\n");
    folder.write_case("tests/3", "", "1\n2");
    folder.run("a.py --checker exact").has_verdicts("AC AC WA");
    folder.write("tests/4.in", "");
    folder.judge("accept a.py --case 4").exits(0);
    assert_eq!(folder.read("tests/4.ans"), "1\n2\n");
}

#[test]
fn paths_may_have_drives_backslashes_spaces_and_any_letters() {
    require!("gcc");
    let folder = TestFolder::new();
    folder.write("my тур 漢/lib dir/sum.h", "#define SUM(a, b) a + b\n");
    let source = "#include <stdio.h>\n#include \"lib dir/sum.h\"\n\
                  int main(void) { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\", SUM(a, b)); }";
    folder.write("my тур 漢/задача é.c", source);
    folder.write_sum_cases("my тур 漢/tests/big one", 1);
    let output = folder.run(r"'.\my тур 漢\задача é.c'").exits(0).has_cases("big one/1");
    assert_eq!(output.column("solution"), "my тур 漢/задача é.c");

    folder.write("my тур 漢/lib dir/sum.h", "#define SUM(a, b) a - b\n");
    let in_capitals = folder.path("MY ТУР 漢").join("задача é.c");
    folder.output(folder.judge_command("run").arg(in_capitals)).exits(1).says("WA");
}

#[test]
fn python_reads_and_prints_utf_8() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write("a.py", "word = input()\nprint(len(word), word[::-1])");
    folder.write_case("tests/1", "я漢", "2 漢я");
    folder.run("a.py").exits(0);
}

#[test]
fn a_source_is_built_again_while_its_last_build_is_running() {
    require!("gcc");
    let folder = TestFolder::answering_one(&[("value.h", "#define VALUE 0")]);
    let source = "#include <stdio.h>\n#include \"value.h\"\n\
                  int main(void) { printf(\"%d\\n\", VALUE); fflush(stdout); getchar(); }";
    folder.write("a.c", source);
    let mut command = folder.judge_command("exec a.c");
    let running = Background::start_logged(command.stdin(Stdio::piped()), folder.path(".log"));
    running.wait_for("0", 1);
    folder.write("value.h", "#define VALUE 1");
    folder.run("a.c").exits(0);
}

#[test]
fn a_data_file_that_is_named_with_its_drive_counts_as_read() {
    require!(PYTHON);
    let folder = TestFolder::answering_one(&[("data.txt", "1")]);
    for spelling in
        [literal(folder.path("data.txt")), literal(with_slashes(folder.path("data.txt")))]
    {
        folder.write("a.py", format!("print(open({spelling}).read())"));
        folder.write("data.txt", "1");
        folder.run("a.py --changed").exits(0);
        folder.write("data.txt", "22");
        folder.run("a.py --changed").exits(1);
    }
}

#[test]
fn a_problem_is_packed_for_a_judge_on_linux() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.judge("new sum --full").exits(0);
    folder.judge("pack sum -o sum.zip").exits(0);
    let mut package =
        zip::ZipArchive::new(fs::File::open(folder.path("sum.zip")).unwrap()).unwrap();
    let mut answers = 0;
    for index in 0..package.len() {
        let entry = package.by_index(index).unwrap();
        let name = entry.name().unwrap().into_owned();
        assert!(!name.contains('\\'), "{name}");
        if name.ends_with("/run") || name.ends_with("/build") {
            assert_eq!(entry.unix_mode().unwrap() & 0o111, 0o111, "{name}");
        }
        answers += usize::from(name.ends_with(".ans"));
        assert!(!std::io::read_to_string(entry).unwrap().contains('\r'), "{name}");
    }
    assert!(answers > 0);
}

#[test]
fn checkers_and_validators_get_the_line_ends_that_an_output_has() {
    require!(PYTHON);
    let folder = TestFolder::new();
    let settings =
        "checker = 'check.py'\nvalidator = 'valid.py'\nsolutions = [{ source = 'a.py' }]";
    folder.write("p/problem.toml", settings);
    folder.write(
        "p/check.py",
        "import sys\nexit(open(sys.argv[2], 'rb').read() != open(sys.argv[3], 'rb').read())",
    );
    folder.write("p/valid.py", "import sys\nexit(sys.stdin.buffer.read() != b'1 2\\n')");
    folder.write("p/a.py", SUM);
    folder.write_case("p/1", "1 2\r\n", "3\r\n");
    folder.run("p").exits(0);
    folder.judge("verify p").exits(0);
}

#[test]
fn a_report_that_another_program_has_open_is_kept_and_the_cause_is_named() {
    let folder = TestFolder::new();
    folder.write_case("tests/1", "", "ok");
    let run = format!("run {} --json", fixture_command("broken", "sleep 0"));
    folder.judge(&format!("{run} NUL")).exits(0);
    folder.judge(&format!("{run} open.json")).exits(0);
    let before = folder.read("open.json");
    let _held =
        fs::File::options().read(true).share_mode(1).open(folder.path("open.json")).unwrap();
    folder.judge(&format!("{run} open.json")).exits(2).says("open in another program; close that");
    assert_eq!(folder.read("open.json"), before);
}

#[test]
fn the_name_of_a_device_is_no_id() {
    TestFolder::new().judge("new aux").exits(2).says("try `aux-problem`");
}

#[test]
fn a_compiler_names_a_source_as_the_user_does() {
    require!(PYTHON, "gcc");
    let folder = TestFolder::answering_one(&[]);
    for name in ["é.c", "ошибка.c", "ошибка.py"] {
        folder.write(name, "not a program");
        let message = folder.run(name).has_verdicts("CE").column("message");
        assert!(message.contains(name), "{message}");
    }
}

#[test]
fn a_library_beside_an_executable_counts_as_part_of_it() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    folder.write("helper.dll", "first");
    folder.run("sum --case 1 --changed").has_cases("1");
    folder.run("sum --case 1 --changed").has_cases("");
    folder.write("helper.dll", "second");
    folder.run("sum --case 1 --changed").has_cases("1");
}
