//! A `<bits/stdc++.h>` for the C++ libraries that lack it, such as Apple's.
//!
//! Its folder comes last in the compiler's search, so GCC's own header goes before it.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::cache::Cache;
use crate::files;

pub const NAME: &str = "bits/stdc++.h";

/// The standard headers, with the value of `__cplusplus` from which each group is included. Those that
/// are deprecated, or that slow a build down and serve no contest, are left out.
const HEADERS: [(&str, &str); 5] = [
    (
        "199711L",
        "algorithm bitset cassert cctype cerrno cfloat climits clocale cmath complex csetjmp csignal \
         cstdarg cstddef cstdio cstdlib cstring ctime cwchar cwctype deque exception fstream functional \
         iomanip ios iosfwd iostream istream iterator limits list locale map memory new numeric ostream \
         queue set sstream stack stdexcept streambuf string typeinfo utility valarray vector",
    ),
    (
        "201103L",
        "array atomic cfenv chrono cinttypes condition_variable cstdint forward_list future \
         initializer_list mutex random ratio regex scoped_allocator system_error thread tuple \
         type_traits typeindex unordered_map unordered_set",
    ),
    (
        "201703L",
        "any charconv filesystem memory_resource optional shared_mutex string_view variant",
    ),
    ("202002L", "bit compare concepts format numbers ranges source_location span version"),
    ("202100L", "expected flat_map flat_set print"),
];

/// A folder in the cache that holds the header.
pub fn include_folder(cache: &Cache) -> Result<PathBuf> {
    cache.folder("standard-headers", &HEADERS, |folder| {
        let path = folder.join(NAME);
        fs::create_dir_all(files::folder_of(&path))?;
        Ok(fs::write(path, text())?)
    })
}

fn text() -> String {
    let mut text = "#pragma once\n".to_owned();
    for (standard, names) in HEADERS {
        for name in names.split_whitespace() {
            // A library may lag behind its compiler's standard.
            text += &format!(
                "#if __cplusplus >= {standard} && __has_include(<{name}>)\n#include <{name}>\n#endif\n"
            );
        }
    }
    text
}
