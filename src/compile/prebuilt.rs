//! Programs that need no building: executables and command lines.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::builder::Builder;
use super::built::Built;
use super::installation::installations_of;
use super::node;
use super::program::{Program, under_own_name};
use super::stamp::input_digest;
use super::wrapper::{Wrapped, find_interpreter, interpreter_name, starting_words};
use crate::digest::Digest;
use crate::language::Languages;
use crate::language::dependencies::{self, libraries};
use crate::process::Access;
use crate::{files, os, text};

/// How machine code starts: ELF, the three kinds of Mach-O, and the programs of Windows.
const MAGIC_NUMBERS: [&[u8]; 5] =
    [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe\0\0\0\x02", b"MZ"];

/// The program at `path`, which is in no known language and so has to be an executable.
pub fn executable(builder: &Builder, path: &Path) -> Result<Built> {
    if let Some(reason) = why_not_runnable(path) {
        return Ok(Built::Unavailable(reason));
    }
    let words = starting_words(path);
    Ok(Built::Ready(program(builder, words[0].as_ref(), &words[1..], vec![path.to_owned()])?))
}

pub fn is_runnable(path: &Path) -> bool {
    why_not_runnable(path).is_none()
}

/// Why the system cannot start `path`. Archives and shared drives set the executable bit of any file,
/// so that alone proves nothing.
fn why_not_runnable(path: &Path) -> Option<String> {
    if path.is_dir() {
        return Some(
            "it holds no source in a known language; add the language to judge.toml".into(),
        );
    }
    let is_executable = os::is_executable(path);
    // Without an executable bit, any file may be a script.
    let may_be_script = is_executable || !os::READS_SHEBANG;
    if may_be_script && let Some(name) = interpreter_name(path) {
        let missing = format!("it needs {}, which is not installed", text::visible(&name));
        return find_interpreter(&name).is_none().then_some(missing);
    }
    // Where only an extension makes a file executable, there is nothing more to ask.
    if is_executable && (is_machine_code(path) || !os::READS_SHEBANG) {
        return None;
    }
    Some(match files::extension(path).as_str() {
        "" if !os::READS_SHEBANG && is_machine_code(path) => {
            "it was built for another system; give judge its source".to_owned()
        }
        "" if may_be_script => {
            "it has no #! line; add one, or name its language with --language".to_owned()
        }
        "" => {
            "it is not executable; run chmod +x on it, or name its language with --language".into()
        }
        extension => format!("no known language has .{extension} files; add one to judge.toml"),
    })
}

/// An executable that cannot be read is given the benefit of the doubt.
fn is_machine_code(path: &Path) -> bool {
    let Ok(file) = files::open(path) else { return true };
    let start = files::read_start(file, 8).unwrap_or_default();
    MAGIC_NUMBERS.iter().any(|magic| start.starts_with(magic))
}

/// The program that the command line `words` runs.
pub fn command(builder: &Builder, words: &[OsString]) -> Result<Built> {
    let (name, args) = words.split_first().context("the command is empty")?;
    let found = os::find_program(name)
        .with_context(|| format!("cannot find the program {}", text::command_line([name])))?;
    let executable = std::path::absolute(&found)?;
    let own_files = files_of_command(&executable, args, builder.languages);

    let mut program = program(builder, &executable, args, own_files)?;
    // What a script names is opened only if the user has put that script on the search path.
    let depth = if Path::new(name) == found { 0 } else { 1 };
    program.access.read.extend(installations_of(&Wrapped::follow([executable], depth).programs));
    // `java Main` looks in the current folder, which for the program is a scratch one.
    let current_folder = env::current_dir()?;
    if env::var_os("CLASSPATH").is_none() {
        program.env.insert("CLASSPATH".to_owned(), current_folder.clone().into());
    }
    let mut nearby = files::list(&current_folder);
    nearby.retain(|file| file.is_file() && args.iter().any(|arg| Some(&**arg) == file.file_stem()));
    program.consulted.extend(nearby);
    Ok(Built::Ready(program))
}

/// A command's executable, the files that its arguments name, and the files that those use.
fn files_of_command(executable: &Path, args: &[OsString], languages: &Languages) -> Vec<PathBuf> {
    let mut named = vec![executable.to_owned()];
    named
        .extend(args.iter().map(PathBuf::from).filter(|path| path.is_absolute() && path.is_file()));
    let mut used = Vec::new();
    for file in &named {
        if let Some(language) = languages.of_path(file) {
            used.extend(dependencies::used_by(file, language));
        }
    }
    [named, used].concat()
}

/// The program that runs `executable` with `args`, and consists of `own_files`.
fn program(
    builder: &Builder,
    executable: &Path,
    args: &[OsString],
    own_files: Vec<PathBuf>,
) -> Result<Program> {
    let digests: Vec<Option<Digest>> = own_files.iter().map(|file| input_digest(file)).collect();
    let mut program = Program {
        executable: executable.into(),
        args: args.to_vec(),
        digest: Digest::of(&(args, digests)),
        files: own_files.iter().map(|file| under_own_name(file)).collect(),
        access: Access { read: own_files, ..Access::default() },
        ..Program::default()
    };
    let script = args.first().map(Path::new).filter(|path| path.is_absolute() && path.is_file());
    if let Some(script) = script {
        follow_script(builder, &mut program, executable, script);
        if args.len() > 1 {
            // A script may make any path out of its arguments.
            program.count_as_changed();
        }
    } else if !args.is_empty() {
        // Arguments may mean anything to a program, as a class's name does to `java`.
        program.count_as_changed();
    } else if let Some(interpreter) = interpreter_name(executable) {
        follow_script(builder, &mut program, Path::new(&interpreter), executable);
    } else {
        follow_libraries(&mut program, executable);
    }
    if node::may_be_started_by(&program) {
        node::add_preload(&mut program, builder)?;
    }
    Ok(program)
}

/// Takes into `program` what `interpreter` reads to run `script`, as far as its language is known.
fn follow_script(builder: &Builder, program: &mut Program, interpreter: &Path, script: &Path) {
    let languages = builder.languages;
    let Some(language) = languages.of_interpreter(&files::file_name(interpreter)) else {
        return program.count_as_changed();
    };
    // The interpreter may be a shim, and the language's toolchain is what stands behind those.
    let toolchain = builder.toolchain(language, &builder.launcher.folder().join("program")).ok();
    let identity = os::find_program(interpreter).and_then(|path| os::file_identity(&path));
    program.digest = Digest::of(&(program.digest, identity, toolchain.map(|it| it.digest())));
    program.follow(&[script.to_owned()], language, languages);
}

/// Takes into `program` the user's shared libraries that `executable` may load.
fn follow_libraries(program: &mut Program, executable: &Path) {
    let libraries = libraries::looked_for_by(executable);
    let digests: Vec<Digest> = libraries.iter().filter_map(|file| input_digest(file)).collect();
    program.digest = Digest::of(&(program.digest, digests));
    program.consulted.extend(libraries);
}
