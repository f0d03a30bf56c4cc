//! Reads elements, numbers and paths out of `problem.xml`.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

pub type Element<'a> = roxmltree::Node<'a, 'a>;

/// The elements at a path of tag names below `parent`, such as `assets/solutions/solution`.
pub fn all<'a>(parent: Element<'a>, path: &str) -> Vec<Element<'a>> {
    let mut elements = vec![parent];
    for tag in path.split('/') {
        let children = elements.iter().flat_map(Element::children);
        elements = children.filter(|child| child.has_tag_name(tag)).collect();
    }
    elements
}

pub fn first<'a>(parent: Element<'a>, path: &str) -> Option<Element<'a>> {
    all(parent, path).into_iter().next()
}

/// The text in the child called `tag`, which must be there.
pub fn text_in<'a>(parent: Element<'a>, tag: &str) -> Result<&'a str> {
    let text = first(parent, tag).and_then(|child| child.text());
    text.map(str::trim).with_context(|| format!("<{tag}> is missing"))
}

/// The number in the child called `tag`, which must be there.
pub fn number_in(parent: Element, tag: &str) -> Result<f64> {
    parse_number(text_in(parent, tag)?)
}

pub fn number_attribute(element: Element, name: &str) -> Result<Option<f64>> {
    element.attribute(name).map(parse_number).transpose()
}

fn parse_number(text: &str) -> Result<f64> {
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => bail!("{text:?} is not a number"),
    }
}

/// The file at a path that the package gives. The path may not lead out of the package.
pub fn path_in_package(home: &Path, path: &str) -> Result<PathBuf> {
    let mut parts = Path::new(path).components();
    let is_inside = parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    ensure!(is_inside, "the path {path:?} leads outside the package");
    Ok(home.join(path))
}

/// Fills a test's number into the pattern, such as `tests/%02d`, in the child of `testset` called `tag`.
pub fn test_path(home: &Path, testset: Element, tag: &str, number: usize) -> Result<PathBuf> {
    let pattern = text_in(testset, tag)?;
    let Some((before, rest)) = pattern.split_once('%') else { bail!(lack_of_number(pattern)) };
    let Some((width, after)) = rest.split_once('d') else { bail!(lack_of_number(pattern)) };
    let width = usize::from(width.parse::<u8>().unwrap_or(0));
    path_in_package(home, &format!("{before}{number:0width$}{after}"))
}

fn lack_of_number(pattern: &str) -> String {
    format!("the pattern {pattern:?} has no %d")
}
