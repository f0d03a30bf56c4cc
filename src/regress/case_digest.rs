//! Short digests of the cases' files, by which a baseline shows that it was made on other ones.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::path::Path;

use crate::digest::Digest;
use crate::model::{Case, Submission};
use crate::results::Report;
use crate::{files, os};

/// This much is read at each end of a file, so that large cases cost no more than small ones.
const END_BYTES: usize = 32 << 10;
const HEX_DIGITS: usize = 16;

/// Gives each result in `report`, which is of these `submissions`, the digest of its case.
pub fn add_case_digests(report: &mut Report, submissions: &[Submission]) {
    let by_name: HashMap<(&str, &str), &Submission> = submissions
        .iter()
        .map(|it| ((it.problem.id.as_str(), it.solution.name.as_str()), it))
        .collect();
    let mut known = HashMap::new();
    for result in report.results.iter_mut().chain(&mut report.unchecked) {
        if let Some(submission) = by_name.get(&(result.problem.as_str(), result.solution.as_str()))
        {
            let case = submission.case(result.position);
            let digest =
                known.entry((&case.input, &case.answer)).or_insert_with(|| digest_of(case));
            result.case_digest = digest.clone();
        }
    }
}

/// It depends on no path and no time. There is none if a file cannot be read.
fn digest_of(case: &Case) -> Option<String> {
    let input = digest_of_ends(&case.input).ok()?;
    let answer = case.answer.as_deref().map(digest_of_ends).transpose().ok()?;
    Some(Digest::of(&(input, answer)).hex()[..HEX_DIGITS].to_owned())
}

/// The size of a file, and the digest of its start and its end. Git may check it out with other line
/// ends on each system, so those are made alike first.
fn digest_of_ends(path: &Path) -> io::Result<(u64, Digest)> {
    let mut file = File::open(path)?;
    let mut ends = files::read_start(&file, END_BYTES)?;
    if files::has_crlf(&file, &ends)? {
        file.rewind()?;
        file = os::private_copy(files::without_crlf(file))?;
        ends = files::read_start(&file, END_BYTES)?;
    }
    let size = file.metadata()?.len();
    if size > END_BYTES as u64 {
        file.seek(SeekFrom::End(-(END_BYTES as i64)))?;
        ends.extend(files::read_start(&file, END_BYTES)?);
    }
    Ok((size, Digest::of_bytes(&ends)))
}
