//! What the JDK's wildcard imports bring in, for the packages and classes that solutions use.
//!
//! `jdk_names.txt` lists them as of Java 17. Of `java.awt` and a few others it has only the names
//! that are common in solutions or that another package has too.

use std::collections::HashSet;
use std::sync::LazyLock;

const NAMES: &str = include_str!("jdk_names.txt");
const STANDARD_PACKAGES: [&str; 5] = ["java", "javax", "jdk", "sun", "kotlin"];

/// Whether a dotted name lies in a package that comes with Java or Kotlin.
pub fn is_standard(name: &str) -> bool {
    STANDARD_PACKAGES.contains(&name.split('.').next().unwrap_or_default())
}

/// Whether `import owner.*` is known to bring in `name`. The owner is a package or a class.
pub fn supplies(owner: &str, name: &str) -> bool {
    static PAIRS: LazyLock<HashSet<(&str, &str)>> = LazyLock::new(|| {
        let mut pairs = HashSet::new();
        let mut owner = "";
        for word in NAMES.split_whitespace() {
            match word.strip_suffix(':') {
                Some(next_owner) => owner = next_owner,
                None => _ = pairs.insert((owner, word)),
            }
        }
        pairs
    });
    PAIRS.contains(&(owner, name))
}
