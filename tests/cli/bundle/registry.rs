//! Crates from registries and git, which are inlined for an online judge that lacks them.

use std::fs;

use insta::assert_snapshot;

use crate::support::bundles::{MAIN, STRICT_RUSTC, compile_and_run, manifest, package};
use crate::support::{Output, TestFolder, require};

/// A solution with these `[dependencies]`, for which the folder `registry` stands in for crates.io.
fn solution_with_registry(main: &str, dependencies: &str) -> TestFolder {
    let folder = package(main, "");
    folder.write("Cargo.toml", manifest("algo", &format!("[dependencies]\n{dependencies}")));
    folder.write(
        ".cargo/config.toml",
        "source.crates-io.replace-with = \"folder\"\nsource.folder.directory = \"registry\"",
    );
    // This puts the cache below those settings too.
    fs::create_dir(folder.path("problems")).unwrap();
    folder
}

/// Puts a crate in the registry. `more` follows the name and the version in its manifest.
fn publish(folder: &TestFolder, name: &str, more: &str, library: &str) {
    let manifest = format!("[package]\nname = \"{name}\"\nversion = \"1.0.0\"\n{more}\n");
    folder.write(format!("registry/{name}/Cargo.toml"), manifest);
    folder.write(format!("registry/{name}/src/lib.rs"), library);
    folder.write(format!("registry/{name}/.cargo-checksum.json"), r#"{"files":{}}"#);
}

fn bundle_offline(folder: &TestFolder, options: &str) -> Output {
    let mut command = folder.judge_command(&format!("bundle {MAIN} {options}"));
    folder.output(command.env("CARGO_NET_OFFLINE", "true"))
}

#[test]
fn a_crate_is_inlined_with_its_notice_only_for_a_judge_that_lacks_it() {
    require!("rustc");
    let main = "fn main() { println!(\"{}\", ac_library::answer()); }\n";
    let folder = solution_with_registry(main, "ac-library-rs = \"1\"");
    let settings = "edition = '2018'\nlicense = 'MIT'\n[lib]\nname = 'ac_library'\n\
                    [dependencies]\nold = { version = '1', features = ['six'] }";
    let library = "#![no_std]\nextern crate core as c;\npub use sums::answer;\n\
                   mod sums { pub fn answer() -> u8 { c::cmp::max(old::six(), 1) * 7 } }\n\
                   pub fn unused() {}";
    publish(&folder, "ac-library-rs", settings, library);
    folder.write("registry/ac-library-rs/LICENSE", "Copyright (c) The Authors\n\nShort\nterms.\n");
    // Without an edition, a crate is of 2015, whose imports start at its root.
    let old = "//! Old.\nconst SIX: u8 = 6;\n#[allow(deprecated)]\npub use inner::six;\n\
               #[cfg(feature = \"six\")]\nmod inner { use SIX; pub fn six() -> u8 { SIX } }";
    publish(&folder, "old", "license = 'Apache-2.0'\n[features]\nsix = []", old);

    let inlined = bundle_offline(&folder, "--judge codeforces").exits(0);
    assert_eq!(compile_and_run(&inlined.stdout, "main.rs", STRICT_RUSTC), "42\n");
    assert_snapshot!(inlined.screen());

    let for_any_judge = bundle_offline(&folder, "").exits(0).says("to provide: ac-library-rs");
    assert_eq!(for_any_judge.stdout, main);
    assert_eq!(bundle_offline(&folder, "--judge atcoder").exits(0).omits("provide").stdout, main);
}

#[test]
fn a_git_crate_has_the_licence_of_its_repository() {
    require!("git");
    let upstream = TestFolder::new();
    upstream.write("Cargo.toml", "[workspace]\nmembers = ['top', 'base']\nresolver = '2'");
    upstream.write("LICENSE.md", "Copyright 2020 The Authors\nShort terms.");
    upstream.write("top/Cargo.toml", manifest("top", "[dependencies]\nbase.path = '../base'"));
    upstream.write("top/src/lib.rs", "pub use base::N;");
    upstream.write("base/Cargo.toml", manifest("base", ""));
    upstream.write("base/src/lib.rs", "pub const N: u8 = 5;");
    let identity = "-c user.name=Test -c user.email=test@example.com";
    for line in ["init -q", "add .", &format!("{identity} commit -qm First")] {
        upstream.output(upstream.command("git").args(line.split(' '))).exits(0);
    }

    let folder = package("fn main() { println!(\"{}\", top::N); }", "");
    let url = upstream.path("").display().to_string().replace('\\', "/");
    let dependencies = format!("[dependencies]\ntop.git = 'file://{url}'");
    folder.write("Cargo.toml", manifest("algo", &dependencies));
    let mut command = folder.judge_command(&format!("bundle {MAIN} --judge kattis"));
    let output = folder.output(command.env("CARGO_HOME", folder.path("cargo-home"))).exits(0);
    let export = output.says("//   Copyright 2020 The Authors").says("// Short terms.").stdout;
    assert_eq!(compile_and_run(&export, "main.rs", STRICT_RUSTC), "5\n");
}

#[test]
fn fastout_is_written_out_and_other_procedural_macros_are_named() {
    require!("rustc");
    let main = r#"use proconio::fastout;
        macro_rules! say { ($n:expr) => { println!("{}", $n) } }
        #[fastout]
        fn main() {
            fn direct() { println!("first"); }
            print!("{} ", 1);
            say!(2);
            println!();
            direct();
        }"#;
    let folder = solution_with_registry(main, "proconio = \"1\"");
    let settings = "edition = '2021'\n[dependencies]\nproconio-derive = '1'";
    publish(&folder, "proconio", settings, "pub use proconio_derive::*;");
    let macros = "use proc_macro::TokenStream as Code;
        #[proc_macro_attribute] pub fn fastout(_: Code, item: Code) -> Code { item }
        #[proc_macro_attribute] pub fn derive_readable(_: Code, item: Code) -> Code { item }";
    publish(&folder, "proconio-derive", "edition = '2021'\n[lib]\nproc-macro = true", macros);

    // What `main` prints waits in its buffer, as it does under the real attribute.
    let export = bundle_offline(&folder, "--judge codeforces").exits(0).stdout;
    assert_eq!(compile_and_run(&export, "main.rs", STRICT_RUSTC), "first\n1 2\n\n");

    folder.write(MAIN, "fn main() {}\n#[proconio::derive_readable]\nstruct Edge;");
    bundle_offline(&folder, "--judge codeforces")
        .exits(2)
        .says("src/main.rs:2: `proconio_derive` is a crate of procedural macros");
}

/// These crates are among judge's own dev-dependencies, so that Cargo has them at hand.
#[test]
fn the_usual_crates_of_atcoder_fit_codeforces() {
    require!("rustc");
    let main = r#"
        use ac_library::{Dsu, ModInt1000000007};
        use itertools::Itertools;
        use proconio::{input, marker::Usize1, source::once::OnceSource};
        use rustc_hash::FxHashSet;

        fn main() {
            input! { from OnceSource::from("2  1 2  4 5"), edges: [(Usize1, Usize1)] }
            let mut sets = Dsu::new(5);
            for (a, b) in edges {
                sets.merge(a, b);
            }
            let leaders: FxHashSet<usize> = (0..5).map(|a| sets.leader(a)).collect();
            let orders = (1..=3).permutations(2).map(|order| order.iter().join("")).join(" ");
            println!("{} {} {orders}", leaders.len(), ModInt1000000007::new(2).inv());
        }"#;
    let folder = package(main, "");
    let crates = "ac-library-rs = '0.2'\nitertools = '0.14'\nproconio = '0.5'\nrustc-hash = '2'";
    folder.write("Cargo.toml", manifest("algo", &format!("[dependencies]\n{crates}")));
    let output = bundle_offline(&folder, "--judge codeforces").exits(0).omits("were kept");
    let export = output.says("Permission is hereby granted").says("(CC0-1.0)").stdout;
    assert!(export.len() <= 64_000 && export.contains(main.trim()), "{export}");
    assert_eq!(
        compile_and_run(&export, "main.rs", STRICT_RUSTC),
        "3 500000004 12 13 21 23 31 32\n"
    );
}
