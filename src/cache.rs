//! The folder where derived files live: builds, unpacked archives and earlier results.
//!
//! Anything in it may be deleted or damaged between runs, and is then made again.

use std::collections::BTreeMap;
use std::env;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::digest::Digest;
use crate::sync::lock;
use crate::{files, os};

/// How many folders of each kind, such as unpacked archives, [`Cache::folder`] keeps.
const FOLDERS_KEPT: usize = 16;
/// An entry that was used this recently is never deleted, since another run may still be using it.
const RECENT_USE: Duration = Duration::from_secs(6 * 3600);
/// One process trims a folder at most this often.
const TRIM_INTERVAL: Duration = Duration::from_secs(600);
/// In an entry that [`Cache::folder`] makes, the folder that holds the content.
const CONTENT_NAME: &str = "files";
/// In such an entry, the file that says what the content looked like when it was complete.
const SEAL_NAME: &str = "seal";

/// The name of a folder of texts has this many hexadecimal digits.
const TEXT_FOLDER_NAME_LENGTH: usize = 10;

/// The cache. Its folder is made when it is first needed.
pub struct Cache {
    workspace: Option<PathBuf>,
    root: OnceLock<Option<PathBuf>>,
}

impl Cache {
    pub fn new(workspace: Option<&Path>) -> Self {
        Self { workspace: workspace.map(Path::to_owned), root: OnceLock::new() }
    }

    /// The path of the entry that `key` names, among those of one `kind`. Nothing need be there.
    /// Each version of judge has its own entries.
    pub fn place(&self, kind: &str, key: &impl Serialize) -> Result<PathBuf> {
        let root = self.root.get_or_init(|| self.choose_root()).as_ref();
        let root = root.context("no cache folder can be written; set XDG_CACHE_HOME to one")?;
        let name = Digest::of(&(env!("CARGO_PKG_VERSION"), key)).hex();
        Ok(root.join(kind).join(name))
    }

    /// A folder that `fill` fills with what `key` names. It is filled again only if something in
    /// it has changed since.
    pub fn folder(
        &self,
        kind: &str,
        key: &impl Serialize,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let place = self.place(kind, key)?;
        make_folder(&place)?;
        let _lock = os::lock_folder(&place)?;
        touch(&place);

        let folder = place.join(CONTENT_NAME);
        let seal = place.join(SEAL_NAME);
        if load(&seal) == Some(state_of(&folder)) {
            return Ok(folder);
        }
        _ = fs::remove_dir_all(&folder);
        make_folder(&folder)?;
        if let Err(error) = fill(&folder) {
            _ = fs::remove_dir_all(&folder);
            return Err(error);
        }
        store(&seal, &state_of(&folder));
        trim_around(&place, FOLDERS_KEPT);
        Ok(folder)
    }

    /// A folder for texts that the user is pointed to, since they are too long to be shown.
    pub fn text_folder(&self, key: &impl Serialize) -> Result<PathBuf> {
        let place = self.place("texts", key)?;
        // The user may have to type this path.
        let short_name = &files::file_name(&place)[..TEXT_FOLDER_NAME_LENGTH];
        let folder = place.with_file_name(short_name);
        make_folder(&folder)?;
        touch(&folder);
        trim_around(&folder, FOLDERS_KEPT);
        Ok(folder)
    }

    /// Takes the lock of this `name`, unless another process has it. It lasts as long as the result.
    pub fn try_lock(&self, name: &str) -> Result<Option<File>> {
        let place = self.place("locks", &name)?;
        make_folder(files::folder_of(&place))?;
        let lock = files::create(&place)?;
        Ok(lock.try_lock().is_ok().then_some(lock))
    }

    /// Chooses the first of these that can be used: the workspace's `.judge`, the user's cache
    /// folder, and a private temporary folder. One that suits every compiler goes before the others.
    fn choose_root(&self) -> Option<PathBuf> {
        let candidates = [
            self.workspace.as_ref().map(|workspace| workspace.join(".judge")),
            os::caches_folder().map(|caches| caches.join("judge")),
            Some(env::temp_dir().join(format!("judge-cache-{}", os::user_id()))),
        ];
        let mut candidates = Vec::from_iter(candidates.into_iter().flatten());
        candidates.sort_by_key(|root| !suits_compilers(root));
        let root = candidates.into_iter().find(|root| os::make_private_folder(root))?;
        let ignore_file = root.join(".gitignore");
        if !ignore_file.exists() {
            _ = fs::write(ignore_file, "*\n");
        }
        os::real_path(&root).ok().map(os::ascii_path)
    }
}

/// Whether every compiler can work below `root`. A Java class path, for one, cannot hold a list
/// separator, nor, in the C locale, anything but ASCII.
///
/// Only the folders' names are looked at, so a drive letter and the system's separators are fine.
fn suits_compilers(root: &Path) -> bool {
    root.components().all(|component| match component {
        Component::Normal(name) => name.as_encoded_bytes().iter().all(suits_compilers_in_a_name),
        _ => true,
    })
}

fn suits_compilers_in_a_name(byte: &u8) -> bool {
    matches!(byte, b' '..=b'~') && !b":;\\\"'$".contains(byte)
}

/// A digest that changes when any file below `folder` is added, removed or written.
fn state_of(folder: &Path) -> Digest {
    let mut paths: Vec<PathBuf> = files::walk(folder, usize::MAX).flatten().collect();
    paths.sort();
    let identities = paths.iter().map(|path| (path.as_os_str(), os::file_identity(path)));
    Digest::of(&identities.collect::<Vec<_>>())
}

/// What a folder's key needs to hold of the `target` of a link in it. That is nothing, unless links
/// are copies on this system.
pub fn state_behind_link(target: &Path) -> Option<Digest> {
    if os::LINKS_ARE_COPIES { Some(state_of(target)) } else { None }
}

/// Whether `path` lies in a folder that [`Cache::folder`] has filled.
pub fn is_cached_copy(path: &Path) -> bool {
    path.ancestors()
        .any(|folder| folder.ends_with(CONTENT_NAME) && folder.with_file_name(SEAL_NAME).exists())
}

/// Makes a folder of the cache, in place of any stray file that is in its way.
pub fn make_folder(folder: &Path) -> Result<()> {
    if fs::create_dir_all(folder).is_ok() {
        return Ok(());
    }
    // An entry lies at least two levels below the root, so nothing outside the cache is touched.
    for stray in folder.ancestors().take(2) {
        _ = fs::remove_file(stray);
    }
    fs::create_dir_all(folder).with_context(|| files::cannot_write(folder))
}

/// The value that [`store`] wrote at `path`, unless it is missing or damaged.
pub fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (checksum, body) = bytes.split_first_chunk::<32>()?;
    if blake3::hash(body) != *checksum {
        return None;
    }
    postcard::from_bytes(body).ok()
}

/// Writes `value` at `path`, with a checksum. A failure is ignored, since it only costs time later.
pub fn store(path: &Path, value: &impl Serialize) {
    let Ok(body) = postcard::to_stdvec(value) else { return };
    let bytes = [blake3::hash(&body).as_bytes(), body.as_slice()].concat();
    _ = write(path, bytes.as_slice());
}

/// Writes a file of the cache whole or not at all.
pub fn write(path: &Path, content: impl Read) -> io::Result<()> {
    let draft = files::draft(path, content)?;
    // Renaming over a file makes ext4 flush it at once, which a cache does not need.
    _ = fs::remove_file(path);
    draft.persist(path)
}

/// Marks an entry's folder as being in use, so that [`trim_around`] keeps it.
pub fn touch(place: &Path) {
    _ = os::touch_folder(place);
}

/// Deletes the folders beside `place`, except for the `keep` that were used last and any that was
/// used in the last few hours.
pub fn trim_around(place: &Path, keep: usize) {
    if !is_due_for_trimming(files::folder_of(place)) {
        return;
    }
    let entries = files::list(files::folder_of(place));
    let mut by_age: Vec<_> = entries.into_iter().map(|entry| (age(&entry), entry)).collect();
    by_age.sort();
    for (age, entry) in by_age.into_iter().skip(keep) {
        if age.is_some_and(|age| age > RECENT_USE) {
            _ = fs::remove_dir_all(entry);
        }
    }
}

/// Trimming reads a whole folder, which a command that adds a thousand entries must not do for each.
fn is_due_for_trimming(folder: &Path) -> bool {
    static LAST_TRIMMED: Mutex<BTreeMap<PathBuf, Instant>> = Mutex::new(BTreeMap::new());
    let mut last_trimmed = lock(&LAST_TRIMMED);
    if last_trimmed.get(folder).is_some_and(|time| time.elapsed() < TRIM_INTERVAL) {
        return false;
    }
    last_trimmed.insert(folder.to_owned(), Instant::now());
    true
}

/// Whether an entry was used so lately that another run may still be using it.
pub fn is_recent(entry: &Path) -> bool {
    age(entry).is_none_or(|age| age <= RECENT_USE)
}

/// The time since an entry was last used.
fn age(entry: &Path) -> Option<Duration> {
    entry.metadata().ok()?.modified().ok()?.elapsed().ok()
}
