//! Short hashes of files and values, which tell whether something has changed.

use std::fs::File;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// The first 128 bits of a BLAKE3 hash. It is the same on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest([u8; 16]);

impl Digest {
    /// The digest of anything that can be serialised.
    pub fn of(value: &impl Serialize) -> Self {
        let bytes = postcard::to_stdvec(value).expect("digests are taken of plain data");
        Self::of_bytes(&bytes)
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::from_hash(blake3::hash(bytes))
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        Self::of_stream(File::open(path)?)
    }

    pub fn of_stream(mut stream: impl io::Read) -> io::Result<Self> {
        let mut hasher = blake3::Hasher::new();
        io::copy(&mut stream, &mut hasher)?;
        Ok(Self::from_hash(hasher.finalize()))
    }

    fn from_hash(hash: blake3::Hash) -> Self {
        Self(std::array::from_fn(|index| hash.as_bytes()[index]))
    }

    /// The digest as 32 hexadecimal digits.
    pub fn hex(self) -> String {
        format!("{:032x}", u128::from_be_bytes(self.0))
    }
}
