//! `colliscope [FILE...]`: the window, or the same picture in a file.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use clap::{Command, ValueEnum};

use super::reference::{Reference, take_the_look_of};
use super::writing::{Force, offering_force};
use super::{Ending, Given, output};
use crate::arrays::Mapped;
use crate::text;
use crate::viewer::app::{App, picture, window};
use crate::viewer::render::{Gl, Headless, Image, Renderer};
use crate::viewer::saved::scene_file::Opening;
use crate::viewer::saved::{Guard, Kind, compare, png};
use crate::viewer::scene::{Clock, Scene, Use, tours};
use crate::viewer::settings::arguments::{add_layer_flags, number};
use crate::viewer::terminal;

const EXAMPLES: &str = "Examples:
  colliscope                                     the built-in demo
  colliscope level.obj --boxes Wall --watch      open a level, and reload it on each export
  colliscope level.obj hero.glb --clip Walk      a character in a level
  colliscope level.obj --probe 1,2,3 --to 1,-2,3 --show explain -o shot.png
  colliscope shot.png                            back to the view in a screenshot
  colliscope run.jsonl --tick 120                a recording of a game, at one moment
  colliscope check level.obj                     list the faults

Exit status: 0 done; 1 findings, a picture that differs or a walker that did not arrive; 2 the job could not be done.";

#[derive(clap::Args)]
pub struct Options {
    /// Write a picture instead of opening a window; it needs no display
    #[arg(short, long, value_name = "FILE.png")]
    output: Option<PathBuf>,
    /// Exit with status 1 when the picture differs from this one, and write the difference beside the output
    #[arg(long, value_name = "FILE.png")]
    reference: Option<PathBuf>,
    /// The share of the pixels that may differ
    #[arg(long, value_name = "X", value_parser = share, requires = "reference", default_value_t = compare::DEFAULT_THRESHOLD)]
    reference_threshold: f64,
    /// Write this many numbered pictures, from the start to the end of the throw, walk, clip or recording
    #[arg(long, value_name = "N", requires = "output", conflicts_with = "reference", value_parser = clap::value_parser!(u32).range(1..=9999))]
    frames: Option<u32>,
    /// Write the scene and exit
    #[arg(long, value_name = "FILE.toml")]
    save_scene: Option<PathBuf>,
    /// Write the collision boxes as JSON and exit
    #[arg(long, value_name = "FILE.json", conflicts_with_all = ["watch", "benchmark_frames"])]
    export_boxes: Option<PathBuf>,
    /// Reload when a file changes, and follow a recording as it grows
    #[arg(long, conflicts_with_all = ["output", "reference", "save_scene"])]
    watch: bool,
    /// Open one of the demo's views
    #[arg(long, value_name = "VIEW", conflicts_with = "files")]
    demo: Option<tours::Tour>,
    /// Time the frames of an orbit and of a dragged probe, print that as JSON, and exit
    #[arg(long, conflicts_with_all = ["output", "reference", "save_scene", "watch"])]
    benchmark_frames: bool,
    #[command(flatten)]
    force: Force,
    /// Print the files that were written as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn describe(command: Command) -> Command {
    add_layer_flags(command).about("See, probe and check collision geometry").after_help(EXAMPLES)
}

fn share(text: &str) -> Result<f64, String> {
    Some(number(text)?).filter(|share| (0.0..=1.0).contains(share)).ok_or_else(|| "use a share from 0 to 1".to_owned())
}

impl ValueEnum for tours::Tour {
    fn value_variants<'a>() -> &'a [Self] {
        &tours::TOURS
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(clap::builder::PossibleValue::new(self.name).help(self.shows))
    }
}

pub(super) fn run(given: Given<Options>) -> anyhow::Result<Ending> {
    let options = &given.options;
    let mut opening =
        options.demo.as_ref().map_or_else(|| Opening::of(&given.files), |tour| Ok(tour.settings().into()))?;
    if given.matches.contains_id("finding") {
        // The finding places the camera, unless flags do.
        (opening.settings.camera.position, opening.settings.camera.focal_point) = (None, None);
        opening.settings.recording.tick = None;
    }
    let mut opening = given.override_settings(opening)?;
    if options.benchmark_frames {
        return output::write(crate::viewer::app::benchmark::run(opening)?.as_bytes()).map(|_| Ending::Done);
    }
    let wants_picture = options.output.is_some() || options.reference.is_some();
    if !wants_picture && options.save_scene.is_none() && options.export_boxes.is_none() {
        terminal::end_progress();
        let tour = tours::TOURS.iter().find(|tour| options.demo.as_ref().is_some_and(|asked| asked.name == tour.name));
        let start = window::Start { watches: options.watch, tour };
        return window::run(opening, start).map(|()| Ending::Done);
    }

    let guard = Guard::new(&opening.settings, options.force.force).reading(&options.reference);
    check_outputs(options, &guard)?;
    let reference = options.reference.as_deref().map(Reference::read).transpose()?;
    if let Some(old) = reference.as_ref().and_then(|reference| reference.of_version_1.as_ref()) {
        take_the_look_of(old, &mut opening, given.matches);
    }
    // A driver takes as long to start as a large level does to load. A window's context must be made on this thread.
    let (scene, headless) = std::thread::scope(|scope| {
        let loading = scope.spawn(|| Scene::open(opening, Use::Picture, &given.progress));
        let headless = wants_picture.then(|| Headless::open().and_then(|it| Ok((Renderer::new(&it.gl)?, it))));
        (loading.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause)), headless)
    });
    let mut app = App::new(scene?);
    if app.scene.saved_as.is_none() {
        app.scene.adopt_player();
    }
    options.demo.iter().for_each(|tour| app.set_up_for(tour));
    let mut writer = Writer { guard: guard.reading(&app.scene.files().sources), written: Vec::new() };
    let ending = match headless {
        Some(started) => {
            let (renderer, headless) = started?;
            draw(&headless.gl, renderer, options, &mut app, reference.as_ref(), &mut writer)?
        }
        None => Ending::Done,
    };
    if let Some(path) = &options.save_scene {
        let scene = &mut app.scene;
        scene.settle(scene.settings.view.resolution.as_dvec2() / scene.settings.view.scale);
        refuse_problems(&scene.workshop.take_status().problems)?;
        writer.write(path, Kind::Scene, scene.to_text(path)?.as_bytes())?;
    }
    if let Some(path) = &options.export_boxes {
        writer.write(path, Kind::Boxes, app.scene.collision().boxes()?.to_json().as_bytes())?;
    }
    terminal::warn(app.scene.warnings());
    if options.json {
        let written: Vec<_> = writer.written.iter().map(|path| path.to_string_lossy()).collect();
        let differs = reference.map(|_| ending == Ending::Faulted);
        output::print_json(&serde_json::json!({ "written": written, "differs": differs }))?;
    }
    Ok(ending)
}

/// Before any work, so that a slip costs no wait.
fn check_outputs(options: &Options, guard: &Guard) -> anyhow::Result<()> {
    let pictures: Vec<PathBuf> = match (&options.output, options.frames, &options.reference) {
        (None, ..) => Vec::new(),
        (Some(path), Some(frames), _) => (0..frames).map(|frame| numbered(path, frame)).collect(),
        (Some(path), None, Some(_)) => vec![path.clone(), beside(path, "diff")],
        (Some(path), None, None) => vec![path.clone()],
    };
    let mut outputs: Vec<_> = pictures.iter().map(|path| (Some(path.as_path()), Kind::Picture)).collect();
    outputs.push((options.save_scene.as_deref(), Kind::Scene));
    outputs.push((options.export_boxes.as_deref(), Kind::Boxes));
    guard.check_all(&outputs).map_err(offering_force)?;
    for (path, extension) in [(&options.output, "png"), (&options.save_scene, "toml")] {
        let Some(path) = path else { continue };
        ensure!(
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension)),
            "{} must end in .{extension}",
            path.display()
        );
    }
    Ok(())
}

/// A picture that lacks what was asked for must not pass for a good one.
fn refuse_problems(problems: &[String]) -> anyhow::Result<()> {
    ensure!(problems.is_empty(), "{}", problems.join("\n"));
    Ok(())
}

fn draw(
    gl: &Gl,
    mut renderer: Renderer,
    options: &Options,
    app: &mut App,
    reference: Option<&Reference>,
    writer: &mut Writer,
) -> anyhow::Result<Ending> {
    let mut take = |app: &mut App| {
        let image = picture::take(gl, &mut renderer, app)?;
        refuse_problems(&app.status.problems).map(|()| image)
    };
    let image = take(app)?;
    match (&options.output, options.frames) {
        (Some(path), Some(frames)) => {
            let Some(clock) = Clock::ALL.into_iter().find(|&clock| app.scene.timeline(clock).is_ok()) else {
                bail!(
                    "--frames needs something that moves: give a recording, --clip, --throw, or --walk-from and --walk-to"
                );
            };
            let duration = app.scene.timeline(clock)?.duration;
            for frame in 0..frames {
                app.scene.set_time(clock, duration * f64::from(frame) / f64::from((frames - 1).max(1)));
                writer.picture(&numbered(path, frame), &take(app)?, &app.scene)?;
            }
        }
        (Some(path), None) => writer.picture(path, &image, &app.scene)?,
        (None, _) => {}
    }
    reference.map_or(Ok(Ending::Done), |reference| judge(options, &image, reference, &app.scene, writer))
}

fn judge(
    options: &Options,
    image: &Image,
    reference: &Reference,
    scene: &Scene,
    writer: &mut Writer,
) -> anyhow::Result<Ending> {
    let Some(difference) = compare::compare(image, &reference.image) else {
        let [ours, theirs] = [image, &reference.image].mapped(|it| format!("{}x{}", it.size.x, it.size.y));
        terminal::say("", &format!("The picture differs: it is {ours} and the reference is {theirs}."));
        return Ok(Ending::Faulted);
    };
    let allowed = (options.reference_threshold * image.pixels.len() as f64) as usize;
    if difference.pixels <= allowed {
        return Ok(Ending::Done);
    }
    let mut message = format!(
        "The picture differs in {}, where {} may.",
        text::count(difference.pixels, "pixel"),
        text::thousands(allowed)
    );
    if let Some(path) = options.output.as_ref().map(|output| beside(output, "diff")) {
        writer.picture(&path, &difference.image, scene)?;
        message += &format!(" See {}", path.display());
    }
    terminal::say("", &message);
    reference.renewal_advice().iter().for_each(|advice| terminal::say("", advice));
    Ok(Ending::Faulted)
}

/// `shot.png` becomes `shot-suffix.png`.
fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{suffix}.png"));
    path.with_file_name(name)
}

fn numbered(path: &Path, frame: u32) -> PathBuf {
    beside(path, &format!("{:04}", frame + 1))
}

struct Writer {
    guard: Guard,
    written: Vec<PathBuf>,
}

impl Writer {
    fn write(&mut self, path: &Path, kind: Kind, bytes: &[u8]) -> anyhow::Result<()> {
        self.written.push(path.to_owned());
        self.guard.write(path, kind, bytes)
    }

    fn picture(&mut self, path: &Path, image: &Image, scene: &Scene) -> anyhow::Result<()> {
        self.write(path, Kind::Picture, &png::encode(image, Some(scene.to_text(path)?))?)
    }
}
