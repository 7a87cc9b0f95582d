//! Godot 4 scenes.
//!
//! They are not parsed. Instancing, import settings, GridMaps, CSG and binary scenes are only right when Godot builds
//! them, so the user's Godot is run with `bodies.gd`, which writes what the physics server holds as a GLB file.

mod error;
mod mirror;
mod process;
mod record;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::error::Cause;
use super::source::OpenFile;
use super::{ImportError, Model, gltf, godot_project_of};
use crate::arrays::Mapped;
use crate::sorting;
use crate::{Progress, files, text};
pub(crate) use error::GodotError;
use mirror::Stamp;
use process::{Output, Program};
pub use record::{RecordOptions, RunningGame};

const SCRIPT: &str = include_str!("bodies.gd");
const SCRIPT_NAME: &str = "colliscope-bodies.gd";
/// `config_version` in the project.godot of Godot 4.
const PROJECT_FORMAT: u32 = 5;

/// How to have Godot build a scene. Starting Godot can run the project's code, so use it on projects that you trust.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Godot {
    /// The program. By default it is `$GODOT`, or else `godot` or `godot4` on the path.
    pub program: Option<PathBuf>,
    /// Lets the scene's scripts run for this many seconds of game time first, for a level that builds itself.
    pub run_scripts: Option<f64>,
    /// How long each run of Godot may take; five minutes by default.
    pub time_limit: Duration,
    /// A folder in which to keep results and imported copies of projects. With none, every load starts afresh.
    pub cache: Option<PathBuf>,
    /// When false, only a result in the cache opens.
    pub(crate) may_start: bool,
}

impl Default for Godot {
    fn default() -> Self {
        Self { program: None, run_scripts: None, time_limit: Duration::from_secs(300), cache: None, may_start: true }
    }
}

/// What the script says beside the level. Its paths start with `res://`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Report {
    uses: Vec<String>,
    missing: Vec<String>,
    /// Imported files that are older than their sources.
    stale: Vec<String>,
    warnings: Vec<String>,
    needs_import: bool,
    has_no_main_scene: bool,
    is_empty: bool,
    done: Option<bool>,
}

/// A level as Godot wrote it, and how to tell that it still holds.
#[derive(Serialize, Deserialize)]
struct Receipt {
    /// `None` for a file that is missing.
    uses: Vec<(PathBuf, Option<Stamp>)>,
    warnings: Vec<String>,
    level_hash: u64,
}

impl Godot {
    /// Whether a path is that of a scene, or of a project, which stands for its main scene.
    pub fn opens(path: impl AsRef<Path>) -> bool {
        let extension = path.as_ref().extension().unwrap_or_default();
        ["tscn", "scn", "escn", "godot"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    /// The bodies and the visible meshes of a scene. No file of its project is changed.
    pub fn load(&self, path: impl AsRef<Path>, progress: &Progress) -> Result<Model, ImportError> {
        let path = path.as_ref();
        self.read(path, progress).map(|model| model.named(path)).map_err(|cause| ImportError::new(path, cause.into()))
    }

    /// Where all that is kept of a project goes.
    fn folder_for(&self, project: &Path, scratch: &Path) -> std::io::Result<PathBuf> {
        let folder = std::path::absolute(self.cache.as_deref().unwrap_or(scratch))?;
        Ok(folder.join(format!("{:016x}", xxh3_64(project.as_os_str().as_encoded_bytes()))))
    }

    fn read(&self, path: &Path, progress: &Progress) -> Result<Model, Cause> {
        let (project, scene) = locate(path)?;
        let keeping = GodotError::trying("write to the cache folder");
        let scratch = tempfile::tempdir().map_err(&keeping)?;
        let folder = self.folder_for(&project, scratch.path())?;
        let kept = folder.join(format!("{:016x}", xxh3_64(format!("{scene:?}{SCRIPT}").as_bytes())));
        let (receipt, level) = match recall(&kept).filter(|_| self.run_scripts.is_none()) {
            Some(recalled) => recalled,
            None if !self.may_start => return Err(GodotError::NotAsked.into()),
            None => {
                let started = SystemTime::now();
                let job = Job { godot: self, project: &project, scene, scratch: scratch.path(), progress };
                let (receipt, level) = job.run(&folder)?;
                let was_saved_since =
                    receipt.uses.iter().any(|(_, stamp)| stamp.is_some_and(|it| it.modified > started));
                if self.run_scripts.is_none() && !was_saved_since {
                    // A cache that cannot be written costs only time.
                    keep(&kept, &receipt, &level).ok();
                }
                (receipt, level)
            }
        };
        let mut warnings = receipt.warnings;
        let model = gltf::read(&level, None, &mut warnings)?;
        let companions = receipt.uses.into_iter().map(|(path, _)| path).collect();
        Ok(Model { warnings, companions, buffers_hash: receipt.level_hash, ..model })
    }
}

/// The folder of a file's project, and the file's `res://` path unless it is the project itself.
fn locate(path: &Path) -> Result<(PathBuf, Option<String>), Cause> {
    OpenFile::new(path)?;
    let project = godot_project_of(path).ok_or(GodotError::NoProject)?;
    let settings = String::from_utf8_lossy(&fs::read(project.join("project.godot"))?).into_owned();
    let format = settings.lines().find_map(|line| line.strip_prefix("config_version=")?.trim().parse::<u32>().ok());
    if format.is_some_and(|format| format < PROJECT_FORMAT) {
        return Err(GodotError::OldProject.into());
    }
    let file = std::path::absolute(path)?;
    let file = file.parent().unwrap_or(&file).canonicalize()?.join(path.file_name().unwrap_or_default());
    let steps: Vec<_> =
        file.strip_prefix(&project).unwrap_or(&file).iter().map(|step| step.to_string_lossy()).collect();
    let scene = Some(format!("res://{}", steps.join("/"))).filter(|_| steps != ["project.godot"]);
    Ok((project, scene))
}

fn recall(kept: &Path) -> Option<(Receipt, Vec<u8>)> {
    let receipt: Receipt = serde_json::from_slice(&fs::read(kept.with_extension("json")).ok()?).ok()?;
    let is_unchanged = receipt.uses.iter().all(|(path, stamp)| Stamp::of(path) == *stamp);
    let level = is_unchanged.then(|| fs::read(kept.with_extension("glb")).ok())??;
    (xxh3_64(&level) == receipt.level_hash).then_some((receipt, level))
}

fn keep(kept: &Path, receipt: &Receipt, level: &[u8]) -> std::io::Result<()> {
    fs::create_dir_all(kept.parent().unwrap_or(kept))?;
    files::write_whole(&kept.with_extension("glb"), level)?;
    files::write_whole(&kept.with_extension("json"), &serde_json::to_vec(receipt)?)
}

/// One scene to be built.
struct Job<'a> {
    godot: &'a Godot,
    project: &'a Path,
    /// `None` for the main scene.
    scene: Option<String>,
    scratch: &'a Path,
    progress: &'a Progress,
}

impl Job<'_> {
    /// In the project itself where its import is up to date and no script runs, and else in a copy under `folder`.
    fn run(&self, folder: &Path) -> Result<(Receipt, Vec<u8>), Cause> {
        self.progress.begin("Starting Godot", 1)?;
        let program = Program::find(self.godot.program.as_deref(), self.godot.time_limit, self.progress)?;
        let is_imported = self.project.join(".godot/global_script_class_cache.cfg").is_file();
        let in_place = (is_imported && self.godot.run_scripts.is_none())
            .then(|| self.build(&program, self.project, true))
            .transpose()?;
        let (report, output) = match in_place {
            Some((report, output)) if !report.needs_import => (report, output),
            stale => {
                self.build_in_copy(&program, folder, &stale.map(|(report, _)| report.stale).unwrap_or_default())?
            }
        };
        if report.has_no_main_scene {
            return Err(GodotError::NoMainScene.into());
        } else if report.done != Some(true) || output.has_error_in(SCRIPT_NAME) {
            return Err(GodotError::Failed { said: output.errors() }.into());
        } else if report.is_empty {
            return Err(GodotError::Empty.into());
        }

        let level = fs::read(self.scratch.join("level.glb")).map_err(GodotError::trying("read what Godot wrote"))?;
        let used = report.uses.iter().map(String::as_str).chain(["res://project.godot", "res://override.cfg"]);
        let uses =
            used.filter_map(|path| within(self.project, path)).map(|path| (path.clone(), Stamp::of(&path))).collect();
        Ok((Receipt { uses, warnings: warnings(report, &output), level_hash: xxh3_64(&level) }, level))
    }

    /// Brings the copy of the project under `folder` up to date. Returns it, and a lock on it.
    fn update_copy(&self, folder: &Path) -> Result<(PathBuf, fs::File), Cause> {
        let copying = GodotError::trying("copy the project to the cache folder");
        let copy = folder.join("project");
        fs::create_dir_all(&copy).map_err(&copying)?;
        // Two commands on one project would import over each other.
        let lock = fs::File::create(folder.join("lock")).map_err(&copying)?;
        while matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            self.progress.begin("Waiting for another import", 1)?;
            std::thread::sleep(Duration::from_millis(50));
        }
        let updated = mirror::update(self.project, &copy, self.progress);
        self.progress.advance(0)?;
        updated.map_err(&copying)?;
        Ok((copy, lock))
    }

    /// A copy in which all is imported, since a running game may load anything.
    fn imported_copy(&self, program: &Program, folder: &Path) -> Result<PathBuf, Cause> {
        let (copy, _lock) = self.update_copy(folder)?;
        if !mirror::is_all_imported(&copy) {
            self.progress.begin("Importing in Godot", 1)?;
            program.run(self.arguments(&copy, ["--import".into()]), self.progress)?;
            mirror::mark_all_imported(&copy);
        }
        Ok(copy)
    }

    fn build_in_copy(&self, program: &Program, folder: &Path, stale: &[String]) -> Result<(Report, Output), Cause> {
        let (copy, _lock) = self.update_copy(folder)?;
        let was_imported = copy.join(".godot/global_script_class_cache.cfg").is_file();

        // Most saves are of scenes, which need no import.
        let mut stale = stale.to_vec();
        if was_imported && self.godot.run_scripts.is_none() {
            match self.build(program, &copy, true)? {
                (report, _) if report.needs_import => stale = report.stale,
                built => return Ok(built),
            }
        }
        // Godot would not notice that only the buffer of a glTF file has changed.
        for made in stale.iter().filter(|made| made.starts_with("res://.godot/")).filter_map(|made| within(&copy, made))
        {
            fs::remove_file(made).ok();
        }
        self.progress.begin("Importing in Godot", 1)?;
        program.run(self.arguments(&copy, ["--import".into()]), self.progress)?;
        self.build(program, &copy, false)
    }

    /// With `checks_import`, it stops at once if anything that the scene uses has yet to be imported.
    fn build(&self, program: &Program, project: &Path, checks_import: bool) -> Result<(Report, Output), Cause> {
        self.progress.begin("Building the scene in Godot", 1)?;
        let [script, job, level, report] =
            [SCRIPT_NAME, "job.json", "level.glb", "report.json"].mapped(|name| self.scratch.join(name));
        let task = serde_json::json!({
            "scene": self.scene,
            "seconds": self.godot.run_scripts,
            "checks_import": checks_import,
            "level": level.to_string_lossy(),
            "report": report.to_string_lossy(),
        });
        fs::remove_file(&report).ok();
        let written = fs::write(&script, SCRIPT).and_then(|()| fs::write(&job, task.to_string()));
        written.map_err(GodotError::trying("write to the temporary folder"))?;
        // A fixed rate lets game time pass as fast as it can be computed.
        let more = ["--fixed-fps".into(), "60".into(), "--script".into(), script.into(), "--".into(), job.into()];
        let output = program.run(self.arguments(project, more), self.progress)?;
        let report = fs::read(report).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Ok((report.unwrap_or_default(), output))
    }

    fn arguments<const N: usize>(&self, project: &Path, more: [OsString; N]) -> impl Iterator<Item = OsString> {
        // Godot on Windows cannot open a path in the form that `canonicalize` gives.
        let plain = project.to_str().and_then(|path| path.strip_prefix(r"\\?\")).map_or(project, Path::new);
        // A log of its own would push the game's real logs out of their folder.
        let log = self.scratch.join("godot.log");
        ["--headless".into(), "--path".into(), plain.into(), "--log-file".into(), log.into()].into_iter().chain(more)
    }
}

/// The file that a `res://` path names.
fn within(project: &Path, resource: &str) -> Option<PathBuf> {
    Some(project.join(resource.strip_prefix("res://").filter(|path| !path.split('/').any(|step| step == ".."))?))
}

fn warnings(report: Report, output: &Output) -> Vec<String> {
    const MOST: usize = 5;
    /// What cannot hold a shape.
    const HARMLESS: [&str; 14] =
        ["png", "jpg", "jpeg", "webp", "exr", "hdr", "svg", "ktx", "dds", "ogg", "wav", "mp3", "ttf", "otf"];
    let matters =
        |path: &&str| !HARMLESS.iter().any(|extension| path.to_lowercase().ends_with(&format!(".{extension}")));
    let unloaded =
        output.0.lines().filter_map(|line| line.split_once("Failed loading resource: ")?.1.split(". ").next());
    let unloaded = unloaded
        .map(|path| path.trim_end_matches('.'))
        .filter(|path| !path.contains("/.godot/") && !path.ends_with(".gd") && !path.ends_with(".cs"));
    let lost = sorting::distinct(report.missing.iter().map(String::as_str).chain(unloaded).filter(matters));
    let lost = (!lost.is_empty())
        .then(|| format!("Godot could not load {}, so any bodies in there are missing", text::some_of(lost, MOST)));
    let more = (report.warnings.len() > MOST).then(|| format!("and {} more like that", report.warnings.len() - MOST));
    lost.into_iter().chain(report.warnings.iter().take(MOST).cloned()).chain(more).collect()
}
