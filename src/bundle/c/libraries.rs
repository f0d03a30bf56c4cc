//! The libraries that are not part of the language or the system, and which an online judge may
//! lack.
//!
//! Compilers and systems have too many headers of their own to list. So a header counts as foreign
//! only if it belongs to a library that is listed here.

use super::include::Include;
use super::unit::Unit;
use crate::online_judge::OnlineJudge;
use crate::text;

const ATCODER_FOLDER: &str = "atcoder";
/// The folders and single headers of well-known libraries.
const LIBRARIES: &str = "atcoder absl armadillo boost CGAL Eigen eigen3 fftw3.h flint fmt glpk.h \
    gmp.h gmpxx.h gsl mpfr.h NTL openssl ortools range tbb z3++.h z3.h zlib.h";

/// Whether the header `name` is part of the AtCoder Library.
pub fn is_atcoder_library(name: &str) -> bool {
    library_of(name) == Some(ATCODER_FOLDER)
}

/// The well-known library that the header `name` belongs to, as the first part of that name.
pub fn library_of(name: &str) -> Option<&'static str> {
    let first_part = name.split('/').next()?;
    LIBRARIES.split_whitespace().find(|&library| library == first_part)
}

/// Names each header that `unit` is certain to include, and that `judge` lacks.
pub fn refusals(unit: &Unit, judge: &OnlineJudge) -> Vec<String> {
    let mut refusals = Vec::new();
    for line in &unit.lines {
        if line.branch.is_none()
            && let Some(Include { name, .. }) = Include::of_line(&line.line)
            && library_of(name).is_some()
            && !judge.provides_header(name)
        {
            refusals.push(format!(
                "{}: {} does not have <{}>; do without it, or add its folder with -I to have it \
                 inlined",
                unit.location_of(line),
                judge.title,
                text::visible(name)
            ));
        }
    }
    refusals
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::c::scan::Line;
    use crate::bundle::c::unit::{SourceFile, UnitLine};

    #[test]
    fn a_header_is_refused_only_if_it_is_certain_to_be_missing() {
        let judge: OnlineJudge = toml::from_str("title = 'Club'\nheaders = ['gmp.h']").unwrap();
        let mut unit = Unit::default();
        unit.files.push(SourceFile { path: "a.cpp".into(), name: String::new(), copies: 1 });
        let includes =
            [("gmp.h", None), ("boost/a.hpp", Some(1)), ("boost/b.hpp", None), ("map", None)];
        for (index, (name, branch)) in includes.into_iter().enumerate() {
            let line = Line::new(&format!("#include <{name}>"), index + 1);
            unit.lines.push(UnitLine { line, file: 0, branch, opens_guard: false });
        }
        let [refusal] = &refusals(&unit, &judge)[..] else { panic!("expected one refusal") };
        assert!(refusal.starts_with("a.cpp:3: Club does not have <boost/b.hpp>;"), "{refusal}");
    }

    #[test]
    fn only_the_headers_of_known_libraries_are_foreign() {
        let cases = [
            ("boost/multiprecision/cpp_int.hpp", Some("boost")),
            ("gmpxx.h", Some("gmpxx.h")),
            ("atcoder/all", Some("atcoder")),
            ("ranges", None),
            ("bits/stdc++.h", None),
            ("ext/pb_ds/assoc_container.hpp", None),
            ("sys/mman.h", None),
            ("immintrin.h", None),
        ];
        for (name, expected) in cases {
            assert_eq!(library_of(name), expected, "{name}");
        }
    }
}
