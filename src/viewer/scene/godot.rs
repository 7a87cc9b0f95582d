//! When and how this process may start Godot. None of it is a setting, so that no saved file can ask for it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use crate::import::Godot;
use crate::viewer::settings::arguments::number;

static ALLOWED: OnceLock<(GodotFlags, Vec<PathBuf>)> = OnceLock::new();

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Godot scenes")]
pub struct GodotFlags {
    /// The Godot 4 program [default: $GODOT, else godot or godot4 on the path]
    #[arg(long, value_name = "PATH")]
    godot: Option<PathBuf>,
    /// Let the scene's scripts run this long first, for a level that builds itself
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    run_scripts: Option<f64>,
    /// Stop Godot when one run of it takes longer than this [default: 300]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    godot_time_limit: Option<f64>,
}

fn seconds(text: &str) -> Result<f64, String> {
    Some(number(text)?)
        .filter(|seconds| (0.0..=86_400.0).contains(seconds))
        .ok_or_else(|| "use from 0 to 86400 seconds".to_owned())
}

impl GodotFlags {
    /// Makes these the flags of the process. `named` are the files on its command line.
    pub fn allow(self, named: &[PathBuf]) {
        ALLOWED.set((self, named.to_vec())).ok();
    }
}

/// How to open a scene. One that only a saved scene names opens from the cache or not at all.
pub(super) fn for_scene(path: &Path, is_from_saved_scene: bool) -> Godot {
    let (flags, named) = ALLOWED.get_or_init(Default::default);
    let is_named = named.iter().any(|named| same_file::is_same_file(named, path).unwrap_or(false));
    let usual = Godot::default();
    Godot {
        program: flags.godot.clone(),
        run_scripts: flags.run_scripts.filter(|_| is_named),
        time_limit: flags.godot_time_limit.map_or(usual.time_limit, Duration::from_secs_f64),
        cache: dirs::cache_dir().map(|folder| folder.join("colliscope/godot")),
        may_start: is_named || !is_from_saved_scene,
    }
}
