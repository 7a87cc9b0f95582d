//! `colliscope record`.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, anyhow, ensure};
use serde::Serialize;

use super::output::Format;
use super::writing::{Force, offering_force};
use super::{Ending, Given};
use crate::import::{Godot, RecordOptions};
use crate::recording::{Recording, Summary};
use crate::viewer::app::window;
use crate::viewer::saved::{Guard, Kind};
use crate::viewer::scene::godot_to_run;
use crate::viewer::settings::Settings;
use crate::viewer::terminal;

/// Run a Godot scene with its scripts, record it and show it live
#[derive(clap::Args)]
#[command(after_help = "Examples:
  colliscope record level.tscn                   play, and watch it in a second window
  colliscope record level.tscn -o run.jsonl --headless --ticks 600
  colliscope check run.jsonl                     what went wrong, and when
  colliscope record project.godot --install-addon")]
pub struct Options {
    /// The recording to write [default: the scene's name, with .jsonl, in the current folder]
    #[arg(short, long, value_name = "FILE.jsonl")]
    output: Option<PathBuf>,
    /// End the game after this many physics ticks
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    ticks: Option<u64>,
    /// Open neither the game's window nor ours. With --ticks, the game runs as fast as it can
    #[arg(long)]
    headless: bool,
    /// Add a node with this script to the game, to play it
    #[arg(long, value_name = "FILE.gd")]
    driver: Option<PathBuf>,
    /// Run nothing, and write the recorder into the project as an add-on
    #[arg(long, conflicts_with_all = ["output", "ticks", "headless", "driver"])]
    install_addon: bool,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Written {
    written: [String; 1],
    /// `None` for the add-on.
    #[serde(skip_serializing_if = "Option::is_none")]
    recording: Option<Summary>,
}

impl fmt::Display for Written {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let path = crate::text::printable(&self.written[0]);
        match self.recording {
            Some(summary) => write!(out, "wrote {path}: {summary}"),
            None => write!(out, "wrote {path}; enable it under Project > Project Settings > Plugins"),
        }
    }
}

pub(super) fn run(given: Given<Options>) -> anyhow::Result<Ending> {
    let (options, progress, scene) = (&given.options, &given.progress, &given.files[0]);
    ensure!(
        Godot::opens(scene),
        "{} is no Godot scene or project; other games write their own recordings, as the manual shows",
        scene.display()
    );
    let (path, recording) = if options.install_addon {
        let folder = Godot::install_addon(scene, options.force.force);
        let is_in_the_way = |error: &crate::import::ImportError| error.to_string().contains("is there already");
        (
            folder.map_err(
                |it| if is_in_the_way(&it) { anyhow!("{it}; add --force to replace it") } else { it.into() },
            )?,
            None,
        )
    } else {
        let output = options
            .output
            .clone()
            .unwrap_or_else(|| scene.with_extension("jsonl").file_name().unwrap_or_default().into());
        ensure!(
            output.is_file() || !output.exists() && output.as_os_str() != "-",
            "{} is not a plain file",
            output.display()
        );
        let guard =
            Guard::new(&Settings::default(), options.force.force).reading(given.files.iter().chain(&options.driver));
        guard.check(&output, Kind::Recording).map_err(offering_force)?;

        let (ticks, headless, driver) = (options.ticks, options.headless, options.driver.clone());
        let how = RecordOptions { ticks, headless, driver, shows_output: true };
        let game = godot_to_run(scene).record(scene, &output, &how, progress)?;
        terminal::end_progress();
        if headless {
            game.wait(&Default::default())?;
        } else {
            let shown = window::run(
                Settings::for_files(vec![output.clone()]).into(),
                window::Start { watches: true, tour: None },
            );
            drop(game);
            shown.context("cannot show the game; --headless records it without a window")?;
        }
        let recording = Recording::open(&output, progress)?;
        terminal::warn(recording.warnings());
        (output, Some(recording.summary()))
    };
    options.format.print_alone(&Written { written: [path.to_string_lossy().into_owned()], recording })?;
    Ok(Ending::Done)
}
