//! Recognises a package, and reads the top level of its `problem.xml`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::groups::add_scoring;
use super::line_ends::use_copies_with_unix_line_ends;
use super::programs::add_programs;
use super::self_tests::add_self_tests;
use super::solutions::add_solutions;
use super::sources::Sources;
use super::testset::{MAIN_TESTSET, Testset};
use super::xml::{Element, all, first};
use crate::formats::fields::stream_file_name;
use crate::formats::format::{Evidence, Format};
use crate::formats::plain;
use crate::formats::reader::Reader;
use crate::model::Problem;
use crate::{files, text};

pub const FORMAT: Format = Format { detect, load, saved_for_sources: None };

const MANIFEST: &str = "problem.xml";
/// The judge PCMS gives Polygon's manifest this name, and writes a `problem.xml` of its own.
const RENAMED_MANIFEST: &str = "problem.xml.polygon";

fn detect(folder: &Path) -> Evidence {
    Evidence::package_if(find_manifest(folder).is_some())
}

fn find_manifest(folder: &Path) -> Option<PathBuf> {
    let renamed = folder.join(RENAMED_MANIFEST);
    if renamed.is_file() { Some(renamed) } else { files::find(folder, MANIFEST) }
}

fn load(home: &Path, reader: &Reader) -> Result<Problem> {
    let manifest = find_manifest(home).unwrap_or_else(|| home.join(MANIFEST));
    let xml = reader.text(&manifest)?;
    read_problem(home, &xml, reader).with_context(|| text::path(&manifest))
}

fn read_problem(home: &Path, xml: &str, reader: &Reader) -> Result<Problem> {
    let document = roxmltree::Document::parse(xml)?;
    let root = document.root_element();
    let mut problem = plain::empty_problem(home);
    problem.title = title(root).map(str::to_owned);
    problem.url = root.attribute("url").map(str::to_owned);

    let judging = first(root, "judging").context("<judging> is missing")?;
    problem.interface.input_file = stream_file_name(judging.attribute("input-file"))?;
    problem.interface.output_file = stream_file_name(judging.attribute("output-file"))?;
    let testset = Testset::read(home, choose_testset(judging, &mut problem.warnings)?)?;
    testset.set_limits(&mut problem)?;

    let sources = Sources::of(home, root, reader);
    add_programs(&mut problem, root, &sources)?;
    add_solutions(&mut problem, root, &sources, &testset);
    testset.add_cases(&mut problem, root, &sources)?;
    let gives_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    add_scoring(&mut problem, &testset, gives_percent)?;
    add_self_tests(&mut problem, root)?;
    use_copies_with_unix_line_ends(&mut problem, reader.cache)?;
    Ok(problem)
}

/// The problem's name in English, or else in the first language that has one.
fn title(root: Element<'_>) -> Option<&str> {
    let names = all(root, "names/name");
    let english = names.iter().find(|name| name.attribute("language") == Some("english"));
    english.or(names.first())?.attribute("value")
}

/// The main test set, or else the first. There is a warning for each of the others.
fn choose_testset<'a>(judging: Element<'a>, warnings: &mut Vec<String>) -> Result<Element<'a>> {
    let mut testsets = all(judging, "testset");
    testsets.sort_by_key(|testset| testset.attribute("name") != Some(MAIN_TESTSET));
    let (&chosen, others) = testsets.split_first().context("<testset> is missing")?;
    for other in others {
        let name = other.attribute("name").unwrap_or_default();
        warnings.push(format!("the test set {name:?} is not run"));
    }
    Ok(chosen)
}
