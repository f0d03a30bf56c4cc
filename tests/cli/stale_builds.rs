//! A build depends on all that its compiler and linker read or looked for.
//!
//! In each test a program prints 1, and has to print 2 after one change.

use crate::support::bundles::{manifest, package};
use crate::support::{Output, PYTHON, TestFolder, literal, platform, python, require};

const PRINTS_V: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\", V); }\n";
const CALLS_V: &str = "#include <stdio.h>\nint v(void);\nint main(void) { printf(\"%d\", v()); }\n";

/// A folder with these files and one case whose answer is 1, in which C has these `flags`.
fn c_folder(flags: &str, files: &[(&str, &str)]) -> TestFolder {
    let folder = TestFolder::answering_one(files);
    folder.write("judge.toml", format!("[languages.c]\nflags = '{flags}'"));
    folder
}

/// Asserts that `source` passes and then counts as unchanged, until `change` makes it print 2.
#[track_caller]
fn assert_noticed(folder: &TestFolder, source: &str, change: impl FnOnce()) {
    let line = format!("{source} --tests tests --changed");
    folder.run(&line).has_verdicts("AC");
    folder.run(&line).exits(0).has_cases("");
    change();
    folder.run(&line).has_verdicts("WA").says("found \"2\"");
}

fn run_with_variable(folder: &TestFolder, source: &str, name: &str, value: &str) -> Output {
    let mut command = folder.judge_command(&format!("run {source} --tests tests"));
    folder.output(command.env(name, value))
}

#[track_caller]
fn run_tool(folder: &TestFolder, line: &str) {
    let words: Vec<&str> = line.split(' ').collect();
    folder.output(folder.command(words[0]).args(&words[1..])).exits(0);
}

#[test]
fn a_header_of_a_source_in_the_flags_counts() {
    require!("gcc");
    let grader = "#define H \"v.h\"\n#include H\nint v(void) { return V; }";
    let files = [("a.c", CALLS_V), ("lib/v.c", grader), ("lib/v.h", "#define V 1")];
    let folder = c_folder("lib/v.c", &files);
    assert_noticed(&folder, "a.c", || folder.write("lib/v.h", "#define V 2"));
}

#[test]
fn a_response_file_counts() {
    require!("gcc");
    let folder = c_folder("@outer", &[("a.c", PRINTS_V), ("outer", "@inner"), ("inner", "-DV=1")]);
    assert_noticed(&folder, "a.c", || folder.write("inner", "-DV=2"));
}

#[test]
fn a_header_that_comes_to_hide_another_counts() {
    require!("gcc");
    // The name is computed, so only the compiler's list shows it.
    let source = format!("#define H <x/v.h>\n#include H\n{PRINTS_V}");
    let files = [("a.c", &*source), ("second/x/v.h", "#define V 1")];
    let folder = c_folder("-Ifirst -I second", &files);
    folder.write("first/other.h", "");
    assert_noticed(&folder, "a.c", || folder.write("first/x/v.h", "#define V 2"));

    let folder = c_folder("-Iabsent -I second", &files);
    assert_noticed(&folder, "a.c", || folder.write("absent/x/v.h", "#define V 2"));
}

#[test]
fn a_header_that_was_only_asked_about_counts() {
    require!("gcc");
    let source = format!(
        "#if __has_include(<local.h>)\n#define V 2\n#else\n#define V 1\n#endif\n{PRINTS_V}"
    );
    let folder = TestFolder::answering_one(&[("a.c", &source)]);
    assert_noticed(&folder, "a.c", || folder.write("local.h", ""));
}

#[test]
fn a_header_that_was_asked_about_through_a_macro_counts() {
    require!("gcc");
    let source =
        format!("#if __has_include(H)\n#include H\n#else\n#define V 1\n#endif\n{PRINTS_V}");
    let folder = c_folder("-DH=<x/local.h>", &[("a.c", &source)]);
    assert_noticed(&folder, "a.c", || folder.write("x/local.h", "#define V 2"));
}

/// The header is compiled with the flags that Unix has.
#[cfg(unix)]
#[test]
fn a_precompiled_header_of_the_users_counts() {
    require!("gcc");
    let source = format!("#include \"v.h\"\n{PRINTS_V}");
    let folder = c_folder("", &[("a.c", &source), ("v.h", "#define V 1"), ("w.h", "#define V 2")]);
    assert_noticed(&folder, "a.c", || run_tool(&folder, "gcc -pthread w.h -o v.h.gch"));
}

#[test]
fn a_library_counts_and_so_does_one_that_comes_to_hide_it() {
    require!("gcc", "ar");
    let folder =
        TestFolder::answering_one(&[("a.c", CALLS_V), ("first/other", ""), ("second/other", "")]);
    let command = "{compiler} -o {exe} {sources} -Lfirst -Lsecond -lv";
    folder.write("judge.toml", format!("[languages.c]\ncompile = '{command}'"));
    write_library(&folder, "second/libv.a", 1);
    assert_noticed(&folder, "a.c", || write_library(&folder, "second/libv.a", 2));

    write_library(&folder, "second/libv.a", 1);
    assert_noticed(&folder, "a.c", || write_library(&folder, "first/libv.a", 2));
}

fn write_library(folder: &TestFolder, name: &str, value: u8) {
    folder.write("v.c", format!("int v(void) {{ return {value}; }}"));
    run_tool(folder, "gcc -c v.c");
    run_tool(folder, &format!("ar rcs {name} v.o"));
}

/// The syntax is that of the GNU linker and assembler.
#[cfg(target_os = "linux")]
#[test]
fn what_only_the_linker_or_the_assembler_reads_counts() {
    require!("gcc", "ar");
    let folder = c_folder("-u v link.ld", &[("a.c", CALLS_V), ("link.ld", "INPUT(hidden.a)")]);
    write_library(&folder, "hidden.a", 1);
    assert_noticed(&folder, "a.c", || write_library(&folder, "hidden.a", 2));

    let embeds = r#"asm(".data\nv: .incbin \"v.bin\"\n.text"); extern char v;"#;
    let source = format!("{embeds}\n#define V v\n{PRINTS_V}");
    let folder = TestFolder::answering_one(&[("a.c", &source), ("v.bin", "\x01")]);
    assert_noticed(&folder, "a.c", || folder.write("v.bin", "\x02"));
}

/// The wrapper finds the compiler by its bare name, which a script on Windows cannot have.
#[cfg(unix)]
#[test]
fn a_compiler_behind_a_wrapper_counts() {
    require!(PYTHON, "gcc");
    let folder = TestFolder::answering_one(&[("a.c", PRINTS_V)]);
    let calls = "import os, sys\nos.execvp('gcc', ['gcc', '-DV=1', *sys.argv[1:]])";
    folder.write_program("tools/real", calls);
    let hands_on = "import os, sys\nos.execv(os.path.dirname(__file__) + '/real', sys.argv)";
    folder.write_program("tools/cc", hands_on);
    folder.write(
        "judge.toml",
        format!("[languages.c]\ncompiler = {}", literal(folder.path("tools/cc"))),
    );
    assert_noticed(&folder, "a.c", || {
        folder.write_program("tools/real", &calls.replace("=1", "=2"))
    });
}

#[test]
fn a_header_that_is_saved_during_the_build_is_read_again() {
    require!(PYTHON, "gcc");
    let source = format!("#include <v.h>\n{PRINTS_V}");
    let folder = TestFolder::answering_one(&[("a.c", &source), ("lib/v.h", "#define V 1")]);
    let compiles_then_saves = "
        import subprocess, sys
        subprocess.check_call(['gcc', '-Ilib', *sys.argv[1:]])
        open('lib/v.h', 'w').write('#define V 2')";
    folder.write_program("cc", compiles_then_saves);
    let compiler = literal(folder.path(python::file_name("cc")));
    folder.write("judge.toml", format!("[languages.c]\ncompiler = {compiler}"));
    folder.run("a.c").has_verdicts("AC");
    folder.run("a.c --changed").has_verdicts("WA");
}

#[test]
fn the_variables_of_a_compiler_count() {
    require!("gcc", "rustc");
    let source = format!("#include <v.h>\n{PRINTS_V}");
    let folder = TestFolder::answering_one(&[
        ("a.c", &source),
        ("first/other", ""),
        ("second/v.h", "#define V 1"),
    ]);
    run_with_variable(&folder, "a.c", "CPATH", "first:second").exits(0);
    folder.write("first/v.h", "#define V 2");
    run_with_variable(&folder, "a.c", "CPATH", "first:second").says("found \"2\"");

    folder.write("a.rs", r#"fn main() { print!("{}", option_env!("V").unwrap_or("1")) }"#);
    folder.run("a.rs").has_verdicts("AC");
    run_with_variable(&folder, "a.rs", "V", "2").says("found \"2\"");
}

/// Only Unix has the executable bit.
#[cfg(unix)]
#[test]
fn a_build_that_can_no_longer_be_started_is_made_again() {
    require!("gcc");
    let folder = c_folder("-DV=1", &[("a.c", PRINTS_V)]).with_private_cache();
    folder.run("a.c").has_verdicts("AC");
    let built = folder.files_below("../cache").into_iter().find(|file| file.ends_with("main"));
    platform::set_mode(&built.unwrap(), 0o644);
    folder.run("a.c").has_verdicts("AC");
}

#[test]
fn watch_waits_for_a_header_that_is_missing() {
    require!("gcc");
    let source = format!("#include <v.h>\n{PRINTS_V}");
    let folder = c_folder("-I../first -I../second", &[("src/a.c", &source)]);
    folder.write("first/other", "");
    folder.write("second/other", "");
    let judge = folder.start("run src/a.c --tests tests --watch");
    judge.wait_for("Watching", 1);
    folder.write("second/v.h", "#define V 1");
    judge.wait_for("Passed 1 case", 1);
    folder.write("first/v.h", "#define V 2");
    judge.wait_for("found \"2\"", 1);
}

const PRINTS_CFG: &str = r#"fn main() { print!("{}", if cfg!(two) { 2 } else { 1 }) }"#;

fn cargo_folder(main: &str) -> TestFolder {
    let folder = package(main, "");
    folder.write_case("tests/1", "", "1");
    folder
}

#[test]
fn a_build_script_counts_with_what_it_reads() {
    require!("cargo");
    let folder = cargo_folder(PRINTS_CFG);
    let script = r#"fn main() { print!("{}", std::fs::read_to_string("settings").unwrap()) }"#;
    folder.write("settings", "cargo:rustc-cfg=two");
    assert_noticed(&folder, "src/main.rs", || folder.write("build.rs", script));

    folder.write("settings", "");
    assert_noticed(&folder, "src/main.rs", || folder.write("settings", "cargo:rustc-cfg=two"));
}

#[test]
fn a_cargo_build_honours_flags_and_keeps_online_judge() {
    require!("cargo");
    let folder = cargo_folder(&format!("#[cfg(ONLINE_JUDGE)]\n{PRINTS_CFG}"));
    let settings = "[languages.rust]\nflags = '--edition 2021 -O --cfg two'";
    assert_noticed(&folder, "src/main.rs", || folder.write("judge.toml", settings));
}

#[test]
fn a_variable_that_a_dependency_reads_counts() {
    require!("cargo");
    let folder = cargo_folder(r#"fn main() { print!("{}", other::V.unwrap_or("1")) }"#);
    folder.write("Cargo.toml", manifest("app", "[dependencies]\nother = { path = 'other' }"));
    folder.write("other/Cargo.toml", manifest("other", ""));
    folder.write("other/src/lib.rs", r#"pub const V: Option<&str> = option_env!("V");"#);
    folder.run("src/main.rs --tests tests").has_verdicts("AC");
    run_with_variable(&folder, "src/main.rs", "V", "2").says("found \"2\"");
}

#[test]
fn a_new_file_of_a_go_package_counts() {
    require!("go");
    let main = "package main\nimport (\"fmt\"; \"cp/lib\")\nfunc main() { fmt.Print(lib.V) }";
    let files = [("a.go", main), ("go.mod", "module cp"), ("lib/v.go", "package lib\nvar V = 1")];
    let folder = TestFolder::answering_one(&files);
    let init = "package lib\nfunc init() { V = 2 }";
    assert_noticed(&folder, "a.go", || folder.write("lib/init.go", init));
    folder.judge("bundle a.go").exits(2).says("`cp/lib` is a local module");
}

#[test]
fn a_file_that_go_embeds_counts() {
    require!("go");
    let main = "package main\nimport (_ \"embed\"; \"fmt\")\n//go:embed v.txt\nvar v string\n\
        func main() { fmt.Print(v) }";
    let folder = TestFolder::answering_one(&[("a.go", main), ("v.txt", "1")]);
    assert_noticed(&folder, "a.go", || folder.write("v.txt", "2"));

    let main = "package main\nimport (\"embed\"; \"fmt\")\n//go:embed *.txt\nvar all embed.FS\n\
        func main() { names, _ := all.ReadDir(\".\"); fmt.Print(len(names)) }";
    folder.write("a.go", main);
    assert_noticed(&folder, "a.go", || folder.write("w.txt", ""));
}

#[test]
fn a_header_of_cgo_counts() {
    require!("go", "gcc");
    let main = "package main\n// #include \"../v.h\"\nimport \"C\"\nimport \"fmt\"\n\
        func main() { fmt.Print(C.V) }";
    let files = [("m/a.go", main), ("m/go.mod", "module cp"), ("v.h", "#define V 1")];
    let folder = TestFolder::answering_one(&files);
    folder.run("m/a.go --tests tests").has_verdicts("AC");
    folder.write("v.h", "#define V 2");
    folder.run("m/a.go --tests tests --changed").has_verdicts("WA");
}

#[test]
fn a_library_in_cargos_settings_counts() {
    require!("cargo", "gcc", "ar");
    let folder = cargo_folder(
        r#"#[link(name = "v", kind = "static")] unsafe extern "C" { fn v() -> i32; }
        fn main() { print!("{}", unsafe { v() }) }"#,
    );
    folder.write(".cargo/config.toml", "[target.'cfg(all())']\nrustflags = ['-L', 'native']");
    folder.write("native/other", "");
    write_library(&folder, "native/libv.a", 1);
    assert_noticed(&folder, "src/main.rs", || write_library(&folder, "native/libv.a", 2));
}
