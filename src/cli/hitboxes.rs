//! `colliscope hitboxes`.

use std::path::PathBuf;

use anyhow::ensure;

use super::output::Format;
use super::writing::Force;
use super::{Ending, Given};
use crate::text;
use crate::viewer::saved::Kind;
use crate::viewer::scene::Use;

/// A box for each joint of a character, and how well they fit
#[derive(clap::Args)]
#[command(after_help = "Examples:
  colliscope hitboxes hero.glb --clip Walk --time 0.3
  colliscope hitboxes hero.glb --export hitboxes.json
  colliscope hitboxes hero.glb --hitboxes ours.json      score the boxes that you have")]
pub struct Options {
    /// Write the boxes in joint space, for an engine
    #[arg(long, value_name = "FILE.json")]
    export: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(given: Given<Options>) -> anyhow::Result<Ending> {
    let export = given.options.export.as_deref();
    let (scene, guard) = given.open_to_write(Use::Measure, given.options.force, &[(export, Kind::Hitboxes)])?;
    let names: Vec<_> = scene.settings.files.iter().map(|path| path.to_string_lossy()).collect();
    let names = text::some_of(names.iter().map(AsRef::as_ref), 3);
    ensure!(
        scene.character().is_some(),
        "there is no character in {names}: open a glTF file with a skin or an animation"
    );
    let hitboxes = scene.actor().hitboxes()?;
    let report = hitboxes.report(&*scene.actor().pose()?, &given.progress)?;
    if let Some(path) = export {
        guard.check(path, Kind::Hitboxes)?;
        hitboxes.export(path)?;
    }
    given.options.format.print(&scene, &report)?;
    Ok(Ending::Done)
}
