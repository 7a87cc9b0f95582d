//! `colliscope export`.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::output::Format;
use super::writing::Force;
use super::{Ending, Given};
use crate::text;
use crate::viewer::saved::Kind;
use crate::viewer::scene::Use;

/// Save a level's bodies as one glTF file, which opens with no engine
#[derive(clap::Args)]
#[command(after_help = "Examples:
  colliscope export level.tscn -o level.glb
  colliscope export level.obj --solid coll_ --ground 0 -o level.glb")]
pub struct Options {
    /// The file to write, as GLB
    #[arg(short, long, value_name = "FILE.glb")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Exported {
    written: [String; 1],
    bodies: usize,
}

pub(super) fn run(given: Given<Options>) -> anyhow::Result<Ending> {
    let Options { output, force, format } = &given.options;
    let (scene, guard) = given.open_to_write(Use::Measure, *force, &[(Some(output), Kind::Mesh)])?;
    guard.write(output, Kind::Mesh, &scene.collision().exported()?)?;
    let bodies = scene.collision().level()?.bodies().iter().filter(|body| body.collides).count();
    format.print(&scene, &Exported { written: [output.to_string_lossy().into_owned()], bodies })?;
    Ok(Ending::Done)
}

impl fmt::Display for Exported {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let noun = if self.bodies == 1 { "body" } else { "bodies" };
        write!(out, "wrote {} {noun} to {}", text::thousands(self.bodies), text::printable(&self.written[0]))
    }
}
