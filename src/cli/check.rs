//! `colliscope check`.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use serde::Serialize;

use super::output::Format;
use super::writing::Force;
use super::{Ending, Given};
use crate::check::{Baseline, Report, Severity};
use crate::text;
use crate::viewer::app::{App, report};
use crate::viewer::render::{Headless, Renderer};
use crate::viewer::saved::Kind;
use crate::viewer::scene::Use;
use crate::viewer::terminal;

/// Find what will break collision in the game
#[derive(clap::Args)]
#[command(after_help = "Examples:
  colliscope check level.obj
  colliscope check level.obj --spawn 0,0,0 --speed 30 --report report.html
  colliscope check collision.obj --visual render.obj
  colliscope check level.obj --write-baseline accepted.json
  colliscope check level.obj --baseline accepted.json      only new findings fail
  colliscope level.obj --finding crack-5f1c09              look at one")]
pub struct Options {
    /// Exit with status 1 when a finding is at least this severe
    #[arg(long, value_name = "SEVERITY", default_value = "warning")]
    fail_on: Severity,
    /// Accept today's findings, for later runs with --baseline
    #[arg(long, value_name = "FILE")]
    write_baseline: Option<PathBuf>,
    /// Write one self-contained page, with a map and a picture of each cause
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Write a named pin for each cause, to lay over the level in an editor
    #[arg(long, value_name = "FILE.glb")]
    markers: Option<PathBuf>,
    /// List every cause, and not only a screen of the worst
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Listing<'a> {
    #[serde(flatten)]
    report: &'a Report,
    #[serde(skip)]
    is_whole: bool,
}

impl fmt::Display for Listing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_whole { f.write_str(&self.report.listing(usize::MAX)) } else { self.report.fmt(f) }
    }
}

pub(super) fn run(given: Given<Options>) -> anyhow::Result<Ending> {
    let options = &given.options;
    let outputs = [
        (options.write_baseline.as_deref(), Kind::Baseline),
        (options.report.as_deref(), Kind::Report),
        (options.markers.as_deref(), Kind::Mesh),
    ];
    let (scene, guard) = given.open_to_write(Use::Measure, options.force, &outputs)?;
    // An unreadable baseline should fail before the checks have taken their time.
    let used = scene.settings.check.baseline.as_ref().map(Baseline::load).transpose()?;
    let findings = scene.checks().findings()?;
    let is_finished = findings.unfinished().is_empty();
    if let Some(path) = options.write_baseline.as_ref().filter(|_| is_finished) {
        guard.check(path, Kind::Baseline)?;
        renewed(path, used, &findings).save(path)?;
    }
    let marked = options.markers.as_ref().map(|path| guard.write(path, Kind::Mesh, &findings.markers()));
    let mut app = App::new(scene);
    let reported = options.report.as_ref().map(|path| {
        let pictures = Headless::open().map_err(anyhow::Error::from).and_then(|headless| {
            report::pictures(&headless.gl, &mut Renderer::new(&headless.gl)?, &mut app, &findings, &given.progress)
        });
        let pictures = pictures.unwrap_or_else(|error| {
            terminal::warn([format!("the report has no pictures, because {error:#}")]);
            Default::default()
        });
        guard.write(path, Kind::Report, findings.html(&app.scene.settings.file_names(), &pictures).as_bytes())
    });
    options.format.print_about_level(&app.scene, &Listing { report: &findings, is_whole: options.all })?;
    marked.into_iter().chain(reported).collect::<anyhow::Result<()>>()?;
    ensure!(
        is_finished,
        "{} did not finish, so findings may be missing{}",
        text::some_of(findings.unfinished().iter().map(|rule| rule.name()), usize::MAX),
        if options.write_baseline.is_some() { " and no baseline was written" } else { "" }
    );
    Ok(Ending::faulted_if(options.write_baseline.is_none() && findings.fails_on(options.fail_on)))
}

/// Today's findings, with what the baseline in use and the one to be replaced hold for the rules that did not run.
fn renewed(path: &Path, used: Option<Baseline>, findings: &Report) -> Baseline {
    let mut baseline = used.unwrap_or_default();
    // A pipe must not be read, and under --force the file need not be a baseline.
    if let Some(replaced) = path.is_file().then(|| Baseline::load(path).ok()).flatten() {
        baseline.absorb(replaced);
    }
    baseline.renew(findings);
    baseline
}
