//! The folders in which the user keeps problems, searched by a problem's URL.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Deserialize;
use walkdir::WalkDir;

use super::problem_url::{ProblemUrl, Site, plain};
use crate::{files, formats, text};

/// A problem lies at most this deep in a listed folder.
const PROBLEM_DEPTH: usize = 4;

/// The places in one listed folder that may hold a problem.
pub struct Catalogue {
    places: Vec<Place>,
    /// Indices into `places`. Each place is there by its own name in [`plain`] form, and by that name
    /// after its parent's, so that `1234/A` is found as `1234a`.
    by_name: HashMap<String, Vec<usize>>,
}

/// A folder or a zip.
struct Place {
    path: PathBuf,
    is_package: bool,
    /// The URL in its `problem.toml`.
    url: Option<String>,
    /// The site that it or a folder around it is named after.
    site: Option<&'static Site>,
}

impl Catalogue {
    pub fn of_folder(folder: &Path) -> Self {
        let mut catalogue = Self { places: Vec::new(), by_name: HashMap::new() };
        let mut entries = WalkDir::new(folder)
            .follow_links(true)
            .max_depth(PROBLEM_DEPTH)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(files::is_worth_walking);
        while let Some(entry) = entries.next() {
            let Ok(entry) = entry else { continue };
            if !entry.file_type().is_dir() && !formats::is_zip(entry.path()) {
                continue;
            }
            let place = Place::new(entry.path(), entry.depth());
            if place.is_package && entry.file_type().is_dir() {
                entries.skip_current_dir();
            }
            catalogue.add(place);
        }
        catalogue
    }

    fn add(&mut self, place: Place) {
        let path = &place.path;
        let name = plain(&if path.is_dir() { files::file_name(path) } else { files::stem(path) });
        let parent = plain(&files::file_name(files::folder_of(path)));
        for key in [parent + &name, name] {
            self.by_name.entry(key).or_default().push(self.places.len());
        }
        self.places.push(place);
    }

    /// Where the problem at `url` is. It is an error if several places are equally likely.
    pub fn find(&self, url: &ProblemUrl) -> Result<Option<&Path>> {
        let from_surest = [
            self.places.iter().filter(|place| place.states(url)).collect(),
            self.called(&url.names_with_site(), url),
            self.called(&[plain(&url.id)], url),
            self.called(&url.download_names(), url),
        ];
        let Some(mut places) = from_surest.into_iter().find(|it| !it.is_empty()) else {
            return Ok(None);
        };
        if places.iter().any(|place| place.is_package) {
            places.retain(|place| place.is_package);
        }
        // A folder's own subfolder, or the zip that it came from, is no rival.
        let first = &places[0].path;
        if places
            .iter()
            .all(|it| it.path.starts_with(first) || it.path.with_extension("") == *first)
        {
            return Ok(Some(first));
        }
        let names: Vec<String> = places.iter().map(|place| text::path(&place.path)).collect();
        bail!(
            "its problem could be any of {}; list the right one first in problem_folders",
            text::some_of(&names)
        )
    }

    /// The places that have one of these `names`, and that may hold the problem at `url`.
    fn called(&self, names: &[String], url: &ProblemUrl) -> Vec<&Place> {
        let mut places = Vec::new();
        for name in names.iter().filter(|name| !name.is_empty()) {
            let indices = self.by_name.get(name).into_iter().flatten();
            places.extend(indices.map(|&index| &self.places[index]));
        }
        places.retain(|place| place.url.is_none() && place.may_be_of_site(url.site));
        places
    }
}

impl Place {
    /// The place at `path`, which lies `depth` levels below the listed folder.
    fn new(path: &Path, depth: usize) -> Self {
        let mut around = path.ancestors().take(depth + 1);
        Self {
            path: path.to_owned(),
            is_package: formats::is_package(path),
            url: stated_url(path),
            site: around.find_map(|folder| Site::of_folder(&files::file_name(folder))),
        }
    }

    fn states(&self, url: &ProblemUrl) -> bool {
        self.url.as_ref().is_some_and(|own| ProblemUrl::new(own).is_same_as(url))
    }

    fn may_be_of_site(&self, site: Option<&Site>) -> bool {
        self.site.is_none() || self.site == site
    }
}

/// Reads only the URL of a `problem.toml`, since loading a problem reads its whole folder.
fn stated_url(folder: &Path) -> Option<String> {
    #[derive(Deserialize)]
    struct Manifest {
        url: Option<String>,
    }
    files::read_toml::<Manifest>(&folder.join(formats::MANIFEST)).ok()?.url
}
