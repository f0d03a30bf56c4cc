//! A package's `include/`, whose files are built with every submission.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::package::{Package, entries};
use crate::{files, os};

/// The folder whose files go with every language.
const DEFAULT: &str = "default";

/// For each language's code, one folder with all the files that its submissions get.
pub fn included_folders(package: &Package) -> Result<BTreeMap<String, PathBuf>> {
    let default = package.home.join("include").join(DEFAULT);
    let mut folders = BTreeMap::new();
    for folder in entries(&package.home.join("include")) {
        let code = files::file_name(&folder);
        let needs_defaults = code != DEFAULT && default.is_dir();
        if needs_defaults || !package.constants.is_empty() {
            folders.insert(code, merged_copy(&[&default, &folder], package)?);
        } else {
            folders.insert(code, folder);
        }
    }
    Ok(folders)
}

/// A folder in the cache with the files of all `layers`, and with the constants filled in. A later
/// layer's file replaces an earlier one's.
fn merged_copy(layers: &[&Path], package: &Package) -> Result<PathBuf> {
    let mut originals = BTreeMap::new();
    for layer in layers.iter().filter(|layer| layer.is_dir()) {
        for file in files::walk(layer, usize::MAX) {
            let file = file?;
            package.reader.record(&file);
            let name = OsString::from(file.strip_prefix(layer)?);
            originals.insert(name, (os::file_identity(&file), OsString::from(file)));
        }
    }
    package.reader.cache.folder("includes", &(&originals, &package.constants), |folder| {
        for (name, (_, original)) in &originals {
            let copy = folder.join(name);
            fs::create_dir_all(files::folder_of(&copy))?;
            fs::write(&copy, package.constants.substitute(&fs::read(original)?))?;
            fs::set_permissions(&copy, fs::metadata(original)?.permissions())?;
        }
        Ok(())
    })
}
