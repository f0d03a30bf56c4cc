//! Reading files as people save them, and writing them so that a crash loses nothing.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;
use walkdir::WalkDir;

use crate::text;
use crate::units::{MIB, show_size};

const MAX_CONFIGURATION_BYTES: u64 = 64 * MIB;

pub fn open(path: &Path) -> Result<File> {
    File::open(path).with_context(|| format!("cannot read {}", text::path(path)))
}

pub fn create(path: &Path) -> Result<File> {
    File::create(path).with_context(|| cannot_write(path))
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", text::path(path))
}

/// The absolute path of something that exists, with links resolved.
pub fn resolve(path: &Path) -> Result<PathBuf> {
    fs::canonicalize(path).with_context(|| format!("cannot find {}", text::path(path)))
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

pub fn file_name(path: &Path) -> String {
    text::name(path.file_name().unwrap_or_default())
}

pub fn stem(path: &Path) -> String {
    text::name(path.file_stem().unwrap_or_default())
}

/// The extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    text::name(path.extension().unwrap_or_default()).to_lowercase()
}

/// The bytes of `source` without a byte-order mark, and in UTF-8 if the mark said UTF-16.
pub fn unmarked(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// A text file of at most `limit` bytes.
pub fn read_text_within(path: &Path, limit: u64) -> Result<String> {
    let name = || text::path(path);
    let file = open(path)?;
    let size = file.metadata()?.len();
    ensure!(size <= limit, "{} is larger than the limit of {}", name(), show_size(limit));
    let mut bytes = Vec::new();
    let read = unmarked(file).take(limit).read_to_end(&mut bytes);
    read.with_context(|| format!("cannot read {}", name()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A source or configuration file.
pub fn read_text(path: &Path) -> Result<String> {
    read_text_within(path, MAX_CONFIGURATION_BYTES)
}

pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    toml::from_str(&read_text(path)?).map_err(|fault| anyhow!("{}: {fault}", text::path(path)))
}

/// Reads `yaml`, the text of the file at `path`. An empty document gives the defaults.
pub fn parse_yaml<T: DeserializeOwned + Default>(path: &Path, yaml: &str) -> Result<T> {
    let parsed: Result<Option<T>, _> = serde_saphyr::from_str(yaml);
    Ok(parsed.map_err(|fault| anyhow!("{}: {fault}", text::path(path)))?.unwrap_or_default())
}

/// What editors, archivers and version control leave lying about.
pub fn is_litter(name: &str) -> bool {
    name.starts_with(['.', '#'])
        || name.ends_with('~')
        || ["__MACOSX", "__pycache__"].contains(&name)
}

/// What a folder holds, without litter, in natural order. A missing folder holds nothing.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut named: Vec<_> = entries.map(|entry| (text::name(entry.file_name()), entry)).collect();
    named.retain(|(name, _)| !is_litter(name));
    named.sort_by(|a, b| natord::compare(&a.0, &b.0));
    named.into_iter().map(|(_, entry)| entry.path()).collect()
}

/// The entry of `folder` with this name, in any letter case.
pub fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let mut entries = fs::read_dir(folder).ok()?.flatten();
    Some(entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name))?.path())
}

/// The files below `folder`, down to `depth` levels and through links, without litter.
pub fn walk(folder: &Path, depth: usize) -> impl Iterator<Item = Result<PathBuf>> + use<> {
    let entries = WalkDir::new(folder).follow_links(true).max_depth(depth).into_iter();
    entries
        .filter_entry(|entry| {
            entry.depth() == 0 || !is_litter(&entry.file_name().to_string_lossy())
        })
        .filter_map(|entry| match entry {
            Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
            Err(fault) if fault.loop_ancestor().is_some() => None,
            Err(fault) => {
                let place = format!(
                    "cannot read {}",
                    text::path(fault.path().unwrap_or(Path::new("a folder")))
                );
                Some(Err(fault
                    .into_io_error()
                    .map_or(anyhow!("{place}"), |cause| anyhow!("{place}: {cause}"))))
            }
        })
}

/// Copies the files below `from` to the same places below `to`.
pub fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    for file in walk(from, usize::MAX) {
        let file = file?;
        let copy = to.join(file.strip_prefix(from)?);
        fs::create_dir_all(folder_of(&copy))?;
        fs::copy(&file, &copy).with_context(|| cannot_write(&copy))?;
    }
    Ok(())
}

/// A hidden file beside `path` that holds all of `content`, ready to be renamed.
pub fn draft(path: &Path, mut content: impl Read) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder_of(path))?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(".judge-draft-").permissions(Permissions::from_mode(0o666));
    let mut draft = builder.tempfile_in(folder_of(path))?;
    io::copy(&mut content, draft.as_file_mut())?;
    Ok(draft)
}

/// Writes a file whole or not at all, in place of any that is there. A link is written through,
/// and so is a device or pipe such as `/dev/stdout`.
pub fn replace(path: &Path, mut content: impl Read) -> Result<()> {
    let write = || -> io::Result<()> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return io::copy(&mut content, &mut File::options().write(true).open(path)?).map(drop);
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let draft = draft(&target, content)?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file().sync_data()?;
        draft.persist(target)?;
        Ok(())
    };
    write().with_context(|| cannot_write(path))
}

/// Writes a file whole or not at all, unless one is there. Says whether it did.
pub fn write_new(path: &Path, content: impl Read) -> Result<bool> {
    let write = || -> io::Result<bool> {
        let draft = draft(path, content)?;
        draft.as_file().sync_data()?;
        match draft.persist_noclobber(path) {
            Ok(_) => Ok(true),
            Err(fault) if fault.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
            Err(fault) => Err(fault.error),
        }
    };
    write().with_context(|| cannot_write(path))
}

/// A plain file that a program has left behind. A link is not followed and a pipe is not waited
/// for, since a confined program could use them to reach what we can.
pub fn open_left(path: &Path) -> Option<File> {
    let file = File::options()
        .read(true)
        .custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK)
        .open(path)
        .ok()?;
    file.metadata().ok()?.is_file().then_some(file)
}
