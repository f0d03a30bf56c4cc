//! Cases that are made on first need: those of Library Checker, of BAPCtools and of `problem.toml`.

use crate::support::{PYTHON, SUM, TestFolder, kattis, require};

/// The SHA-256 hashes of "10 5\n" and "15\n", from Python's hashlib.
const HASHES: &str = r#"{
    "random_00.in": "160ac11cae4ff8e4cbe32f7a299e463c46e13c3b5e2d025f1a5e45aaf397c048",
    "random_00.out": "238903180cc104ec2c5d8b3f20c5bc61b389ec0a967df8cc208cdc7cd454174f"
}"#;

/// A clone of a repository like Library Checker's, with the problem `math/sum`.
fn library_checker() -> TestFolder {
    let folder = TestFolder::new();
    folder.write("common/five.h", "const int five = 5;");
    folder.write_text(
        "math/sum/info.toml",
        "
        timelimit = 2.0
        tests = [{ name = 'example.in', number = 1 }, { name = 'random.cpp', number = 2 }]
        solutions = [{ name = 'function.cpp', function = true }]
        params = { FIRST = 10 }",
    );
    folder.write("math/sum/hash.json", HASHES);
    folder.write("math/sum/gen/example_00.in", "1 2\n");
    folder.write_text(
        "math/sum/gen/random.cpp",
        r#"
        #include <cstdio>
        #include "five.h"
        #include "../params.h"
        int main(int, char** args) { printf("%lld %d\n", FIRST + args[1][0] - '0', five); }"#,
    );
    let reads = "#include <cstdio>\nint main() { int a, b; scanf(\"%d%d\", &a, &b);";
    folder.write("math/sum/sol/correct.cpp", format!("{reads} printf(\"%d\\n\", a + b); }}"));
    folder.write("math/sum/sol/function.cpp", "int add(int a, int b) { return a + b; }");
    folder.write(
        "math/sum/grader/grader.cpp",
        format!("int add(int, int);\n{reads} printf(\"%d\", add(a, b)); }}"),
    );
    folder
}

#[test]
fn a_library_checker_problem_is_generated_once_and_must_match_its_hashes() {
    require!("g++");
    let folder = library_checker();
    let files = folder.files_below("").len();
    let output = folder.run("math/sum").exits(0).says("sum: generated 3 cases");
    output.has_verdicts("AC AC AC AC AC AC");
    folder.run("math/sum").exits(0).omits("generated");
    assert_eq!(folder.files_below("").len(), files);

    folder.judge("gen math/sum").exits(0).says("3 new");
    assert_eq!(folder.read("math/sum/in/random_01.in"), "11 5\n");
    assert_eq!(folder.read("math/sum/out/random_01.out"), "16\n");

    folder.write("math/sum/out/random_00.out", "99\n");
    folder.run("math/sum").exits(0).says("the files of random_00 do not have the hashes");
    folder.remove_folder("math/sum/in");
    folder.write("common/five.h", "const int five = 6;");
    folder
        .run("math/sum")
        .exits(2)
        .says("cannot generate random_00: its input does not have the hash");
}

/// A Kattis package whose secret cases are all in `generators.yaml`.
fn bapctools() -> TestFolder {
    let folder = kattis::package(kattis::CURRENT);
    folder.write("p/generators/gen.py", "import sys\nprint(sys.argv[1], 0)");
    folder.write("p/generators/manual/big.in", "100 200\n");
    folder.write_text(
        "p/generators/generators.yaml",
        "
        solution: /submissions/accepted/sum.py
        random_salt: pepper
        data:
          secret:
            data:
              first:
                data:
                  - literal: { in: 7 8 }
                  - random: { generate: 'gen.py {seed}', count: 2 }
              second:
                include: [literal]
                data:
                  - copied: { copy: manual/big }",
    );
    folder
}

#[test]
fn generators_yaml_gives_cases_the_names_and_seeds_that_bapctools_does() {
    require!(PYTHON);
    let folder = bapctools();
    let secret = ["first/1-literal", "first/2-random-1", "first/3-random-2", "second/1-literal"];
    let cases = format!("sample/1 secret/{} secret/second/4-copied", secret.join(" secret/"));
    folder.run("p").exits(0).has_cases(&cases);
    assert!(!folder.exists("p/data/secret"));

    folder.judge("gen p").exits(0);
    // The seeds are SHA-512 hashes modulo 2^31, which were worked out with Python's hashlib.
    assert_eq!(folder.read("p/data/secret/first/2-random-1.ans"), "1266292918\n");
    assert_eq!(folder.read("p/data/secret/first/3-random-2.ans"), "884811807\n");
    assert_eq!(folder.read("p/data/secret/second/1-literal.ans"), "15\n");
    folder.run("p").exits(0).has_cases(&cases).omits("generated");
}

#[test]
fn a_generator_that_fails_leaves_its_cases_unjudged_and_the_run_incomplete() {
    require!(PYTHON);
    let folder = bapctools();
    folder.write("p/generators/gen.py", "raise SystemExit('out of ideas')");
    let output = folder.run("p").exits(2).has_verdicts("AC AC AC AC");
    output.says("cannot generate secret/first/2-random").says("out of ideas");
}

#[test]
fn only_a_case_of_the_same_name_stands_for_a_listed_one_whatever_its_number() {
    require!(PYTHON);
    let folder = kattis::package(kattis::CURRENT);
    let plan = "data: { secret: { data: [old: { in: 1 1 }, new: { in: 2 2 }] } }";
    folder.write("p/generators/generators.yaml", plan);
    folder.write_case("p/data/secret/007-old", "1 1\n", "2\n");
    folder.write_case("p/data/secret/by-hand", "3 3\n", "6\n");
    folder.run("p").exits(0).has_cases("sample/1 secret/007-old secret/2-new secret/by-hand");
}

#[test]
fn gen_writes_what_it_can_and_names_every_case_that_it_cannot() {
    require!(PYTHON);
    let folder = kattis::package(kattis::CURRENT);
    folder.write("p/generators/fail.py", "raise SystemExit('out of ideas')");
    let cases = "a: fail.py, b: typo.py 1, c: typo.py 2, d: { in: 1.50 }, e: { in: 1 2 }";
    folder.write(
        "p/generators/generators.yaml",
        format!("data: {{ secret: {{ data: {{ {cases} }} }} }}"),
    );
    let output = folder.judge("gen p").exits(2).says("out of ideas");
    output.says("cannot make secret/b, secret/c: ").says("`in` has to be a text");
    assert_eq!(folder.read("p/data/secret/e.ans"), "3\n");
}

/// The generator looks for slashes in its own path.
#[cfg(unix)]
#[test]
fn a_compiled_generator_finds_itself_in_a_folder_called_generators() {
    require!(PYTHON, "gcc");
    let folder = kattis::package(kattis::CURRENT);
    let source = "#include <stdio.h>\n#include <string.h>\n\
                  int main(int count, char **args) { return !strstr(*args, \"/generators/\") || !puts(\"1 2\"); }";
    folder.write("p/generators/both.c", source);
    folder.write("p/generators/generators.yaml", "data: { secret: { data: { a: both.c } } }");
    folder.run("p").exits(0).has_cases("sample/1 secret/a");
}

#[test]
fn an_answer_validator_is_asked_by_verify() {
    require!(PYTHON);
    let folder = bapctools();
    let validator = "import sys\nsys.exit(43 if input() == '300' else 42)";
    folder.write("p/answer_validators/small.py", validator);
    folder.judge("verify p").exits(1).says("secret/second/4-copied");
}

#[test]
fn only_the_cases_that_a_run_needs_are_made_and_an_edit_makes_them_again() {
    require!(PYTHON);
    let folder = TestFolder::new();
    folder.write_text(
        "p/problem.toml",
        "
        generator = 'gen.py'
        solutions = [{ source = 'sum.py' }]
        generate = [{ name = 'random', size = 5, count = 3 }]",
    );
    folder.write("p/sum.py", SUM);
    folder.write("p/gen.py", "import sys\nprint(*sys.argv[1:])");
    folder.write("seven.py", "print(7)");
    folder.run("seven.py --tests p --case random-2").exits(0).says("generated 1 case");
    folder.run("seven.py --tests p").has_verdicts("WA AC WA").says("generated 2 cases");
    folder.write("p/gen.py", "print(3, 4)");
    folder.run("seven.py --tests p").exits(0).says("generated 3 cases");
}
