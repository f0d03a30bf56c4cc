//! The names that a folder may have if it holds the problem at some URL.

use md5::{Digest, Md5};

/// An online judge whose problems libraries are verified on.
#[derive(PartialEq)]
pub struct Site {
    /// A part of its host's name.
    host: &'static str,
    /// What people call a folder of its problems, in [`plain`] form. The first is the usual one.
    names: &'static [&'static str],
}

const LIBRARY_CHECKER: Site =
    Site { host: "yosupo", names: &["yosupo", "librarychecker", "librarycheckerproblems"] };
const AOJ: Site = Site { host: "u-aizu", names: &["aoj", "aizu"] };
const YUKICODER: Site = Site { host: "yukicoder", names: &["yukicoder", "yuki"] };
const SITES: [&Site; 7] = [
    &LIBRARY_CHECKER,
    &AOJ,
    &YUKICODER,
    &Site { host: "atcoder", names: &["atcoder"] },
    &Site { host: "codeforces", names: &["codeforces", "cf"] },
    &Site { host: "cses", names: &["cses"] },
    &Site { host: "luogu", names: &["luogu"] },
];

/// The parts of a URL's path that say nothing about which problem it is.
const COMMON_WORDS: [&str; 9] =
    ["problem", "problems", "problemset", "contest", "contests", "gym", "task", "tasks", "no"];
/// A name such as `A` or `B2` is no longer than this, and needs its contest's name before it.
const MAX_LETTER_LENGTH: usize = 2;

pub struct ProblemUrl<'a> {
    text: &'a str,
    pub site: Option<&'static Site>,
    /// The problem's name on its site, such as `unionfind`, `DSL_1_A` or `1234A`.
    pub id: String,
}

impl<'a> ProblemUrl<'a> {
    pub fn new(text: &'a str) -> Self {
        let address = without_scheme(text);
        let (address, query) = address.split_once('?').unwrap_or((address, ""));
        let (host, path) = address.split_once('/').unwrap_or((address, ""));
        let site = SITES.into_iter().find(|site| host.contains(site.host));
        let mut parameters = query.split(['&', '#']);
        let mut id = match parameters.find_map(|parameter| parameter.strip_prefix("id=")) {
            Some(id) => id.to_owned(),
            None => id_in_path(path),
        };
        // yukicoder has two numberings, and its usual one is under `/no/`.
        if site == Some(&YUKICODER) && !path.contains("/no/") {
            id.insert_str(0, "id");
        }
        Self { text, site, id }
    }

    /// Whether both lead to one problem.
    pub fn is_same_as(&self, other: &ProblemUrl) -> bool {
        match self.site {
            Some(_) => self.site == other.site && plain(&self.id) == plain(&other.id),
            None => without_scheme(self.text) == without_scheme(other.text),
        }
    }

    /// Its id after each name of its site, in [`plain`] form.
    pub fn names_with_site(&self) -> Vec<String> {
        let names = self.site.map_or(&[][..], |site| site.names);
        names.iter().map(|name| format!("{name}{}", plain(&self.id))).collect()
    }

    /// The names of the folders into which verification-helper and competitive-verifier download its
    /// cases. Library Checker's are no use, since they come without their checker.
    pub fn download_names(&self) -> Vec<String> {
        let id = &self.id;
        let mut spellings = vec![self.text.to_owned()];
        if self.site == Some(&LIBRARY_CHECKER) {
            spellings.clear();
        } else if self.site == Some(&AOJ) {
            spellings
                .push(format!("http://judge.u-aizu.ac.jp/onlinejudge/description.jsp?id={id}"));
        } else if self.site == Some(&YUKICODER) {
            spellings.push(format!("https://yukicoder.me/problems/no/{id}"));
        }
        spellings.iter().map(|url| md5_in_hex(url)).collect()
    }
}

impl Site {
    /// The site that a folder is named after, as `aoj` and `aoj-tests` are.
    pub fn of_folder(name: &str) -> Option<&'static Self> {
        let first_word = name.split(['-', '_', ' ', '.']).next().unwrap_or_default();
        let readings = [plain(name), plain(first_word)];
        SITES.into_iter().find(|site| readings.iter().any(|it| site.names.contains(&it.as_str())))
    }
}

/// A name in lower case, with only its letters and digits.
pub fn plain(name: &str) -> String {
    name.to_lowercase().chars().filter(|character| character.is_alphanumeric()).collect()
}

fn without_scheme(url: &str) -> &str {
    url.split_once("://").map_or(url, |(_, rest)| rest).trim_end_matches('/')
}

fn id_in_path(path: &str) -> String {
    let mut parts: Vec<&str> = path.split(['/', '#']).collect();
    parts.retain(|part| !part.is_empty() && !COMMON_WORDS.contains(part));
    match parts[..] {
        [.., contest, letter] if letter.len() <= MAX_LETTER_LENGTH => format!("{contest}{letter}"),
        [.., last] => last.to_owned(),
        [] => String::new(),
    }
}

fn md5_in_hex(text: &str) -> String {
    Md5::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_gives_the_problems_name_on_its_site() {
        for (url, id) in [
            ("https://judge.yosupo.jp/problem/unionfind/", "unionfind"),
            ("https://judge.yosupo.jp/problem/scc?lang=en", "scc"),
            ("http://judge.u-aizu.ac.jp/onlinejudge/description.jsp?lang=jp&id=DSL_1_A", "DSL_1_A"),
            ("https://onlinejudge.u-aizu.ac.jp/courses/library/4/CGL/3/CGL_3_B", "CGL_3_B"),
            ("https://yukicoder.me/problems/no/3", "3"),
            ("https://yukicoder.me/problems/1476", "id1476"),
            ("https://atcoder.jp/contests/abc001/tasks/abc001_1", "abc001_1"),
            ("https://codeforces.com/contest/1234/problem/B2", "1234B2"),
        ] {
            assert_eq!(ProblemUrl::new(url).id, id);
        }
    }
}
