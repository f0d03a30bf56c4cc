//! What every page has around its content.

use std::path::Path;

use maud::{Markup, PreEscaped, html};

use crate::report::files::signature;

const STYLE: &str = include_str!("page.css");
const SECURITY_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
/// Every page has this near its start.
pub const SIGNATURE: &str = "<title>judge: ";

/// A whole page. Its `title` must be inert.
pub fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (PreEscaped("<!doctype html>\n"))
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(SECURITY_POLICY);
                title { "judge: " (title) }
                style { (PreEscaped(STYLE)) }
            }
            body { (body) }
        }
    };
    page.into_string()
}

/// Whether the file at `path` is a page that judge has written.
pub fn is_own_page(path: &Path) -> bool {
    signature::start_of(path).contains(SIGNATURE)
}
