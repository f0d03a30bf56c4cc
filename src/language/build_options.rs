//! What the command line changes about a build, and what that means in each language.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::definition::{DefineFlags, Language};
use super::template::Template;

/// The name that online judges define, and that a local build leaves out.
const ONLINE_JUDGE: &str = "ONLINE_JUDGE";
/// The name that a local build defines.
const LOCAL: &str = "LOCAL";

/// How solutions are to be built. The default is as an online judge would.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BuildOptions {
    /// Whether to build with sanitizers and assertions.
    pub debug: bool,
    /// Whether to define `LOCAL` in place of `ONLINE_JUDGE`.
    pub local: bool,
    pub defines: Vec<Define>,
    /// Flags for the compiler, or for the interpreter of a language that is not compiled.
    pub flags: Vec<String>,
    /// Whether the program is to run under a debugger or a profiler.
    pub for_tool: bool,
}

/// A name that is defined for a program, written `NAME` or `NAME=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Define {
    name: String,
    value: Option<String>,
}

impl FromStr for Define {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, value) = match text.split_once('=') {
            Some((name, value)) => (name, Some(value.to_owned())),
            None => (text, None),
        };
        let is_identifier = name.starts_with(|first: char| !first.is_ascii_digit())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !is_identifier {
            return Err("write it like DEBUG or N=100; --flags takes anything else".to_owned());
        }
        Ok(Self { name: name.to_owned(), value })
    }
}

impl Define {
    /// As the user would write it.
    pub fn written(&self) -> String {
        match &self.value {
            Some(value) => format!("{}={value}", self.name),
            None => self.name.clone(),
        }
    }

    /// The flags that define it, in a language that has flags of this `form`.
    fn flags(&self, form: &DefineFlags) -> Vec<String> {
        let template = if self.value.is_some() { &form.with_value } else { &form.bare };
        let value = self.value.as_deref().unwrap_or_default();
        let words = template
            .fill(&vec![("name", vec![(&self.name).into()]), ("value", vec![value.into()])]);
        words.iter().map(|word| word.to_string_lossy().into_owned()).collect()
    }
}

impl BuildOptions {
    /// The names that are defined, as environment variables. A program in any language can read those.
    pub fn variables(&self) -> BTreeMap<String, String> {
        let mut variables = BTreeMap::new();
        for Define { name, value } in self.all_defines() {
            variables.insert(name, value.unwrap_or_else(|| "1".to_owned()));
        }
        variables
    }

    fn all_defines(&self) -> Vec<Define> {
        let mut defines = self.defines.clone();
        if self.local && !defines.iter().any(|define| define.name == LOCAL) {
            defines.push(Define { name: LOCAL.to_owned(), value: None });
        }
        defines
    }

    /// `flags`, with the names defined and left out as these options ask.
    fn with_defines(&self, mut flags: Vec<String>, form: &DefineFlags) -> Vec<String> {
        if self.local {
            flags = without_online_judge(flags);
        }
        flags.extend(self.all_defines().iter().flat_map(|define| define.flags(form)));
        flags
    }
}

/// The flags and variables of a build.
impl Language {
    /// What `{flags}` stands for, without the optional ones.
    pub fn all_flags(&self, options: &BuildOptions) -> Template {
        let mut flags =
            [self.judge_flags.0.as_slice(), &self.system_flags.0, &self.flags.0].concat();
        if options.debug {
            flags.extend_from_slice(&self.debug_flags.0);
        }
        self.with_options(flags, options)
    }

    /// Some of its compiler's `flags`, with all that `options` add to them apart from `debug_flags`.
    pub fn with_options(&self, flags: Vec<String>, options: &BuildOptions) -> Template {
        let mut flags = options.with_defines(flags, &self.define_flags);
        if options.for_tool {
            flags.extend_from_slice(&self.symbol_flags.0);
        }
        if self.compiler_takes_flags() {
            flags.extend_from_slice(&options.flags);
        }
        Template(flags)
    }

    /// The flags for a precompiled header. They define none of the names that differ between builds,
    /// so one header serves them all. The compiler passes it over if it depends on such a name.
    pub fn precompile_flags(&self, options: &BuildOptions) -> Template {
        let plain = BuildOptions { local: false, defines: Vec::new(), ..options.clone() };
        Template(without_online_judge(self.all_flags(&plain).0))
    }

    /// What `{run_flags}` stands for.
    pub fn all_run_flags(&self, options: &BuildOptions) -> Template {
        let mut flags = [self.judge_run_flags.0.as_slice(), &self.run_flags.0].concat();
        if options.debug {
            flags.extend_from_slice(&self.debug_run_flags.0);
        }
        let mut flags = options.with_defines(flags, &self.define_run_flags);
        if !self.compiler_takes_flags() {
            flags.extend_from_slice(&options.flags);
        }
        Template(flags)
    }

    /// The environment variables that the language gives its programs.
    pub fn run_env(&self, options: &BuildOptions) -> BTreeMap<String, String> {
        let mut env = self.env.clone();
        if options.debug {
            env.extend(self.debug_env.clone());
        }
        if options.local {
            env.remove(ONLINE_JUDGE);
        }
        env
    }

    /// Whether either of its commands has a place for the flags of [`BuildOptions`].
    pub fn takes_flags(&self) -> bool {
        self.compiler_takes_flags() || self.run.has_placeholder("run_flags")
    }

    fn compiler_takes_flags(&self) -> bool {
        self.compile.has_placeholder("flags")
    }
}

/// `flags` without those that define `ONLINE_JUDGE`, in one word or as the value of the word before.
fn without_online_judge(flags: Vec<String>) -> Vec<String> {
    let mut kept = Vec::new();
    for flag in flags {
        let name = flag.split('=').find(|part| part.ends_with(ONLINE_JUDGE));
        match name {
            None => kept.push(flag),
            Some(_) if flag.starts_with(ONLINE_JUDGE) => _ = kept.pop(),
            Some(_) => {}
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    fn words(line: &str) -> Vec<String> {
        line.split_whitespace().map(String::from).collect()
    }

    #[test]
    fn online_judge_is_left_out_however_it_is_defined() {
        for line in [
            "-O2 -DONLINE_JUDGE -g",
            "-O2 -D ONLINE_JUDGE=1 -g",
            "-O2 --cfg ONLINE_JUDGE -g",
            "-O2 --cfg=ONLINE_JUDGE -g",
            "-O2 -DONLINE_JUDGE=true -g",
        ] {
            assert_eq!(without_online_judge(words(line)), words("-O2 -g"), "{line}");
        }
    }

    #[test]
    fn each_language_defines_a_name_in_its_own_way() {
        let languages = Languages::for_system("linux", &toml::Table::new()).unwrap();
        let defines = vec!["N=5".parse().unwrap()];
        let options = BuildOptions { local: true, defines, ..BuildOptions::default() };
        let flags = |name| languages.named(name).unwrap().all_flags(&options).0.join(" ");
        assert_eq!(flags("c"), "-O2 -std=gnu17 -DN=5 -DLOCAL");
        assert_eq!(flags("rust"), "--edition 2021 -C opt-level=3 --cfg N=\"5\" --cfg LOCAL");
        let java = languages.named("java").unwrap().all_run_flags(&options).0.join(" ");
        assert!(java.ends_with("-DN=5 -DLOCAL=true") && !java.contains(ONLINE_JUDGE), "{java}");
    }

    #[test]
    fn only_an_identifier_can_be_defined() {
        for text in ["", "=1", "1A", "a b", "f(x)=x", "-O2"] {
            assert!(text.parse::<Define>().is_err(), "{text}");
        }
    }
}
