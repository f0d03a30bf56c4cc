//! Warns of the parts of a valid package that DOMjudge does not read.
//!
//! This follows `ImportProblemService.php` in DOMjudge/domjudge.

use super::job::Job;
use super::layout::Layout;
use super::manifest::types_of;
use super::package::Package;
use super::version::Version;

pub fn warn_of_gaps(package: &mut Package, job: &Job, layout: &Layout) {
    let problem = job.problem();
    let mut mended_by_legacy = Vec::new();
    if job.version == Version::Current {
        let mut cases = layout.leaves().into_iter().flat_map(|(_, folder)| &folder.cases);
        if cases.any(|case| !case.output_args.is_empty()) {
            mended_by_legacy.push("the output validator's arguments");
        }
        if layout.total().is_some() {
            mended_by_legacy.push("the points of groups");
        }
    }
    if job.version != Version::Legacy && types_of(problem).len() > 1 {
        mended_by_legacy.push("a list of types");
    }
    if !mended_by_legacy.is_empty() {
        package.warnings.push(format!(
            "DOMjudge does not read {} in this format; for DOMjudge, add --format legacy",
            mended_by_legacy.join(" or ")
        ));
    }
    if job.version == Version::Legacy
        && layout.has_partial_scores
        && problem.judging.is_interactive()
    {
        let warning = "DOMjudge does not take `custom interactive score` for interactive; for \
                       DOMjudge, remove the word `score` from problem.yaml";
        package.warnings.push(warning.to_owned());
    }
    if package.files.keys().any(|path| path.starts_with("include/")) {
        let warning =
            "DOMjudge does not read include/, so it builds submissions without the graders";
        package.warnings.push(warning.to_owned());
    }
}
