//! Small questions about the syntax trees of `syn`.

use std::ops::Range;

use syn::Attribute;
use syn::spanned::Spanned;

/// Where a piece of syntax lies in its text, with its attributes and documentation.
pub fn bytes_of(node: &impl Spanned) -> Range<usize> {
    node.span().byte_range()
}

/// A name without the `r#` that lets it be a keyword.
pub fn name_of(ident: &syn::Ident) -> String {
    ident.to_string().trim_start_matches("r#").to_owned()
}

pub fn has_attribute(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident(name))
}
