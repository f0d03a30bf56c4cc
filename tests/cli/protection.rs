//! Nothing that judge runs or is told may damage the files of a user.

use crate::support::{JUDGE, PYTHON, TestFolder, require};

/// Tries every way to change its standard input, and then prints the input's size and last line
/// as `fstat`, `mmap` and `seek` give them.
#[cfg(unix)]
const VANDAL: &str = "
    import mmap, os
    size = os.fstat(0).st_size
    for attempt in (
        lambda: open('/dev/stdin', 'w').write('oops'),
        lambda: open('/dev/fd/0', 'a').write('oops'),
        lambda: os.write(os.open('/proc/self/fd/0', os.O_RDWR), b'oops'),
        lambda: os.truncate('/dev/stdin', 1),
        lambda: open('copy.txt', 'w').write('oops'),
    ):
        try:
            attempt()
        except OSError:
            pass
    mapped = mmap.mmap(0, 0, access=mmap.ACCESS_READ)
    os.lseek(0, -4, os.SEEK_END)
    print(size, mapped[:4].decode().strip(), os.read(0, 4).decode())";

#[cfg(target_os = "linux")]
#[test]
fn a_solution_cannot_change_its_input_of_any_size() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write_program("vandal", VANDAL);
    let inputs = [1, 100_000].map(|lines| "abc\n".repeat(lines));
    for (case, input) in inputs.iter().enumerate() {
        folder.write_case(&format!("tests/{case}"), input, format!("{} abc abc\n", input.len()));
    }
    for line in ["run vandal", "run vandal --input-file copy.txt", "accept vandal --replace"] {
        folder.judge(line).exits(0);
        assert!([folder.read("tests/0.in"), folder.read("tests/1.in")] == inputs, "{line}");
    }
}

#[test]
fn an_input_that_is_open_for_writing_elsewhere_is_safe_too() {
    require!(PYTHON);
    let folder = TestFolder::new();
    let input = "abc\n".repeat(100_000);
    folder.write_case("tests/1", &input, "");
    folder.write_program("vandal", "open('/dev/stdin', 'w')");
    let _editor = std::fs::File::options().append(true).open(folder.path("tests/1.in")).unwrap();
    folder.run("vandal");
    assert!(folder.read("tests/1.in") == input);
}

#[test]
fn a_checker_or_an_interactor_may_write_only_to_copies() {
    require!(PYTHON);
    let vandal = "
        import sys
        for path in sys.argv[1], sys.argv[3]:
            with open(path, 'r+') as file:
                assert file.read() in ('1 10\\n', '11\\n')
                file.write('oops')
        print('1 10')";
    let folder = TestFolder::with_sum();
    folder.write_program("vandal", vandal);
    for option in ["--checker ./vandal", "--interactor vandal"] {
        folder.run(&format!("sum --case 1 {option}")).has_verdicts("AC");
        assert_eq!([folder.read("tests/1.in"), folder.read("tests/1.ans")], ["1 10\n", "11\n"]);
    }
}

#[test]
fn the_supervisors_flag_is_refused_from_a_user() {
    let folder = TestFolder::new();
    folder.write("precious/file", "x");
    for arguments in [&["--internal-supervisor", "precious"][..], &["--internal-supervisor"]] {
        folder.output(folder.command(JUDGE).args(arguments)).exits(2);
        assert!(folder.exists("precious/file"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_validator_cannot_change_an_input() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write_sum_cases("testdata/p", 1);
    folder.write_program("problems/p/vandal", "open('/dev/stdin', 'w')");
    folder.write("problems/p/problem.toml", "validator = 'vandal'");
    folder.judge("verify p").exits(1);
    assert_eq!(folder.read("testdata/p/1.in"), "1 10\n");
}
