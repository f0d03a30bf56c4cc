//! What is known of the JDK and of Kotlin's library, for the parts that solutions use.
//!
//! Three lists hold it, as of Java 17. In each, a package or a class is followed by its names.
//!
//! | List | Its names |
//! |---|---|
//! | `jdk_names.txt` | What a wildcard import brings in. Of `java.awt`, Kotlin's packages and a few others it has only the names that are common in solutions or that another package has too. |
//! | `jdk_methods.txt` | Static methods, each with its number of parameters, or `*` if that is variable. |
//! | `jdk_inherited.txt` | The methods and fields that a subclass inherits, apart from those of `Object`. |

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::declarators::is_among;

type Table = HashMap<&'static str, HashSet<&'static str>>;

static NAMES: LazyLock<Table> = LazyLock::new(|| table(include_str!("jdk_names.txt")));
static METHODS: LazyLock<Table> = LazyLock::new(|| table(include_str!("jdk_methods.txt")));
static INHERITED: LazyLock<Table> = LazyLock::new(|| table(include_str!("jdk_inherited.txt")));

const STANDARD_PACKAGES: [&str; 5] = ["java", "javax", "jdk", "sun", "kotlin"];

/// The packages that every Kotlin file imports, in the order in which they are searched.
const KOTLIN_DEFAULTS: [&str; 6] = [
    "kotlin",
    "kotlin.collections",
    "kotlin.ranges",
    "kotlin.sequences",
    "kotlin.text",
    "java.lang",
];
const KOTLIN_BUILT_INS: &str = "Any Array Boolean Byte Char CharSequence Cloneable Collection \
    Comparable Double Enum Float Function Int IntRange Iterable Iterator List ListIterator Long \
    LongRange Map Number Set Short String Throwable Unit";

fn table(list: &'static str) -> Table {
    let mut table = Table::new();
    let mut owner = "";
    for word in list.split_whitespace() {
        if let Some(next_owner) = word.strip_suffix(':') {
            owner = next_owner;
            table.entry(owner).or_default();
        } else {
            table.entry(owner).or_default().insert(word);
        }
    }
    table
}

/// Whether a dotted name lies in a package that comes with Java or Kotlin.
pub fn is_standard(name: &str) -> bool {
    STANDARD_PACKAGES.contains(&name.split('.').next().unwrap_or_default())
}

/// Whether `import owner.*` is known to bring in `name`. The owner is a package or a class.
pub fn supplies(owner: &str, name: &str) -> bool {
    NAMES.get(owner).is_some_and(|names| names.contains(name))
}

/// Whether `class` is known to have a static method with that many parameters, or with a variable
/// number if there is no `count`.
pub fn has_method(class: &str, name: &str, count: Option<usize>) -> bool {
    let count = count.map_or("*".to_owned(), |count| count.to_string());
    METHODS.get(class).is_some_and(|methods| methods.contains(format!("{name}/{count}").as_str()))
}

/// Whether subclasses inherit a method or a field `name` from `class`, if the class is known.
pub fn bequeaths(class: &str, name: &str, is_method: bool) -> Option<bool> {
    let member = if is_method { format!("{name}()") } else { name.to_owned() };
    Some(INHERITED.get(class)?.contains(member.as_str()))
}

/// The full name of the class `name` that Kotlin knows without an import, if it is listed.
pub fn kotlin_default(name: &str) -> Option<String> {
    let package = KOTLIN_DEFAULTS.iter().find(|package| supplies(package, name))?;
    Some(format!("{package}.{name}"))
}

/// Whether `name` is one of the classes of Kotlin that a wildcard import does not hide.
pub fn is_kotlin_built_in(name: &str) -> bool {
    is_among(name, KOTLIN_BUILT_INS)
}
