//! One run from start to end: find, select, build, judge, compare, conclude and report.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::args::Args;
use crate::bundle::Exporter;
use crate::cli::build_options::BuildArgs;
use crate::cli::cases;
use crate::config::Config;
use crate::discover::{self, Found, Selection, TargetSpec};
use crate::model::Submission;
use crate::regress::{self, EarlierRun, Revision};
use crate::report::screen::Screen;
use crate::report::{self, Console, RunView, ViewOptions, commands};
use crate::results::{Conclusion, Report, Shard, Status};
use crate::run::{
    self, BuiltSubmission, OutputKeeper, RunOptions, Session, SessionSettings, Verbosity,
};
use crate::scores::{self, OutputFolder, ScoreKeeper};
use crate::watch::{self, Watcher};

pub struct Run<'a> {
    pub args: &'a Args,
    /// These are the ones of `args`, unless the user has changed them on the screen.
    pub build: &'a BuildArgs,
    pub console: &'a Console,
    pub watching: Option<Watching<'a>>,
}

/// What a run under `--watch` has besides.
#[derive(Clone, Copy)]
pub struct Watching<'a> {
    /// This is told of each file that the run turns out to depend on.
    pub watcher: &'a Watcher,
    /// Whether a change has set the run off, so that it can skip what that change has not affected.
    pub is_repeat: bool,
    pub screen: Option<&'a Screen>,
}

impl Run<'_> {
    pub fn execute(&self) -> Result<Status> {
        let baseline = self.args.baseline.as_slice();
        self.args.reports.guard(baseline, || self.run_and_report())
    }

    fn run_and_report(&self) -> Result<Status> {
        let started = Instant::now();
        let config = Config::load()?;
        let mut found = self.find_targets(&config)?;
        self.args.reports.check_against(&found.targets)?;
        self.provide_cases(&config, &mut found)?;
        let targets = &found.targets;
        let Selection { mut submissions, errors, warnings } =
            discover::select(&found, &self.args.case)?;
        self.console.warn_of_all(&warnings);
        if self.args.failed && !self.is_repeat() {
            run::keep_failed_cases(&mut submissions, &config.cache)?;
        }
        let nothing_to_rerun = self.args.failed && submissions.is_empty();
        // Whatever is wrong with a baseline or a revision is better found before a long run.
        let earlier = self.earlier_run(&config, &submissions)?;
        let shard = self.keep_own_shard(&mut submissions, &config, earlier.as_ref());

        if let Some(screen) = self.screen() {
            screen.list_cases(targets, &submissions);
        }
        let options = ViewOptions {
            verbose: self.args.reports.verbose,
            has_chosen_cases: !self.args.case.is_empty(),
            rerun_command: Some(&|result| self.args.rerun_command(self.build, targets, result)),
        };
        let names = submissions.iter().map(|submission| &submission.solution.name);
        let view = RunView::new(self.console, names, options);
        let mut report = self.judge(&config, &submissions, earlier, shard, &view)?;
        report.errors.splice(0..0, errors);
        report.warnings =
            commands::target::warnings_for_report(targets, &[warnings, report.warnings].concat());
        report.warnings.extend(self.console.warn_of_missing_cpu_time());
        report.nothing_to_rerun = nothing_to_rerun;
        // Looking up the processor takes time, and only a file has a use for it.
        if !self.args.reports.files().is_empty() {
            report.machine = Some(run::this_machine());
        }

        self.args.reports.write(&mut report);
        let conclusion = Conclusion::of(&report);
        view.conclude(&report, &conclusion, Some(started.elapsed()));
        if let Some(screen) = self.screen() {
            screen.conclude(&report, &conclusion);
        }
        Ok(conclusion.status())
    }

    fn find_targets(&self, config: &Config) -> Result<Found> {
        let args = self.args;
        let named: Vec<&PathBuf> = args.targets.iter().chain(&args.rules.tests).collect();
        self.watch(|| watch::paths_of_command(config, &named));
        let finder = config.finder(args.rules.request())?;
        if let Some(watcher) = self.watcher()
            && args.target_specs() == [TargetSpec::Nothing]
        {
            watcher.watch([config.current_folder.clone()]);
            watcher.watch_closely(finder.sources_to_choose_from());
        }
        let mut found = finder.find_each(&args.target_specs(), args.solution.as_deref())?;
        commands::target::announce(self.console, &found.targets);
        for target in &found.targets {
            if let Some(watcher) = self.watcher() {
                watcher.watch_closely(watch::sources_of(target));
                watcher.watch(watch::paths_of_target(target));
            }
        }
        if args.bundled {
            self.use_bundles(config, &mut found)?;
        }
        Ok(found)
    }

    fn provide_cases(&self, config: &Config, found: &mut Found) -> Result<()> {
        if !cases::have_recipes(&found.targets) {
            return Ok(());
        }
        let cancel = &|| self.watcher().is_some_and(Watcher::has_changed);
        let mut session = Session::new(config, self.session_settings(), |event| {
            self.console.follow(&event);
            if let Some(screen) = self.screen() {
                screen.follow(&event);
            }
        })?;
        session.cancel = cancel;
        let provided = cases::provide(&session, &mut found.targets, &self.args.case, self.console);
        self.watch(|| session.source_files());
        provided
    }

    /// With `--shard`, leaves only this machine's part of `submissions`, and returns the mark for its report.
    fn keep_own_shard(
        &self,
        submissions: &mut Vec<Submission>,
        config: &Config,
        earlier: Option<&EarlierRun>,
    ) -> Option<Shard> {
        let (options, settings) = (self.options(), self.session_settings());
        let number = self.args.shard?;
        Some(number.keep_own_part(
            submissions,
            &options,
            &config.languages,
            &settings,
            earlier.map(EarlierRun::fingerprint),
        ))
    }

    fn use_bundles(&self, config: &Config, found: &mut Found) -> Result<()> {
        let settings = self.session_settings();
        let session = Session::new(config, settings, |event| self.console.follow(&event))?;
        let judges = config.online_judges()?;
        let judge_choice = self.args.judge.choice(&judges)?;
        let exporter = Exporter { session: &session, minify: false, judge_choice };
        for export in exporter.replace_solutions(found)? {
            commands::bundle::exported(self.console, &export);
            self.watch(|| export.inputs);
        }
        Ok(())
    }

    fn options(&self) -> RunOptions {
        let args = self.args;
        // A case that still passes may have become slower, so a comparison has to run every case.
        let is_comparing = args.against.is_some() || args.baseline.is_some();
        RunOptions {
            limits: args.rules.limits.overrides(),
            fail_fast: args.fail_fast,
            only_changed: (args.changed || self.is_repeat()) && !is_comparing,
            failures_first: self.watcher().is_some(),
            exhaustive: false,
            keeps_going: true,
        }
    }

    /// Builds and judges the submissions, and compares them with an earlier run if that is asked for.
    fn judge(
        &self,
        config: &Config,
        submissions: &[Submission],
        earlier: Option<EarlierRun>,
        shard: Option<Shard>,
        view: &RunView,
    ) -> Result<Report> {
        let cancel = &|| self.watcher().is_some_and(Watcher::has_changed);
        let mut session = Session::new(config, self.session_settings(), |event| {
            view.follow(&event);
            if let Some(screen) = self.screen() {
                screen.follow(&event);
            }
        })?;
        session.cancel = cancel;

        let built = run::prepare(&session, submissions, &self.options());
        self.watch(|| session.source_files());
        let built = built?;
        let mut report = self.execute_and_rank(config, &session, submissions, &built)?;
        view.end_solutions();
        if self.args.baseline.is_some() || self.args.reports.include_json() {
            regress::add_case_digests(&mut report, submissions);
        }
        if let Some(earlier) = earlier {
            report.comparison =
                Some(earlier.compare(&session, &built, &report, self.args.budget)?);
        }
        ensure!(!session.is_cancelled(), "the run was cancelled");
        if let Some(shard) = shard {
            run::mark_as_shard(&mut report, shard, &session, &built)?;
        }
        Ok(report)
    }

    /// Judges the `built` submissions, and keeps what the user wants kept of their outputs and scores.
    fn execute_and_rank(
        &self,
        config: &Config,
        session: &Session,
        submissions: &[Submission],
        built: &[BuiltSubmission],
    ) -> Result<Report> {
        let args = self.args;
        let output_folder = match &args.keep_output {
            Some(folder) => Some(OutputFolder::new(folder, submissions)?),
            None => None,
        };
        let score_keeper = ScoreKeeper::new(config, built, args.recording(self.build));
        let mut keepers: Vec<&dyn OutputKeeper> = vec![&score_keeper];
        if let Some(output_folder) = &output_folder {
            keepers.push(output_folder);
        }
        let mut report = run::execute_and_keep(session, built, &self.options(), &keepers)?;
        ensure!(!session.is_cancelled(), "the run was cancelled");
        report.errors.extend(output_folder.and_then(OutputFolder::into_error));
        report.warnings =
            score_keeper.finish(session, &mut report, !args.reports.files().is_empty());
        self.console.clear_progress();
        self.console.warn_of_all(&report.warnings);
        Ok(report)
    }

    fn earlier_run(
        &self,
        config: &Config,
        submissions: &[Submission],
    ) -> Result<Option<EarlierRun>> {
        if let Some(name) = self.args.recorded_baseline()
            && !submissions.is_empty()
        {
            let baseline = scores::baseline_from_history(name, submissions, config)?;
            return Ok(Some(EarlierRun::Baseline(Box::new(baseline))));
        }
        if let Some(path) = &self.args.baseline {
            return Ok(Some(EarlierRun::Baseline(Box::new(report::read_json(path)?))));
        }
        if let Some(name) = &self.args.against
            && let Some(first) = submissions.first()
        {
            let revision = Revision::unpack(name, &first.solution.source, config)?;
            return Ok(Some(EarlierRun::Revision(Box::new(revision))));
        }
        Ok(None)
    }

    fn session_settings(&self) -> SessionSettings {
        let verbosity = match (self.screen(), self.args.reports.verbose) {
            (Some(_), _) => Verbosity::Browsing,
            (None, true) => Verbosity::Verbose,
            (None, false) => Verbosity::Brief,
        };
        SessionSettings { build: self.build.options(), verbosity, ..self.args.session.settings() }
    }

    fn watcher(&self) -> Option<&Watcher> {
        Some(self.watching?.watcher)
    }

    fn screen(&self) -> Option<&Screen> {
        self.watching?.screen
    }

    fn is_repeat(&self) -> bool {
        self.watching.is_some_and(|watching| watching.is_repeat)
    }

    /// Adds paths to those that are watched. Without `--watch`, they are not even listed.
    fn watch<P: IntoIterator<Item = PathBuf>>(&self, list_paths: impl FnOnce() -> P) {
        if let Some(watcher) = self.watcher() {
            watcher.watch(list_paths());
        }
    }
}
