//! `judge grade`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::cases;
use super::options::{JobArgs, RuleArgs, target_spec};
use crate::config::Config;
use crate::discover::{Found, Request, Target};
use crate::grade::{GradeOptions, ProblemNames, Roster, RosterRules, Sheet, grade_class};
use crate::model::Problem;
use crate::report::{Console, commands, grades, write_to_stdout};
use crate::results::Status;
use crate::run::Session;
use crate::{files, formats, text};

/// The path that stands for standard output.
const STDOUT: &str = "-";
const TESTS_HELP: &str = "What to grade on: a folder of cases, a package, a folder of packages or a \
                          problem's name [default: the workspace's problems]";

/// Grade a class: every student's programs on every problem
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge grade class/ --csv grades.csv                  on the problems of this workspace
  judge grade moodle.zip --tests tests --feedback out  on one folder of cases

Exit status: 0 every program has a grade, 2 some could not be graded.")]
#[command(mut_arg("tests", |option| option.help(TESTS_HELP)))]
pub struct Args {
    /// A folder or zip that has a folder or zip for each student, or a download from Moodle or Canvas
    folder: PathBuf,
    /// Write the grades for a spreadsheet; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the grades as one web page, with the reason for each loss
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a page for each student, which shows no secret case
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Judge every program again, even if nothing has changed
    #[arg(long)]
    rejudge: bool,
    /// Run the students' programs with your own rights
    #[arg(long)]
    no_sandbox: bool,
    #[command(flatten)]
    jobs: JobArgs,
    #[command(flatten)]
    rules: RuleArgs,
}

/// A file with the whole table, which the user has asked for.
struct SheetFile<'a> {
    path: &'a Path,
    /// A file that is there already is replaced only if it has one of these.
    extensions: &'static [&'static str],
    render: fn(&Sheet) -> String,
}

impl Args {
    pub fn writes_to_stdout(&self) -> bool {
        self.sheet_files().iter().any(|file| file.path == STDOUT)
    }

    fn sheet_files(&self) -> Vec<SheetFile<'_>> {
        let mut files = Vec::new();
        if let Some(path) = &self.csv {
            files.push(SheetFile { path, extensions: &["csv"], render: grades::render_csv });
        }
        if let Some(path) = &self.html {
            let render = grades::render_page;
            files.push(SheetFile { path, extensions: &["html", "htm"], render });
        }
        files
    }
}

pub fn execute(args: &Args, console: &Console) -> Result<Status> {
    let config = Config::load()?;
    let language = args.rules.language.as_ref().map(|it| config.languages.named(it)).transpose()?;
    let mut found = find_problems(args, &config)?;
    check_paths(args, &found.targets)?;
    let roster = read_roster(args, &config, &found.targets)?;
    commands::target::announce(console, &found.targets);

    let settings = args.jobs.settings(!args.no_sandbox);
    let session = Session::new(&config, settings, |event| console.follow(&event))
        .context("cannot grade in a sandbox; if you trust the programs, add --no-sandbox")?;
    for target in &mut found.targets {
        cases::provide_all(&session, target, console)?;
    }
    let problems: Vec<&Problem> = found.targets.iter().map(|it| it.problem.as_ref()).collect();
    let limits = args.rules.limits.overrides();
    let options = GradeOptions { limits, language, rejudge: args.rejudge };
    let mut sheet = grade_class(&session, &problems, &roster, &options);
    sheet.errors.extend(found.errors);
    sheet.warnings.extend(found.warnings);

    let failures = write_files(args, &sheet);
    sheet.errors.extend(failures);
    grades::show(console, &sheet);
    Ok(sheet.status())
}

/// The problems that `--tests` names, or else those around the current folder.
fn find_problems(args: &Args, config: &Config) -> Result<Found> {
    let finder =
        config.finder(Request { rules: args.rules.request().rules, ..Request::default() })?;
    ensure!(
        args.rules.tests.is_some() || finder.is_inside_problems(),
        "there is no workspace here, and so no problem to grade on; name the cases with --tests, or \
         start a workspace with `judge init`"
    );
    finder.find(&target_spec(&args.rules.tests))
}

/// Fails if a sheet would replace another, or a file that is none.
fn check_paths(args: &Args, targets: &[Target]) -> Result<()> {
    if let (Some(csv), Some(html)) = (&args.csv, &args.html) {
        ensure!(
            files::entry_path(csv) != files::entry_path(html),
            "--csv and --html both name {}; give each its own file",
            text::path(csv)
        );
    }
    for SheetFile { path, extensions, .. } in args.sheet_files() {
        if path == STDOUT || !path.is_file() {
            continue;
        }
        let is_empty = path.metadata().is_ok_and(|it| it.len() == 0);
        let may_be_sheet = is_empty || extensions.contains(&files::extension(path).as_str());
        let real = files::resolve(path)?;
        let is_in_use = targets.iter().any(|target| target.has_file(path))
            || formats::is_part_of_a_case(&real)
            || (real.starts_with(files::resolve(&args.folder)?) && !grades::is_own_file(path));
        ensure!(
            may_be_sheet && !is_in_use,
            "{} is no sheet of grades, so it will not be overwritten; give the sheet another name",
            text::path(path)
        );
    }
    Ok(())
}

fn read_roster(args: &Args, config: &Config, targets: &[Target]) -> Result<Roster> {
    let mut teachers_paths = files::list(&files::resolve(&args.folder)?);
    teachers_paths.retain(|entry| grades::is_own_file(entry) || grades::is_feedback_folder(entry));
    teachers_paths.extend(
        args.feedback
            .iter()
            .flat_map(|folder| files::resolve(folder))
            .filter(|it| files::list(it).is_empty()),
    );
    for Target { problem, .. } in targets {
        let places = [&problem.location.home, problem.location.of_cases()];
        teachers_paths.extend(places.into_iter().flat_map(files::resolve));
    }
    let problems: Vec<&Problem> = targets.iter().map(|target| target.problem.as_ref()).collect();
    let rules = RosterRules {
        problem_names: &ProblemNames::new(&problems),
        teachers_paths: &teachers_paths,
        has_one_problem: targets.len() == 1,
        is_source: &|path| config.languages.of_path(path).is_some(),
        cache: &config.cache,
    };
    Roster::read(&args.folder, &rules)
}

/// Writes all that was asked for, and returns why any of it could not be written.
fn write_files(args: &Args, sheet: &Sheet) -> Vec<String> {
    let mut outcomes = Vec::new();
    for SheetFile { path, render, .. } in args.sheet_files() {
        let content = render(sheet);
        outcomes.push(if path == STDOUT {
            write_to_stdout(content.as_bytes())
        } else {
            files::replace(path, content.as_bytes())
        });
    }
    outcomes.extend(args.feedback.iter().map(|folder| grades::write_feedback(sheet, folder)));
    outcomes.into_iter().filter_map(Result::err).map(|error| format!("{error:#}")).collect()
}
