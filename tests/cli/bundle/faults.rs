//! What other bundlers have got wrong, each from a public report.

use crate::support::bundles::{MAIN, assert_export_prints, manifest, package};
use crate::support::require;
use crate::support::unindent;

/// cargo-equip#186
#[test]
fn a_module_of_a_plain_file_is_in_that_files_folder() {
    require!("rustc");
    let folder = package("fn main() { println!(\"{}\", algo::foo::bar::WHERE); }", "pub mod foo;");
    folder.write("src/foo.rs", "pub mod bar;");
    folder.write("src/foo/bar.rs", "pub const WHERE: &str = \"below\";");
    folder.write("src/bar.rs", "pub const WHERE: &str = \"beside\";");
    assert_export_prints(&folder, MAIN, "below");
}

/// cargo-equip#102
#[test]
fn macros_find_their_helpers_and_their_crate() {
    require!("rustc");
    let library = r"
        pub fn one() -> u32 { 1 }
        #[macro_export(local_inner_macros)]
        macro_rules! outer { ($x:expr) => { inner!($x) + $crate::inner!(1) } }
        #[macro_export]
        macro_rules! inner {
            ($x:expr) => {{ use $crate::{one as unit}; $x * 10 + unit() + $crate :: one() }}
        }";
    assert_export_prints(
        &package("fn main() { println!(\"{}\", algo::outer!(3)); }", library),
        MAIN,
        "44",
    );
}

/// cargo-equip#106
#[test]
fn files_may_have_crlf_and_a_byte_order_mark() {
    require!("rustc");
    let folder = package(
        "\u{feff}// é\r\nfn main() {\r\n    println!(\"{:?}\", algo::TEXT); // end\r\n}",
        "\u{feff}//! Docs.\r\n/* a\r\nb */\r\n/// Two lines.\r\n\
         pub const TEXT: &str = \"é\r\n // b\";\r\n// No newline",
    );
    for line in [MAIN, "src/main.rs --minify"] {
        assert_export_prints(&folder, line, r#""é\n // b""#);
    }
}

/// cargo-equip#170
#[test]
fn exported_macros_keep_their_textual_scope() {
    require!("rustc");
    let library = r"
        #[macro_use]
        mod macros {
            #[macro_export]
            macro_rules! twice { ($x:expr) => { 2 * $x } }
            macro_rules! seven { () => { 7 } }
            pub use twice as double;
        }
        pub use macros::double;
        pub mod later { pub fn value() -> u32 { twice!(seven!()) } }";
    let main = r#"
        #[macro_use]
        extern crate algo;
        mod own { pub fn value() -> u32 { twice!(2) } }
        fn main() { println!("{} {} {}", algo::later::value(), own::value(), algo::double!(3)); }"#;
    assert_export_prints(&package(main, library), MAIN, "14 4 6");
}

/// cargo-equip#194
#[test]
fn minifying_makes_no_reserved_prefix() {
    require!("rustc");
    let main = r#"fn main() {
        'a: for round in 0..2 {
            match "x" {
                "x" if round == 0 => continue 'a,
                _ => println!("{}", if 'b' > 'a' { round } else { 9 })
            }
        }
    }"#;
    assert_export_prints(&package(main, ""), "src/main.rs --minify", "1");
}

/// cargo-equip#203
#[test]
fn the_solutions_own_tests_are_dropped() {
    require!("rustc");
    let main = "
        fn main() {}
        #[cfg(test)]
        mod checks { use missing::*; }
        #[cfg(all(unix, test))]
        mod more;
        #[test]
        fn lone() {}";
    let export = assert_export_prints(&package(&unindent(main), ""), MAIN, "");
    assert_eq!(export, "fn main() {}\n");
}

/// rust-bundler-cp#31
#[test]
fn a_hyphen_in_a_packages_name_is_an_underscore() {
    require!("rustc");
    let folder =
        package("use my_lib::N;\nfn main() { println!(\"{N}\"); }", "pub const N: u8 = 5;");
    folder.write("Cargo.toml", manifest("my-lib", ""));
    assert_export_prints(&folder, MAIN, "5");
}

/// CG-Bundler#6
#[test]
fn a_glob_brings_items_traits_and_macros() {
    require!("rustc");
    let library = r"
        pub use std::fmt::Write;
        pub trait Double { fn double(&self) -> Self; }
        impl Double for u8 { fn double(&self) -> u8 { self * 2 } }
        pub const N: u8 = 4;
        #[macro_export]
        macro_rules! one { () => { 1 } }";
    let main = r#"use algo::*;
        fn main() {
            let mut text = String::new();
            write!(text, "{}", N.double() + one!()).unwrap();
            println!("{text}");
        }"#;
    assert_export_prints(&package(main, library), MAIN, "9");
}

/// CG-Bundler#51
#[test]
fn a_variable_may_have_a_crates_name() {
    require!("rustc");
    let main = r#"
        mod own {
            pub struct Holder { pub algo: u8 }
            pub fn add(algo: u8) -> u8 { Holder { algo }.algo + algo::N + ::algo::N }
        }
        fn main() { println!("{}", own::add(1)); }"#;
    assert_export_prints(&package(main, "pub const N: u8 = 2;"), MAIN, "5");
}

/// CG-Bundler#74
#[test]
fn what_looks_needless_but_is_not_stays() {
    require!("rustc");
    let library = r#"
        #[cfg(not(test))]
        pub fn divide(a: u8, b: &u8,) -> (u8,) { return (a / *b,); }
        #[cfg(test)]
        pub fn divide() {}
        pub fn others(pair: ((u8, u8), u8)) -> bool {
            let ((_, _), _,) = pair;
            pair.0.0 & &1 == 1 && 1.0 > 0.5 && 0 < -1 + 2
        }"#;
    let main = r#"fn main() {
        println!("{:?} {} {}", algo::divide(6, &2), algo::others(((1, 2), 3)), stringify!(a + b));
    }"#;
    assert_export_prints(&package(main, library), "src/main.rs --minify", "(3,) true a + b");
}

/// rust-sourcebundler#1
#[test]
fn an_imported_module_collides_with_nothing() {
    require!("rustc");
    let library = r"
        pub mod module { pub const N: u8 = 1; }
        pub mod algo { pub const N: u8 = 2; }
        #[macro_export]
        macro_rules! module { () => { 3 } }";
    let main = r#"use algo::module;
        fn main() { println!("{} {}", module::N, module!()); }"#;
    assert_export_prints(&package(main, library), MAIN, "1 3");
    let main = r#"use ::algo::algo;
        mod own { use algo::{self, module}; pub const N: u8 = algo::algo::N + module::N; }
        fn main() { println!("{} {}", algo::N, own::N); }"#;
    assert_export_prints(&package(main, library), MAIN, "2 3");
}
