//! Cargo packages to bundle, and compiling and running an export without `judge`.

use super::folder::TestFolder;
use super::python::file_name;

/// The solution of a [`package`].
pub const MAIN: &str = "src/main.rs";

/// The command that must accept a Rust export.
pub const STRICT_RUSTC: &str = "rustc --edition 2021 -D warnings";

/// The `Cargo.toml` of the package `name`, with `more` at its end.
pub fn manifest(name: &str, more: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n{more}\n")
}

/// A Cargo package with the solution `main`, and a `library` that is called `algo`.
pub fn package(main: &str, library: &str) -> TestFolder {
    let folder = TestFolder::new();
    folder.write("Cargo.toml", manifest("algo", ""));
    folder.write(MAIN, main);
    folder.write("src/lib.rs", library);
    folder
}

/// Compiles `export` as the file `name`, alone in a folder, and returns what the program prints.
#[track_caller]
pub fn compile_and_run(export: &str, name: &str, compiler_line: &str) -> String {
    let folder = TestFolder::new();
    folder.write(name, export);
    let executable = file_name("main");
    let words = shlex::split(compiler_line).unwrap();
    let mut compiler = folder.command(&words[0]);
    compiler.args(&words[1..]).args([name, "-o", &executable]);
    let compilation = folder.output(&mut compiler);
    assert_eq!(compilation.status, 0, "{}\n{export}", compilation.stderr);

    let mut program = folder.command(folder.path(executable));
    folder.output(&mut program).exits(0).printed()
}

/// Runs `judge bundle LINE` and returns the Rust export, which must come with no remark, compile
/// with no warning, and print `expected`.
#[track_caller]
pub fn assert_export_prints(folder: &TestFolder, line: &str, expected: &str) -> String {
    let output = folder.judge(&format!("bundle {line}")).exits(0);
    assert_eq!(output.stderr, "");
    let printed = compile_and_run(&output.stdout, "main.rs", STRICT_RUSTC);
    assert_eq!(printed.trim_end(), expected, "\n{}", output.stdout);
    output.stdout
}
