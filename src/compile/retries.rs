//! Runs a compiler again without what it has turned out to lack: a precompiled header that it can load,
//! static libraries, the newest standard, or an option of the linker.

use std::ffi::{OsStr, OsString};

use anyhow::Result;

use super::build_rule::{BuildRule, PrecompiledHeader, Step};
use super::builder::Builder;
use super::built::{Compiled, Complaint};
use crate::language::BuildOptions;
use crate::language::dependencies::Inputs;

/// What linkers say when the static libraries are not installed.
const MISSING_LIBRARY_SIGNS: [&str; 3] = ["cannot find -l", "unable to find library", "crt0.o"];

/// What GCC says when it cannot load a precompiled header, as some versions of MinGW's cannot. The
/// last is judge's own word on a compiler that has crashed.
const BAD_HEADER_SIGNS: [&str; 4] = ["PCH", "pch_", "internal compiler error", "the compiler "];

/// The option that has a linker list what it reads, and what LLVM's linker for MinGW says of it. The
/// libraries that the flags name are followed even without it.
const TRACE_OPTION: &str = "-Wl,-t";
const NO_TRACE_SIGN: &str = "unknown argument: -t";

impl BuildRule<'_> {
    /// Runs `step` with any precompiled `header`, and again without if the compiler cannot load that.
    pub(super) fn run_with_header(
        &self,
        builder: &mut Builder,
        step: &mut Step,
        header: Option<PrecompiledHeader>,
    ) -> Result<Compiled<Inputs>> {
        let Some(header) = header else { return self.run_with_optional_flags(builder, step) };
        let plain_flags = step.flags.clone();
        // The compiler takes a precompiled header only where it gives the same result.
        step.flags.extend(["-I".into(), header.include_folder.clone().into()]);
        step.access.read.push(header.include_folder);
        match self.run_with_optional_flags(builder, step)? {
            Ok(mut listed) => {
                listed.read.extend(header.read);
                Ok(Ok(listed))
            }
            Err(complaint) if says_any_of(&complaint, &BAD_HEADER_SIGNS) => {
                step.flags = plain_flags;
                self.run_with_optional_flags(builder, step)
            }
            Err(complaint) => Ok(Err(complaint)),
        }
    }

    /// Runs `step` with the optional flags, and again without if the linker lacks their libraries.
    fn run_with_optional_flags(
        &self,
        builder: &mut Builder,
        step: &mut Step,
    ) -> Result<Compiled<Inputs>> {
        // Sanitizers and tools such as Valgrind need the shared libraries.
        let BuildOptions { debug, for_tool, .. } = builder.options;
        let has_sanitizer = *debug || step.flags.iter().any(|flag| is_sanitizer(flag));
        if has_sanitizer || *for_tool || self.language.optional_flags.is_empty() {
            return self.run(builder, step);
        }
        let required_flags = step.flags.clone();
        step.flags.extend(self.language.optional_flags.words());
        let compiled = self.run(builder, step)?;
        if !compiled.as_ref().is_err_and(|it| says_any_of(it, &MISSING_LIBRARY_SIGNS)) {
            return Ok(compiled);
        }
        step.flags = required_flags;
        self.run(builder, step)
    }

    /// Runs `step`, and returns what its command lists as read. If the compiler is too old for a
    /// built-in flag, an older one takes its place.
    pub fn run(&self, builder: &mut Builder, step: &mut Step) -> Result<Compiled<Inputs>> {
        loop {
            match self.run_once(builder, step)? {
                Err(complaint) if self.replace_unknown_flag(&mut step.flags, &complaint) => {}
                Err(complaint)
                    if step.left_out.is_none() && says_any_of(&complaint, &[NO_TRACE_SIGN]) =>
                {
                    step.left_out = Some(TRACE_OPTION);
                }
                compiled => return Ok(compiled),
            }
        }
    }

    /// Puts an older flag in the place of one that `complaint` starts by naming. Says whether it did.
    fn replace_unknown_flag(&self, flags: &mut [OsString], complaint: &Complaint) -> bool {
        let first_line = complaint.0.lines().next().unwrap_or_default();
        let mut older_flags = self.language.older_flags.iter();
        let Some((unknown, older)) = older_flags.find(|(flag, _)| first_line.contains(*flag))
        else {
            return false;
        };
        // A flag that the user has asked for stays. It comes after the built-in one.
        let first_of_kind = flags.iter_mut().find(|flag| self.has_older_flag(flag));
        match first_of_kind {
            Some(flag) if flag == unknown.as_str() && !self.language.is_set_by_user("flags") => {
                *flag = older.into();
                true
            }
            _ => false,
        }
    }

    fn has_older_flag(&self, flag: &OsStr) -> bool {
        flag.to_str().is_some_and(|flag| self.language.older_flags.contains_key(flag))
    }
}

fn is_sanitizer(flag: &OsStr) -> bool {
    flag.as_encoded_bytes().starts_with(b"-fsanitize=")
}

fn says_any_of(Complaint(message): &Complaint, signs: &[&str]) -> bool {
    signs.iter().any(|sign| message.contains(sign))
}
