//! Fits a statement in Markdown to the format, which adds the title and keeps images beside the text.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};

use super::latex::MARKDOWN_OPTIONS;

/// The heading that the text starts with, if that is its only one of the first level, and the rest.
pub fn split_title(markdown: &str) -> (Option<&str>, &str) {
    let events = Parser::new_ext(markdown, MARKDOWN_OPTIONS).into_offset_iter();
    let mut headings: Vec<Range<usize>> = Vec::new();
    for (event, range) in events {
        if matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })) {
            headings.push(range);
        }
    }
    match &headings[..] {
        [only] if markdown[..only.start].trim().is_empty() => {
            let line = markdown[only.clone()].lines().next().unwrap_or_default();
            (Some(line.trim_start_matches('#').trim()), markdown[only.end..].trim_start())
        }
        _ => (None, markdown),
    }
}

/// Gives each image the name that `rename` has for its address. One that gets none is taken out.
pub fn with_images(markdown: &str, mut rename: impl FnMut(&str) -> Option<String>) -> String {
    let mut changed = String::new();
    let mut copied = 0;
    for (event, range) in Parser::new_ext(markdown, MARKDOWN_OPTIONS).into_offset_iter() {
        let Event::Start(Tag::Image { dest_url, .. }) = event else { continue };
        if range.start < copied {
            continue;
        }
        let written = &markdown[range.start + "![".len()..range.end];
        let description = written.split(']').next().unwrap_or_default();
        changed += &markdown[copied..range.start];
        match rename(&dest_url) {
            Some(name) => changed += &format!("![{description}]({name})"),
            None => changed += description,
        }
        copied = range.end;
    }
    changed + &markdown[copied..]
}
