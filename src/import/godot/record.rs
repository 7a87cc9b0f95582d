//! Running a scene with its scripts, and recording it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::process::{Program, Started};
use super::{Godot, GodotError, Job, locate};
use crate::arrays::Mapped;
use crate::import::ImportError;
use crate::import::error::Cause;
use crate::{Progress, files};

const RUNNER: &str = include_str!("record.gd");
const RECORDER: &str = include_str!("addon/recorder.gd");
const ADDON: [(&str, &str); 3] = [
    ("recorder.gd", RECORDER),
    ("plugin.gd", include_str!("addon/plugin.gd")),
    ("plugin.cfg", include_str!("addon/plugin.cfg")),
];

/// How a scene is run for [`Godot::record`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RecordOptions {
    /// Ends the game after this many physics ticks.
    pub ticks: Option<u64>,
    /// Opens no window. With `ticks`, game time then passes as fast as it can be computed.
    pub headless: bool,
    /// A GDScript file that extends `Node`. It is added to the tree, where it can play the game.
    pub driver: Option<PathBuf>,
    /// Passes what the game prints on to standard error.
    pub shows_output: bool,
}

/// A game that is being recorded. Dropping it ends the game.
pub struct RunningGame {
    process: Started,
    scene: PathBuf,
    scratch: tempfile::TempDir,
}

impl Godot {
    /// Runs a scene and records it to a file. It returns once that file has been begun, and leaves an older one alone
    /// if the game cannot start. The game runs in a copy of its project, in which nothing is installed.
    pub fn record(
        &self,
        scene: impl AsRef<Path>,
        output: impl AsRef<Path>,
        options: &RecordOptions,
        progress: &Progress,
    ) -> Result<RunningGame, ImportError> {
        let scene = scene.as_ref();
        self.start_game(scene, output.as_ref(), options, progress)
            .map_err(|cause| ImportError::new(scene, cause.into()))
    }

    /// Writes the recorder into `addons/colliscope` of the project that a file lies in, and returns that folder. A
    /// file there that differs is replaced only with `replace`.
    pub fn install_addon(file: impl AsRef<Path>, replace: bool) -> Result<PathBuf, ImportError> {
        let install = || {
            let folder = locate(file.as_ref())?.0.join("addons/colliscope");
            let differs =
                |(name, text): &(&str, &str)| fs::read(folder.join(name)).is_ok_and(|old| old != text.as_bytes());
            if let Some((name, _)) = ADDON.into_iter().find(differs).filter(|_| !replace) {
                return Err(GodotError::AddonDiffers(name).into());
            }
            let write = |(name, text): (&str, &str)| files::write_whole(&folder.join(name), text.as_bytes());
            let written = fs::create_dir_all(&folder).and_then(|()| ADDON.into_iter().try_for_each(write));
            written.map_err(GodotError::trying("write the add-on"))?;
            Ok::<_, Cause>(folder)
        };
        install().map_err(|cause| ImportError::new(file.as_ref(), cause.into()))
    }

    fn start_game(
        &self,
        path: &Path,
        output: &Path,
        options: &RecordOptions,
        progress: &Progress,
    ) -> Result<RunningGame, Cause> {
        let (project, scene) = locate(path)?;
        let writing = GodotError::trying("write to the temporary folder");
        let scratch = tempfile::tempdir().map_err(&writing)?;
        let job = Job { godot: self, project: &project, scene, scratch: scratch.path(), progress };
        progress.begin("Starting Godot", 1)?;
        let program = Program::find(self.program.as_deref(), self.time_limit, progress)?;
        let copy = job.imported_copy(&program, &self.folder_for(&project, scratch.path())?)?;

        let [runner, recorder, driver, task, started, ending] =
            ["record.gd", "recorder.gd", "driver.gd", "job.json", "started", "ending"]
                .mapped(|name| scratch.path().join(name));
        if let Some(given) = &options.driver {
            fs::copy(given, &driver).map_err(GodotError::trying("read the driver"))?;
        }
        let text = serde_json::json!({
            "scene": job.scene,
            "ticks": options.ticks,
            "output": std::path::absolute(output)?.to_string_lossy(),
            "recorder": recorder.to_string_lossy(),
            "driver": options.driver.as_ref().map(|_| driver.to_string_lossy()),
            "started": started.to_string_lossy(),
            "ending": ending.to_string_lossy(),
        });
        let files = [(&runner, RUNNER), (&recorder, RECORDER), (&task, &text.to_string())];
        files.into_iter().try_for_each(|(path, text)| fs::write(path, text)).map_err(&writing)?;

        let pace = ["--fixed-fps", "60"].into_iter().filter(|_| options.headless && options.ticks.is_some());
        let more = pace.map(OsString::from).chain(["--script".into(), runner.into(), "--".into(), task.into()]);
        let arguments = job.arguments(&copy, []).filter(|it| options.headless || it != "--headless").chain(more);
        progress.begin("Starting the game", 1)?;
        let mut process = program.start(arguments, options.shows_output)?;
        process.wait_until(|| started.exists(), Some(self.time_limit), progress)?;
        match fs::read_to_string(ending).as_deref() {
            Ok("no main scene") => Err(GodotError::NoMainScene.into()),
            ending if ending.is_ok_and(|how| how == "failed") || !started.exists() => {
                Err(GodotError::Failed { said: process.output().errors() }.into())
            }
            _ => Ok(RunningGame { process, scene: path.to_owned(), scratch }),
        }
    }
}

impl RunningGame {
    /// Waits for the game to end. One that crashed is an error, and its recording is whole up to there.
    pub fn wait(mut self, progress: &Progress) -> Result<(), ImportError> {
        let mut wait = || {
            progress.begin("Recording", 1)?;
            self.process.wait_until(|| false, None, progress)?;
            if self.scratch.path().join("ending").exists() {
                return Ok(());
            }
            Err(Cause::from(GodotError::Crashed { said: self.process.output().errors() }))
        };
        wait().map_err(|cause| ImportError::new(&self.scene, cause.into()))
    }
}
