//! Modules, included files, and what is kept of them.

use insta::assert_snapshot;

use crate::support::TestFolder;
use crate::support::bundles::{MAIN, STRICT_RUSTC, assert_export_prints, compile_and_run, package};
use crate::support::require;

#[test]
fn a_lone_file_has_its_modules_and_included_files_inlined() {
    require!("rustc");
    let folder = TestFolder::new();
    folder.write(
        "a/a.rs",
        r#"#!/usr/bin/env run-rust
        #[macro_use]
        mod macros;
        #[path = "../shared/util.rs"]
        mod util;
        mod outer { pub mod inner; }
        #[cfg(feature = "local")]
        mod missing;
        include!("items.rs");
        const TABLE: [u8; 2] = include!("table.rs");
        fn main() {
            let text = std::include_str!("text.txt");
            let sum = 2 * include!("sum.rs");
            show!(util::deep::N, outer::inner::N, ITEM, TABLE, sum, text,
                  include_bytes!("bytes.bin"));
        }"#,
    );
    folder.write(
        "a/macros.rs",
        "macro_rules! show { ($($x:expr),*) => { println!(\"{:?}\", ($($x),*)) } }",
    );
    folder.write("shared/util.rs", "pub mod deep;");
    folder.write("shared/deep/mod.rs", "pub const N: u8 = 1;");
    folder.write("a/outer/inner.rs", "pub const N: u8 = 2;");
    folder.write("a/items.rs", "const ITEM: u8 = 3; // end");
    folder.write("a/table.rs", "[4, 5]\n");
    folder.write("a/sum.rs", "1 + 2");
    folder.write("a/text.txt", "\"é\"\r\n");
    folder.write("a/bytes.bin", [0, 255]);
    assert_export_prints(&folder, "a/a.rs", r#"(1, 2, 3, [4, 5], 6, "\"é\"\r\n", [0, 255])"#);
}

#[test]
fn code_that_acts_without_being_named_is_kept() {
    require!("rustc");
    let library = r#"
        pub struct Guard;
        pub struct Unreached;
        pub const ZERO: u8 = 0;
        pub mod nested {
            pub fn width() -> usize { const WIDE: usize = super::ZERO as usize + 3; WIDE }
            pub fn unreached() {}
        }
        const NAME: &str = "guard";
        pub fn classify(n: u8) -> &'static str { match n { ZERO => "zero", _ => "more" } }
        mod impls {
            use crate::{Guard, NAME, Unreached};
            impl Drop for Guard { fn drop(&mut self) { println!("{NAME}"); } }
            impl Drop for Unreached { fn drop(&mut self) {} }
            impl Guard { pub fn to_owned(&self) -> u8 { 1 } pub fn unreached_method() {} }
        }
        mod generated {
            macro_rules! negate { ($t:ty) => {
                impl std::ops::Neg for &$t { type Output = u8; fn neg(self) -> u8 { helper() } }
            } }
            fn helper() -> u8 { 2 }
            negate!(crate::Guard);
        }"#;
    let main = r#"fn main() {
        use algo::nested;
        let guard = algo::Guard;
        println!("{} {} {} {}", algo::classify(1), guard.to_owned(), -&guard, nested::width());
    }"#;
    let export = assert_export_prints(&package(main, library), MAIN, "more 1 2 3\nguard");
    assert!(!export.to_lowercase().contains("unreached"), "{export}");
}

#[test]
fn all_is_kept_where_a_macro_hides_what_is_reached() {
    require!("rustc");
    let library = "pub mod a { pub mod b { pub fn f() -> u8 { 8 } } }";
    let main = r#"macro_rules! call { ($($part:ident)*) => { $($part)::*() } }
        fn main() {
            mod inner { pub fn g() -> u8 { super::hidden::h() } }
            println!("{}", call!(algo a b f) + inner::g() + algo::a::b::f());
        }
        mod hidden;"#;
    let folder = package(main, library);
    folder.write("src/hidden.rs", "pub fn h() -> u8 { 1 }");
    let output = folder.judge("bundle src/main.rs").exits(0).says("unused code was kept");
    assert_eq!(compile_and_run(&output.stdout, "main.rs", STRICT_RUSTC), "17\n");
}

#[test]
fn the_solutions_macros_do_not_leak_into_a_library() {
    require!("rustc");
    let main = r#"macro_rules! println { () => { print!("own") } }
        fn main() { algo::greet(); println!(); }"#;
    assert_export_prints(&package(main, "pub fn greet() { println!(); }"), MAIN, "\nown");
}

#[test]
fn conditions_that_only_the_judge_knows_are_left() {
    require!("rustc");
    let library = r#"
        #[cfg(all(not(test), debug_assertions))]
        #[macro_export]
        macro_rules! mode { () => { "debug" } }
        #[cfg(not(debug_assertions))]
        #[macro_export]
        macro_rules! mode { () => { "release" } }"#;
    let main = "use algo::mode;\nfn main() { println!(\"{}\", mode!()); }";
    let export = assert_export_prints(&package(main, library), MAIN, "debug");
    assert_eq!(
        compile_and_run(&export, "main.rs", "rustc --edition 2021 -O -D warnings"),
        "release\n"
    );
}

#[test]
fn what_cannot_be_bundled_is_an_error_with_its_line_if_it_is_reached() {
    require!("rustc");
    let library =
        "pub fn plain() {}\n\npub fn name() -> &'static str {\n    env!(\"CARGO_PKG_NAME\")\n}\n";
    let folder = package("fn main() { algo::plain() }", library);
    assert_export_prints(&folder, MAIN, "");
    folder.write(MAIN, "fn main() { algo::name(); }");
    assert_snapshot!(folder.judge("bundle src/main.rs").screen());
}

#[test]
fn a_module_that_a_macro_declares_is_an_error_with_its_line() {
    require!("rustc");
    let folder = TestFolder::new();
    let source = "
        macro_rules! declare {
            ($name:ident) => { mod $name; };
        }
        declare!(part);
        fn main() { part::go() }";
    folder.write_text("a.rs", source);
    folder.write("part.rs", "pub fn go() {}");
    folder
        .judge("bundle a.rs")
        .exits(2)
        .says("cannot bundle a.rs: a.rs:2: this does not compile as one file");
}

#[test]
fn a_module_that_is_declared_in_a_macro_call_is_inlined() {
    require!("rustc");
    let library = "#[cfg_attr(miri, macro_export)]\nmacro_rules! keep { ($($item:item)*) => { $($item)* } }\nkeep! { pub mod inner; }";
    let folder = package("fn main() { println!(\"{}\", algo::inner::N); }", library);
    folder.write("src/inner.rs", "pub const N: u8 = 4;");
    assert_export_prints(&folder, MAIN, "4");
}

#[test]
fn what_macros_make_is_dropped_unless_it_is_used() {
    require!("rustc");
    let library = "pub struct Graph<T>(pub T);
        pub mod flow {
            use crate::Graph;
            pub trait Flow<T> { fn max_flow(&self) -> T; }
            macro_rules! flow_for {
                ($($t:ty)*) => {
                    $( impl Flow<$t> for Graph<$t> { fn max_flow(&self) -> $t { self.0 } } )*
                    #[cfg(test)]
                    mod checks { fn slow_check() {} }
                };
            }
            flow_for!(i32 i64);
        }";
    let folder = package("fn main() { println!(\"{}\", algo::Graph(1).0); }", library);
    assert!(!assert_export_prints(&folder, MAIN, "1").contains("flow"));

    let main = "use algo::flow::*;\nfn main() { println!(\"{}\", algo::Graph(2i64).max_flow()); }";
    folder.write(MAIN, main);
    assert!(!assert_export_prints(&folder, MAIN, "2").contains("slow_check"));
}
