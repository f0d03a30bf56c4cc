//! Finds what a Java file must be called, and which of its classes starts it.

#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    pub public_class: Option<String>,
    /// The binary name, such as `pkg.Outer$Inner`, of the first class with a `main` method.
    pub main_class: Option<String>,
}

/// The names and punctuation of `source`, without its comments and literals.
fn tokens(mut source: &str) -> Vec<&str> {
    let is_name = |next: char| next.is_alphanumeric() || "_$.".contains(next);
    let mut tokens = Vec::new();
    while let Some(first) = source.chars().next() {
        let closer = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((open, close)) = closer.into_iter().find(|(open, _)| source.starts_with(open)) {
            source = &source[open.len()..];
            while !source.is_empty() && !source.starts_with(close) {
                let mut rest = source.chars();
                if rest.next() == Some('\\') && !open.starts_with('/') {
                    rest.next();
                }
                source = rest.as_str();
            }
            source = source.strip_prefix(close).unwrap_or(source);
            continue;
        }
        let length = if is_name(first) {
            source.find(|next| !is_name(next)).unwrap_or(source.len())
        } else {
            first.len_utf8()
        };
        tokens.extend(Some(&source[..length]).filter(|_| !first.is_whitespace()));
        source = &source[length..];
    }
    tokens
}

pub fn outline(source: &str) -> Outline {
    let mut outline = Outline::default();
    let mut package = String::new();
    // One entry for each open brace: the class that it opens, if it opens one.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public) = (None, false);
    let tokens = tokens(source);
    for index in 0..tokens.len() {
        match tokens[index..] {
            ["package", name, ..] if scopes.is_empty() => package = format!("{name}."),
            ["public", ..] => is_public = scopes.is_empty(),
            ["class" | "interface" | "enum" | "record", name, ..]
                if name.starts_with(|first: char| first.is_alphabetic() || first == '_') =>
            {
                declared = Some(name);
                if std::mem::take(&mut is_public) {
                    outline.public_class = Some(name.to_owned());
                }
            }
            ["{", ..] => scopes.push(declared.take()),
            ["}", ..] => _ = scopes.pop(),
            ["void", "main", "(", ..] if outline.main_class.is_none() && !scopes.is_empty() => {
                let classes: Vec<&str> = scopes.iter().flatten().copied().collect();
                outline.main_class = Some(format!("{package}{}", classes.join("$")));
            }
            _ => {}
        }
    }
    outline
}
