//! Sources that name their problems, as the tests of a library do.

use crate::support::{PYTHON, SUM, TestFolder, commit_everything, require};

const SUM_URL: &str = "https://judge.u-aizu.ac.jp/onlinejudge/description.jsp?id=ITP1_1_A";

/// A library with the module `arithmetic`, and a listed folder that holds the problem at `SUM_URL`.
fn library() -> TestFolder {
    let folder = TestFolder::new();
    folder.write("judge.toml", "problem_folders = ['downloads']");
    folder.write_sum_cases("downloads/aoj/itp1_1_a", 2);
    folder.write("arithmetic.py", "def add(a, b): return a + b\n");
    folder.write("verify/sum.test.py", naming(SUM_URL, USES_LIBRARY));
    folder
}

const USES_LIBRARY: &str = "import arithmetic\nprint(arithmetic.add(*map(int, input().split())))";

fn naming(url: &str, code: &str) -> String {
    format!("# competitive-verifier: PROBLEM {url}\n{code}")
}

#[test]
fn a_folder_is_judged_and_all_that_is_left_out_is_named() {
    require!(PYTHON);
    let folder = library();
    folder.write("verify/far/lost.test.py", naming("https://yukicoder.me/problems/no/7", SUM));
    folder.write("verify/off.test.py", naming(SUM_URL, "# verification-helper: IGNORE"));
    folder.write("verify/nameless.test.py", SUM);
    folder.write("verify/helper.py", "");
    folder.write("verify/alone.py", "# competitive-verifier: STANDALONE\nassert 1 < 2");
    insta::assert_snapshot!(folder.judge("run verify/").exits(2).screen());
}

#[test]
fn only_the_sources_whose_library_files_changed_are_run_again() {
    require!(PYTHON);
    let folder = library();
    folder.write("verify/plain.test.py", naming(SUM_URL, SUM));
    folder.run("verify --changed").exits(0).has_verdicts("AC AC AC AC");
    folder.write("arithmetic.py", "def add(a, b): return a - b\n");
    let output = folder.run("verify --changed").exits(1);
    output.says("rerun: judge run verify/sum.test.py --case 1").says("2 unchanged");
}

#[test]
fn an_old_revision_is_built_with_its_own_library() {
    require!(PYTHON, "git");
    let folder = library();
    commit_everything(&folder);
    folder.write("arithmetic.py", "def add(a, b): return a - b\n");
    folder.run("verify --against HEAD").exits(1).says("2 newly failing");
}

#[test]
fn a_c_source_names_its_problem_by_a_macro_and_is_built_as_its_library_says() {
    require!("g++");
    let folder = library();
    folder.write(
        ".verify-helper/config.toml",
        "[[languages.cpp.environments]]\nCXX = 'g++'\nCXXFLAGS = ['-std=c++17', '-I', 'vendor', '-DBIAS=1e-4']",
    );
    folder
        .write("math/add.hpp", "#include <number.hpp>\nnumber add(int a, int b) { return a + b; }");
    folder.write("vendor/number.hpp", "using number = double;\nint concept;");
    let source = format!(
        "\u{feff}#define PROBLEM \\\r\n  \"{SUM_URL}\"\r\n#define ERROR 1e-3\r\n#include <cstdio>\r\n\
         #include \"math/add.hpp\"\r\n\
         int main() {{ int a, b; scanf(\"%d%d\", &a, &b); printf(\"%f\", add(a, b) + BIAS); }}"
    );
    folder.write("verify/sum.test.cpp", source);
    folder.run("verify/sum.test.cpp").exits(0).has_verdicts("AC AC").says("downloads/aoj/itp1_1_a");
}

#[test]
fn java_classes_are_found_from_the_librarys_root() {
    require!("javac");
    let folder = TestFolder::new();
    folder.write("lib/Two.java", "package lib; public class Two { public static int VALUE = 2; }");
    let class = "class Two_test { public static void main(String[] a) { System.exit(lib.Two.VALUE - 2); } }";
    folder.write("verify/Two_test.java", format!("// competitive-verifier: STANDALONE\n{class}"));
    folder.run("verify").exits(0).has_verdicts("AC");
}

#[test]
fn a_source_is_bundled_with_the_library_that_it_verifies() {
    require!(PYTHON);
    library().run("verify/sum.test.py --bundled").exits(0).has_verdicts("AC AC");
}

#[test]
fn a_problem_is_found_by_its_url_its_name_or_the_name_of_its_download() {
    require!(PYTHON);
    // This is the MD5 hash of the URL as competitive-verifier spells it, from Python's hashlib.
    let download = "e128a4d2859247e106283caaf0d12563/test";
    for place in ["ITP1_1_A/tests", "aoj-ITP1_1_A", download, "mine"] {
        let folder = library();
        folder.remove_folder("downloads");
        folder.write_sum_cases(&format!("downloads/{place}"), 1);
        folder.write_case("downloads/yukicoder/ITP1_1_A/1", "0 0", "1");
        if place == "mine" {
            let url = "url = 'https://onlinejudge.u-aizu.ac.jp/problems/ITP1_1_A'";
            folder.write("downloads/mine/problem.toml", url);
        }
        folder.run("verify").exits(0).has_verdicts("AC");
    }
}

#[test]
fn two_folders_that_fit_equally_well_are_an_error() {
    let folder = library();
    folder.write_sum_cases("downloads/old/aoj/ITP1_1_A", 1);
    folder
        .judge("run verify")
        .exits(2)
        .says("could be any of downloads/aoj/itp1_1_a, downloads/old");
}

#[test]
fn tests_beside_a_source_stand_in_for_its_problem_only_if_no_folders_are_listed() {
    require!(PYTHON);
    let folder = TestFolder::with_sum();
    folder.write("a.py", naming(SUM_URL, SUM));
    folder.run("a.py").exits(0).has_verdicts("AC AC AC").says("was not found; list the folders");
    folder.write("judge.toml", "problem_folders = ['gone']");
    folder.run("a.py").exits(2).says("lists gone, which is no folder");
    folder.run("a.py --tests tests").exits(0);
}

#[test]
fn a_source_may_name_local_cases_and_its_own_limits() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write_sum_cases("cases", 1);
    let comments = "# competitive-verifier: LOCALCASE ../cases\n# competitive-verifier: TLE 7.5\n";
    folder.write("verify/a.py", format!("{comments}{SUM}"));
    folder.run("verify").exits(0).has_verdicts("AC").says("of 7.5 s");
}
