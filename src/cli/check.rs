//! `colliscope check`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::UVec2;

use super::output::Format;
use super::{Ending, Given};
use crate::Progress;
use crate::check::{Baseline, Report, Severity};
use crate::viewer::app::{App, picture};
use crate::viewer::render::{Headless, Renderer};
use crate::viewer::saved::{self, png};
use crate::viewer::scene::Use;
use crate::viewer::settings::Layer;
use crate::viewer::terminal;

const PICTURE_SIZE: UVec2 = UVec2::new(720, 450);
/// Keeps the page to some ten megabytes.
const MOST_PICTURES: usize = 300;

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
    /// Write one self-contained page, with a picture of each finding
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(given: Given<Options>) -> anyhow::Result<Ending> {
    let (options, scene) = (&given.options, given.open(Use::Measure)?);
    // An unreadable baseline should fail before the checks have taken their time.
    scene.settings.check.baseline.as_ref().map(Baseline::load).transpose()?;
    let findings = scene.checks().findings()?;
    if let Some(path) = &options.write_baseline {
        let settings = &scene.settings;
        saved::refuse_inputs(path, settings.files.iter().chain(&settings.check.visual).chain(&scene.saved_as))?;
        Baseline::new(&*scene.checks().all_findings()?).save(path)?;
    }
    let mut app = App::new(scene);
    let reported = options.report.as_ref().map(|path| write_report(path, &mut app, &findings, &given.progress));
    options.format.print(&app.scene, &*findings)?;
    reported.transpose()?;
    Ok(Ending::faulted_if(options.write_baseline.is_none() && findings.fails_on(options.fail_on)))
}

fn write_report(path: &Path, app: &mut App, findings: &Report, progress: &Progress) -> anyhow::Result<()> {
    saved::refuse_inputs(path, app.scene.settings.paths().chain(&app.scene.saved_as))?;
    let pictures = pictures(app, findings, progress).unwrap_or_else(|error| {
        terminal::warn([format!("the report has no pictures, because {error:#}")]);
        HashMap::new()
    });
    saved::write_output(
        path,
        findings.html(&app.scene.settings.file_names(), &pictures).as_bytes(),
        &app.scene.settings,
    )
}

fn pictures(app: &mut App, findings: &Report, progress: &Progress) -> anyhow::Result<HashMap<String, Vec<u8>>> {
    let headless = Headless::open()?;
    let mut renderer = Renderer::new(&headless.gl)?;
    let mut settings = app.scene.settings.clone();
    (settings.view.resolution, settings.view.scale, settings.view.panel) = (PICTURE_SIZE, 1.0, false);
    settings.camera = Default::default();
    settings.show_only(&[Layer::Mesh, Layer::Edges, Layer::BackFaces, Layer::Findings, Layer::Axes]);

    // Where there are too many, each rule's worst come first.
    let mut pictured: Vec<_> = findings.groups().flat_map(|group| group.iter().enumerate()).collect();
    pictured.sort_by_key(|&(rank, _)| rank);
    if pictured.drain(MOST_PICTURES.min(pictured.len())..).count() > 0 {
        terminal::warn([format!("the report has pictures of only {MOST_PICTURES} findings, the worst of each rule")]);
    }
    let mut pictures = HashMap::new();
    for (done, (_, finding)) in pictured.iter().enumerate() {
        app.scene.settings = settings.clone();
        app.scene.settings.check.finding = Some(finding.id.clone());
        let image = picture::take(&headless.gl, &mut renderer, app)?;
        pictures.insert(finding.id.clone(), png::encode(&image, None)?);
        progress.begin("Drawing the findings", pictured.len())?;
        progress.advance(done + 1)?;
    }
    Ok(pictures)
}
