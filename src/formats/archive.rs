//! Unpacks a zip into the cache, never outside its own folder and never without limit.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use zip::ZipArchive;
use zip::read::ZipFile;

use crate::cache::Cache;
use crate::units::{GIB, MIB, show_size};
use crate::{files, os, text};

const MAX_ENTRIES: usize = 500_000;
const MAX_BYTES: u64 = 16 * GIB;
/// Past [`ALWAYS_ALLOWED_BYTES`], an archive may grow to at most this many times its size. Test data
/// that is one number over and over shrinks a thousandfold, but is never the bulk of a large archive.
const MAX_GROWTH: u64 = 200;
const ALWAYS_ALLOWED_BYTES: u64 = 512 * MIB;
/// The longest path that a link may hold.
const MAX_LINK_BYTES: u64 = 4096;
/// A link may lead to a link, up to this many in a row.
const MAX_LINKS_IN_A_ROW: usize = 8;
const OWNER_MAY_EXECUTE: u32 = 0o100;

pub fn is_zip(path: &Path) -> bool {
    ["zip", "kpp"].contains(&files::extension(path).as_str()) && path.is_file()
}

/// The folder that holds the archive's files, below any single folder that wraps them all.
pub fn unpack(archive: &Path, cache: &Cache) -> Result<PathBuf> {
    let mut folder = unpack_whole(archive, cache)?;
    while let [only] = files::list(&folder).as_slice()
        && only.is_dir()
    {
        folder.clone_from(only);
    }
    Ok(folder)
}

/// The folder that holds the archive's entries, under their full names.
pub fn unpack_whole(archive: &Path, cache: &Cache) -> Result<PathBuf> {
    files::check_is_fetched(archive)?;
    let key = (archive.as_os_str(), os::file_identity(archive));
    cache
        .folder("zip", &key, |folder| extract(archive, folder))
        .with_context(|| format!("cannot unpack {}", text::path(archive)))
}

/// The names of a zip's entries, if it can be read.
pub fn entry_names(archive: &Path) -> Option<Vec<String>> {
    let archive = ZipArchive::new(BufReader::new(File::open(archive).ok()?)).ok()?;
    Some(archive.file_names().flatten().map(|name| with_slashes(&name)).collect())
}

/// Some Windows tools write backslashes between the parts of an entry's name.
fn with_slashes(name: &str) -> String {
    name.replace('\\', "/")
}

fn extract(path: &Path, folder: &Path) -> Result<()> {
    let file = files::open(path)?;
    let max_bytes = max_unpacked_bytes(file.metadata()?.len());
    let mut archive = ZipArchive::new(BufReader::new(file))?;
    ensure!(archive.len() <= MAX_ENTRIES, "it has more than {MAX_ENTRIES} entries");
    let declared_bytes = archive.decompressed_size().unwrap_or(0);
    ensure!(declared_bytes <= u128::from(max_bytes), too_large(max_bytes));

    let mut extraction = Extraction { folder, max_bytes, written_bytes: 0, links: Vec::new() };
    for index in 0..archive.len() {
        extraction.add(archive.by_index(index)?)?;
    }
    resolve_links(extraction.links, MAX_ENTRIES - archive.len())
}

pub fn max_unpacked_bytes(packed_bytes: u64) -> u64 {
    packed_bytes.saturating_mul(MAX_GROWTH).clamp(ALWAYS_ALLOWED_BYTES, MAX_BYTES)
}

pub fn too_large(max_bytes: u64) -> String {
    let limit = show_size(max_bytes);
    format!("it expands to more than {limit}; if you trust it, unpack it yourself")
}

/// An archive that is being unpacked into `folder`.
struct Extraction<'a> {
    folder: &'a Path,
    max_bytes: u64,
    written_bytes: u64,
    /// The symbolic links so far, which are made only when all the files are there.
    links: Vec<Link>,
}

struct Link {
    path: PathBuf,
    target: PathBuf,
}

impl Extraction<'_> {
    fn add(&mut self, entry: ZipFile<impl Read>) -> Result<()> {
        let name = with_slashes(&entry.name()?);
        let inside = confined(Path::new(&name))
            .with_context(|| format!("its entry {name:?} leads outside it"))?;
        let path = self.folder.join(&inside);
        if name.ends_with('/') {
            return Ok(fs::create_dir_all(&path)?);
        }
        fs::create_dir_all(files::folder_of(&path))?;
        if !entry.is_symlink() {
            return self.write_file(entry, &name, &path);
        }
        let written_target = io::read_to_string(entry.take(MAX_LINK_BYTES))?;
        let Some(target) = confined(&files::folder_of(&inside).join(&written_target)) else {
            bail!("its entry {name:?} is a link to {written_target:?}, which is outside it");
        };
        self.links.push(Link { path, target: self.folder.join(target) });
        Ok(())
    }

    fn write_file(&mut self, entry: ZipFile<impl Read>, name: &str, path: &Path) -> Result<()> {
        let is_executable = entry.unix_mode().is_some_and(|mode| mode & OWNER_MAY_EXECUTE != 0);
        let mut file =
            File::create(path).with_context(|| format!("its entry {name:?} cannot be written"))?;
        // The sizes that an archive declares may be lies, so the bytes are counted as well.
        let room = self.max_bytes - self.written_bytes;
        self.written_bytes += io::copy(&mut entry.take(room + 1), &mut file)?;
        ensure!(self.written_bytes <= self.max_bytes, too_large(self.max_bytes));
        if is_executable {
            os::make_executable(path)?;
        }
        Ok(())
    }
}

/// `path` with each `..` resolved, unless it leads out of the archive.
fn confined(path: &Path) -> Option<PathBuf> {
    let mut inside = PathBuf::new();
    for part in path.components() {
        match part {
            // On Windows, pushing a name such as `C:a` would start the path anew.
            Component::Normal(name) if !os::is_plain_name(name) => return None,
            Component::Normal(name) => inside.push(name),
            Component::CurDir => {}
            Component::ParentDir => {
                if !inside.pop() {
                    return None;
                }
            }
            Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(inside)
}

/// Makes each link a second name for the files that it leads to, so that no symbolic link is left
/// for a path to escape through. At most `names_left` new names are made.
fn resolve_links(mut links: Vec<Link>, mut names_left: usize) -> Result<()> {
    // Links to folders go last, when the links inside those folders have been made.
    links.sort_by_key(|link| link.target.is_dir());
    for _ in 0..MAX_LINKS_IN_A_ROW {
        let ready: Vec<Link> = links.extract_if(.., |link| link.target.exists()).collect();
        for link in ready {
            make_hard_links(&link, &mut names_left)?;
        }
    }
    match links.first() {
        Some(link) => bail!("its link {:?} leads nowhere", files::file_name(&link.path)),
        None => Ok(()),
    }
}

fn make_hard_links(link: &Link, names_left: &mut usize) -> Result<()> {
    // The list is complete before a name is added, since a link may lie inside its own target.
    let originals: Vec<PathBuf> = files::walk(&link.target, usize::MAX).collect::<Result<_>>()?;
    for original in originals {
        *names_left = names_left.checked_sub(1).context("its links lead to too many files")?;
        let name = if original == link.target {
            link.path.clone()
        } else {
            link.path.join(original.strip_prefix(&link.target)?)
        };
        fs::create_dir_all(files::folder_of(&name))?;
        fs::hard_link(&original, &name)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_confined_unless_it_climbs_out_or_is_absolute() {
        let table = [
            ("a/./b", Some("a/b")),
            ("a/../b", Some("b")),
            ("a/../../b", None),
            ("/etc/passwd", None),
            ("a/C:b", if cfg!(windows) { None } else { Some("a/C:b") }),
            ("a/Nul", if cfg!(windows) { None } else { Some("a/Nul") }),
        ];
        for (path, expected) in table {
            assert_eq!(confined(Path::new(path)).as_deref(), expected.map(Path::new), "{path}");
        }
    }
}
