//! Where derived files live. All of them can be deleted, or damaged, between runs.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use rustix::fs::Access;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::files;

/// How many unpacked archives, and how many revisions, are kept.
const FOLDERS_KEPT: usize = 16;

/// A hash of anything that can be serialised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest([u8; 16]);

impl Digest {
    fn from_hash(hash: blake3::Hash) -> Self {
        Self(std::array::from_fn(|index| hash.as_bytes()[index]))
    }

    pub fn of(value: &impl Serialize) -> Self {
        let bytes = postcard::to_stdvec(value).expect("digests are taken of plain data");
        Self::of_bytes(&bytes)
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::from_hash(blake3::hash(bytes))
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        let mut hasher = blake3::Hasher::new();
        io::copy(&mut File::open(path)?, &mut hasher)?;
        Ok(Self::from_hash(hasher.finalize()))
    }

    pub fn hex(self) -> String {
        format!("{:032x}", u128::from_be_bytes(self.0))
    }
}

/// What the file system says of a file without reading it. Any write or rename changes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub size: u64,
    inode: u64,
    /// The time of the last change, in nanoseconds since 1970. No program can set it back.
    pub changed_ns: i64,
}

impl Identity {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        Some(Self {
            size: metadata.len(),
            inode: metadata.ino(),
            changed_ns: metadata.ctime() * 1_000_000_000 + metadata.ctime_nsec(),
        })
    }
}

/// The present, on the scale of [`Identity::changed_ns`].
pub fn now_ns() -> i64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as i64)
}

/// The cache folder, which is made when it is first needed.
pub struct Cache {
    workspace: Option<PathBuf>,
    root: OnceLock<Option<PathBuf>>,
}

impl Cache {
    pub fn new(workspace: Option<&Path>) -> Self {
        Self { workspace: workspace.map(Path::to_owned), root: OnceLock::new() }
    }

    /// The first that can be written of: the workspace's `.judge`, the user's cache folder, and a
    /// private temporary one.
    fn choose_root(&self) -> Option<PathBuf> {
        let user = rustix::process::geteuid().as_raw();
        let candidates = [
            self.workspace.as_ref().map(|workspace| workspace.join(".judge")),
            dirs::cache_dir().map(|caches| caches.join("judge")),
            Some(std::env::temp_dir().join(format!("judge-cache-{user}"))),
        ];
        // A Java class path cannot hold a colon, nor, in the C locale, anything but ASCII.
        let suits_compilers = |root: &PathBuf| {
            root.to_str().is_some_and(|root| {
                root.bytes().all(|byte| matches!(byte, b' '..=b'~') && !b":;\\\"'$".contains(&byte))
            })
        };
        let is_ours = |root: &PathBuf| {
            _ = fs::DirBuilder::new().recursive(true).mode(0o700).create(root);
            fs::metadata(root).is_ok_and(|found| found.is_dir() && found.uid() == user)
                && rustix::fs::access(root, Access::WRITE_OK).is_ok()
        };
        let root = candidates.into_iter().flatten().filter(suits_compilers).find(is_ours)?;
        if !root.join(".gitignore").exists() {
            _ = fs::write(root.join(".gitignore"), "*\n");
        }
        fs::canonicalize(root).ok()
    }

    /// The place for the entry of one `kind` that `key` names. Each version has its own entries.
    pub fn place(&self, kind: &str, key: &impl Serialize) -> Result<PathBuf> {
        let root = self.root.get_or_init(|| self.choose_root()).as_ref();
        let root = root.context("no cache folder can be written; set XDG_CACHE_HOME to one")?;
        Ok(root.join(kind).join(Digest::of(&(env!("CARGO_PKG_VERSION"), key)).hex()))
    }

    /// A folder that `fill` makes from what `key` names. It is made again if anything in it has
    /// changed since.
    pub fn folder(
        &self,
        kind: &str,
        key: &impl Serialize,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let place = self.place(kind, key)?;
        make_folder(&place)?;
        let lock = File::open(&place)?;
        lock.lock()?;
        touch(&place);
        let (folder, seal) = (place.join("files"), place.join("seal"));
        let survey = || -> Digest {
            let mut found: Vec<_> = files::walk(&folder, usize::MAX).flatten().collect();
            found.sort();
            let identities = found.iter().map(|file| (file.as_os_str(), Identity::of(file)));
            Digest::of(&identities.collect::<Vec<_>>())
        };
        if load(&seal) != Some(survey()) {
            _ = fs::remove_dir_all(&folder);
            make_folder(&folder)?;
            if let Err(fault) = fill(&folder) {
                _ = fs::remove_dir_all(&folder);
                return Err(fault);
            }
            store(&seal, &survey());
            trim_around(&place, FOLDERS_KEPT);
        }
        Ok(folder)
    }
}

/// Makes a folder of the cache, in place of any stray file in its way.
pub fn make_folder(folder: &Path) -> Result<()> {
    if fs::create_dir_all(folder).is_err() {
        // An entry lies at most this deep, so nothing outside the cache is touched.
        folder.ancestors().take(2).for_each(|stray| _ = fs::remove_file(stray));
        fs::create_dir_all(folder).with_context(|| files::cannot_write(folder))?;
    }
    Ok(())
}

/// What [`store`] wrote, unless it is missing or damaged.
pub fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (checksum, body) = bytes.split_first_chunk::<32>()?;
    (blake3::hash(body) == *checksum).then(|| postcard::from_bytes(body).ok())?
}

/// Remembers `value` if it can. A failure only costs time later.
pub fn store(path: &Path, value: &impl Serialize) {
    let Ok(body) = postcard::to_stdvec(value) else { return };
    let bytes = [blake3::hash(&body).as_bytes(), body.as_slice()].concat();
    if let Ok(draft) = files::draft(path, bytes.as_slice()) {
        // Renaming over a file makes ext4 flush it at once, which a cache does not need.
        _ = fs::remove_file(path);
        _ = draft.persist(path);
    }
}

/// Marks an entry as in use.
pub fn touch(place: &Path) {
    _ = File::open(place).and_then(|place| place.set_modified(SystemTime::now()));
}

/// Deletes all but the `keep` most recently used folders beside `place`. Those used in the last
/// hours stay, since another run may be using them.
pub fn trim_around(place: &Path, keep: usize) {
    let age = |path: &Path| path.metadata().ok()?.modified().ok()?.elapsed().ok();
    let mut entries: Vec<_> = files::list(files::folder_of(place))
        .into_iter()
        .map(|entry| (age(&entry), entry))
        .collect();
    entries.sort();
    for (_, entry) in
        entries.iter().skip(keep).filter(|(age, _)| *age > Some(Duration::from_secs(6 * 3600)))
    {
        _ = fs::remove_dir_all(entry);
    }
}
