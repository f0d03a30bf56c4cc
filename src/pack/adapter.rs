//! A validator that speaks Kattis's protocol for programs that speak another, or need building.
//!
//! It is a folder with `build` and `run` scripts. DOMjudge flattens such a folder, so all files lie
//! side by side, and `build` gives each program a folder of its own.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::job::Job;
use super::names;
use super::sources::Standalone;
use crate::language::Language;
use crate::language::java::Outline;
use crate::model::{Origin, Protocol, Source};
use crate::{files, os, text};

/// One of the Python files that an adapter is made of, by its name and its text.
pub type Script = (&'static str, &'static str);

const PROGRAMS: Script = ("programs.py", include_str!("scripts/programs.py"));
pub const CHECK_INPUT: Script = ("check_input.py", include_str!("scripts/check_input.py"));
pub const CHECK_OUTPUT: Script = ("check_output.py", include_str!("scripts/check_output.py"));
pub const PROTOCOLS: Script = ("protocols.py", include_str!("scripts/protocols.py"));
pub const COMPARE: Script = ("compare.py", include_str!("scripts/compare.py"));

/// How a program in one language is built in its folder, and how it is then started.
struct Toolchain {
    /// One of the language's names.
    language: &'static str,
    build: &'static str,
    run: &'static str,
    /// The tool that it needs, unless the format promises that every judge has it.
    needs: Option<&'static str>,
}

const fn toolchain(
    language: &'static str,
    build: &'static str,
    run: &'static str,
    needs: Option<&'static str>,
) -> Toolchain {
    Toolchain { language, build, run, needs }
}

const COMPILED: &str = "{folder}/program";
const TOOLCHAINS: [Toolchain; 10] = [
    toolchain("c", "cc -O2 -std=gnu17 -I. -o program {sources} -lm -pthread", COMPILED, None),
    toolchain("cpp", "c++ -O2 -std={standard} -I. -o program {sources} -pthread", COMPILED, None),
    toolchain("python3", "", "python3 -B {folder}/{main}", None),
    toolchain("python2", "", "python2 -B {folder}/{main}", Some("python2")),
    toolchain("bash", "", "bash {folder}/{main}", Some("bash")),
    toolchain("javascript", "", "node {folder}/{main}", Some("node")),
    toolchain(
        "rust",
        "rustc --edition 2021 -O --crate-name main -o program {main}",
        COMPILED,
        Some("rustc"),
    ),
    toolchain("go", "GOCACHE=\"$PWD/cache\" go build -o program {sources}", COMPILED, Some("go")),
    toolchain(
        "java",
        "javac -encoding UTF-8 -d . {sources}",
        "java -XX:+UseSerialGC -Xss64m -cp {folder} {class}",
        Some("javac"),
    ),
    toolchain(
        "kotlin",
        "kotlinc -include-runtime -d program.jar {sources}",
        "java -XX:+UseSerialGC -Xss64m -jar {folder}/program.jar",
        Some("kotlinc"),
    ),
];
const USUAL_CPP_STANDARD: &str = "gnu++2b";

pub struct Adapter {
    files: BTreeMap<String, Vec<u8>>,
    taken: HashSet<String>,
    build_script: String,
    /// The tools that a judge has to have, beyond those that the format promises.
    needs: Vec<&'static str>,
}

impl Adapter {
    /// An adapter that starts in the script `main`, which imports the `modules`.
    pub fn new(main: Script, modules: &[Script]) -> Self {
        let mut files = BTreeMap::new();
        for (name, code) in modules.iter().chain([&main, &PROGRAMS]) {
            files.insert((*name).to_owned(), code.as_bytes().to_vec());
        }
        let run = format!("#!/bin/sh\nexec python3 -BES \"$(dirname \"$0\")/{}\" \"$@\"\n", main.0);
        files.insert("run".to_owned(), run.into_bytes());
        let build_script = "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\nchmod +x run\n".to_owned();
        Self { files, taken: HashSet::new(), build_script, needs: Vec::new() }
    }

    /// Adds a program under a legal `name`, and returns its entry for `settings.json`.
    pub fn add(&mut self, name: &str, program: &Standalone, protocol: Protocol) -> Result<Value> {
        let mut lines = Vec::new();
        for (path, code) in &program.files {
            let stored = names::unused(&format!("{name}-{path}"), &mut self.taken);
            let place = format!("{name}/{path}");
            let folder = place.rsplit_once('/').map_or(name, |(folder, _)| folder);
            let making = text::posix_command_line(["mkdir", "-p", folder]);
            if !lines.contains(&making) {
                lines.push(making);
            }
            lines.push(text::posix_command_line(["cp", &stored, &place]));
            self.files.insert(stored, code.clone());
        }
        let (build, command) = match program.language {
            Some(language) => self.commands(program, language)?,
            None => commands_of_scripts(program),
        };
        if !build.is_empty() {
            lines.push(format!("(cd {name} && {build})"));
        }
        self.build_script += &format!("\n{}\n", lines.join("\n"));
        let args = &program.source.args;
        Ok(json!({ "name": name, "protocol": protocol, "command": command, "args": args }))
    }

    /// The line of shell that builds `program`, and the words that start it.
    fn commands(
        &mut self,
        program: &Standalone,
        language: &Language,
    ) -> Result<(String, Vec<String>)> {
        let Some(toolchain) = TOOLCHAINS.iter().find(|row| language.is_called(row.language)) else {
            bail!(
                "no adapter can build {}, which is in {}; make it a folder with `build` and `run` \
                 scripts",
                program.source.label(),
                language.title
            );
        };
        self.needs.extend(toolchain.needs);
        let sources = program.files.keys().filter(|name| language.compiles(Path::new(name)));
        let standard = program.source.cpp_standard.as_deref().unwrap_or(USUAL_CPP_STANDARD);
        let build = toolchain
            .build
            .replace("{standard}", &text::posix_command_line([standard]))
            .replace("{main}", &text::posix_command_line([&program.main]))
            .replace("{sources}", &text::posix_command_line(sources));
        let outline = Outline::of(&String::from_utf8_lossy(&program.files[&program.main]));
        let class = outline.qualify(&files::stem(Path::new(&program.main)));
        let words = toolchain.run.split(' ');
        let command =
            words.map(|it| it.replace("{main}", &program.main).replace("{class}", &class));
        Ok((build, command.collect()))
    }

    /// Its files, once they have been shown to build on their own.
    pub fn finish(
        mut self,
        job: &Job,
        role: &str,
        settings: &Value,
        warnings: &mut Vec<String>,
    ) -> Result<BTreeMap<String, Vec<u8>>> {
        self.files.insert("build".to_owned(), self.build_script.into_bytes());
        self.files.insert("settings.json".to_owned(), format!("{settings:#}\n").into_bytes());
        // The script is for a judge that runs on Linux.
        if os::READS_SHEBANG {
            try_to_build(job, role, &self.files)?;
        } else {
            warnings.push(format!(
                "the packed {role} has not been built, since that needs Linux or macOS"
            ));
        }
        self.needs.sort_unstable();
        self.needs.dedup();
        if !self.needs.is_empty() {
            let tools = self.needs.join(" and ");
            warnings.push(format!("the {role} needs {tools}, which not every judge has"));
        }
        Ok(self.files)
    }
}

/// Fails unless the adapter with these `files` can be built.
fn try_to_build(job: &Job, role: &str, files: &BTreeMap<String, Vec<u8>>) -> Result<()> {
    let folder = job.session().cache.folder("adapters", files, |folder| {
        for (name, bytes) in files {
            fs::write(folder.join(name), bytes)?;
        }
        Ok(())
    })?;
    let source = Source { isolated: true, ..Source::new(Origin::Path(folder)) };
    job.session().build_required(&format!("packed {role}"), &source).map(drop)
}

/// The commands of a program that has its own scripts, which need not have a `#!` line.
fn commands_of_scripts(program: &Standalone) -> (String, Vec<String>) {
    let mut build = "chmod -R +x .".to_owned();
    if program.files.contains_key("build") {
        build += " && ./build && chmod +x run";
    }
    let mut command = vec!["{folder}/run".to_owned()];
    if program.files.get("run").is_some_and(|script| !script.starts_with(b"#!")) {
        command.insert(0, "sh".to_owned());
    }
    (build, command)
}
