//! Crates, features and editions, as Cargo's manifests give them.

use std::fs;

use insta::assert_snapshot;

use crate::support::TestFolder;
use crate::support::bundles::{MAIN, assert_export_prints, compile_and_run, manifest, package};
use crate::support::require;

/// Writes a Cargo workspace whose member `contest` uses the crate `segment-trees`, under the name
/// `trees` and with the feature `lazy`.
fn write_workspace(folder: &TestFolder) {
    let root_manifest = r#"
        [workspace]
        members = ["contest"]
        resolver = "2"
        package.edition = "2021"
        [workspace.dependencies]
        trees = { path = "libs/trees", package = "segment-trees", features = ["lazy"] }"#;
    let member_manifest = r#"
        [package]
        name = "contest"
        edition.workspace = true
        [dependencies]
        trees.workspace = true"#;
    let solution = r#"#![forbid(unsafe_code)]
        mod base { pub const N: u8 = 100; }
        fn main() { println!("{} {:?}", base::N, trees::describe()); }"#;
    folder.write_text("Cargo.toml", root_manifest);
    folder.write_text("contest/Cargo.toml", member_manifest);
    folder.write("contest/src/bin/a.rs", solution);
}

/// Writes the crate `segment-trees`, whose feature `lazy` brings in `base-crate` with `wide`.
fn write_trees_crate(folder: &TestFolder) {
    let settings = r#"
        [dependencies]
        base-crate = { path = "../base", optional = true, default-features = false }
        [features]
        default = ["usual"]
        usual = []
        lazy = ["dep:base-crate", "base-crate?/wide"]
        other = []"#;
    let library = r#"#![no_std]
        #![deny(dead_code)]
        #![recursion_limit = "256"]
        extern crate alloc;
        #[cfg_attr(feature = "usual", derive(Debug))]
        pub struct Facts { pub all: alloc::vec::Vec<u8>, #[cfg(feature = "other")] pub more: u8, }
        pub fn describe() -> Facts {
            #[cfg(feature = "other")]
            return missing();
            Facts {
                all: alloc::vec![base::width(), cfg!(feature = "lazy") as u8, cfg!(test) as u8]
            }
        }"#;
    folder.write("libs/trees/Cargo.toml", manifest("segment-trees", settings));
    folder.write("libs/trees/src/lib.rs", library);
}

/// Writes the crate `base-crate`, whose library has the name of one of the solution's modules.
fn write_base_crate(folder: &TestFolder) {
    let settings = r#"
        [lib]
        name = "base"
        path = "base.rs"
        [features]
        default = ["narrow"]
        narrow = []
        wide = []"#;
    let library = r#"#[cfg(all(feature = "wide", not(feature = "narrow")))]
        pub fn width() -> u8 { unsafe { *crate::WIDE.get_unchecked(0) } }
        pub(crate) const WIDE: [u8; 1] = [64];"#;
    folder.write("libs/base/Cargo.toml", manifest("base-crate", settings));
    folder.write("libs/base/base.rs", library);
}

#[test]
fn local_crates_are_followed_through_workspaces_renames_and_features() {
    require!("rustc");
    let folder = TestFolder::new();
    write_workspace(&folder);
    write_trees_crate(&folder);
    write_base_crate(&folder);
    assert_export_prints(&folder, "contest/src/bin/a.rs", "100 Facts { all: [64, 1, 0] }");
}

#[test]
fn a_project_is_checked_under_its_own_edition() {
    require!("rustc");
    let main = "fn main() { if let Some(n) = algo::N && n > 1 { println!(\"{n}\"); } }";
    let folder = package(main, "pub const N: Option<u8> = Some(2);");
    folder.write("Cargo.toml", manifest("algo", "").replace("2021", "2024"));
    let export = folder.judge("bundle src/main.rs").exits(0).stdout;
    assert_eq!(compile_and_run(&export, "main.rs", "rustc --edition 2024 -D warnings"), "2\n");
    folder.write_case("tests/1", "", "2\n");
    folder.run("src/main.rs --bundled --tests tests").exits(0).has_verdicts("AC");
}

#[test]
fn registry_crates_stay_imports_with_a_warning() {
    require!("rustc");
    let folder = package(
        "fn main() { println!(\"{}\", algo::value()); }",
        "pub fn value() -> u8 { provided::N }\npub fn other() -> u8 { unreached::N }",
    );
    folder.write(
        "Cargo.toml",
        manifest("algo", "[dependencies]\nprovided = \"1\"\nunreached = \"1\""),
    );
    // A folder stands in for the registry. The cache lies below its settings too.
    folder.write(
        ".cargo/config.toml",
        "source.crates-io.replace-with = \"folder\"\nsource.folder.directory = \"registry\"",
    );
    for name in ["provided", "unreached"] {
        folder.write(
            format!("registry/{name}/Cargo.toml"),
            manifest(name, "").replace("0.1.0", "1.0.0"),
        );
        folder.write(format!("registry/{name}/src/lib.rs"), "pub const N: u8 = 3;");
        folder.write(format!("registry/{name}/.cargo-checksum.json"), r#"{"files":{}}"#);
    }
    fs::create_dir(folder.path("problems")).unwrap();
    let mut command = folder.judge_command("bundle src/main.rs");
    let output = folder.output(command.env("CARGO_NET_OFFLINE", "true"));
    assert_snapshot!(output.exits(0).screen());
}

#[test]
fn a_local_procedural_macro_is_an_error_with_its_line() {
    require!("rustc");
    let folder = package("fn main() {\n    magic::nothing!();\n}", "");
    folder.write("Cargo.toml", manifest("algo", "[dependencies]\nmagic.path = \"magic\""));
    folder.write("magic/Cargo.toml", manifest("magic", "[lib]\nproc-macro = true"));
    folder.write(
        "magic/src/lib.rs",
        "use proc_macro::TokenStream;
        #[proc_macro]
        pub fn nothing(input: TokenStream) -> TokenStream { input }",
    );
    folder
        .judge(&format!("bundle {MAIN}"))
        .exits(2)
        .says("src/main.rs:2: `magic` is a crate of procedural macros");
}
