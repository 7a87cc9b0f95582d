//! `colliscope query`. Its flags are turned into a batch line, so that both are read and answered by the same code.

mod batch;
mod level_answer;
mod question;
mod reply;

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use clap::Arg;
use glam::DVec3;
use serde::Serialize;

use super::output::Format;
use super::{Ending, Given};
use crate::query::{Faces, IndexKind};
use crate::recording::is_pipe;
use crate::text;
use crate::viewer::scene::Use;
use crate::viewer::scene::query_command::given_fields;
use crate::viewer::settings::arguments::{number, vector};
use question::{OPS, Question};

/// One collision query, or many with --batch
#[derive(clap::Args)]
#[command(
    override_usage = "colliscope query FILE... [OPTIONS] OP [FIELDS]\n       colliscope query FILE... [OPTIONS] --batch FILE",
    after_help = r#"Ops:
  cell       --at                   the triangles of the grid cell, with the facing test
  boxes      --at [--to]            the boxes that hold a point, and the first on a move
  closest    --at                   the nearest point of the mesh
  contact    --at --radius          the triangles within the radius, and the deepest contact
  ray        --from --to            the first triangle on a segment
  sweep      --from --to --radius   the first thing that a moving probe hits
  slide      --from --to --radius   where it ends, sliding along what it meets
  hitbox     --at                   the joints whose boxes hold a point
  shoot      --from --to            the first hitbox on a segment
  influence  --at [--heading]       the force of the influence map

Examples:
  colliscope query level.obj sweep --from 0,1,0 --to 0,-1,0 --radius 0.5 --explain
  echo '{"op": "closest", "at": [0,1,0]}' | colliscope query level.obj --batch -"#
)]
pub struct Options {
    /// Answer one JSON object a line, from a file or from - for standard input
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    fields: Fields,
}

#[derive(clap::Args, Serialize)]
#[command(next_help_heading = "Fields")]
struct Fields {
    /// The point that is asked about
    #[arg(long, value_name = "P", value_parser = vector, allow_hyphen_values = true)]
    at: Option<DVec3>,
    /// The start of the move
    #[arg(long, value_name = "P", value_parser = vector, allow_hyphen_values = true)]
    from: Option<DVec3>,
    /// Its end
    #[arg(long, value_name = "Q", value_parser = vector, allow_hyphen_values = true)]
    to: Option<DVec3>,
    /// The probe's radius
    #[arg(long, value_name = "R", value_parser = number, allow_hyphen_values = true)]
    radius: Option<f64>,
    /// Make the probe an upright capsule of this total height
    #[arg(long, value_name = "H", value_parser = number, allow_hyphen_values = true)]
    height: Option<f64>,
    /// Make the probe a box that reaches this far from its centre, in place of --radius
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    half_extents: Option<DVec3>,
    /// Turn a box or a capsule by this quaternion
    #[arg(long, value_name = "X,Y,Z,W", value_parser = quaternion, allow_hyphen_values = true)]
    rotation: Option<[f64; 4]>,
    /// The way that the walker is heading
    #[arg(long, value_name = "D", value_parser = vector, allow_hyphen_values = true)]
    heading: Option<DVec3>,
    /// The sides that collide [default: both]
    #[arg(long)]
    faces: Option<Faces>,
    /// Add the cells or nodes visited, and each triangle tested with its verdict
    #[arg(long)]
    explain: bool,
    /// What answers; both give the same [default: tree, or grid with --explain]
    #[arg(long)]
    index: Option<IndexKind>,
}

fn quaternion(text: &str) -> Result<[f64; 4], String> {
    let numbers = text.split(',').map(number).collect::<Result<Vec<_>, _>>()?;
    numbers.try_into().map_err(|_| "use 4 numbers with commas between them: x,y,z,w".to_owned())
}

pub fn describe_files(files: Arg) -> Arg {
    files.help("The meshes, and then the op")
}

pub(super) fn run(mut given: Given<Options>) -> anyhow::Result<Ending> {
    if let Some(batch) = &given.options.batch {
        if let Some(name) = given_fields(&given.options.fields)?.keys().next() {
            bail!("--{} is for a single query; with --batch, put \"{name}\" in each line", name.replace('_', "-"));
        }
        ensure!(
            !is_pipe(batch) || !given.files.iter().any(|file| is_pipe(file)),
            "standard input cannot hold both the recording and the batch; put one of them in a file"
        );
        let lines = batch::open(batch).with_context(|| format!("cannot read the batch {}", batch.display()))?;
        return batch::run(lines, &given.open(Use::Measure)?);
    }
    let place = given.files.iter().rposition(|word| OPS.iter().any(|op| word.as_os_str() == *op));
    let place = place.with_context(|| {
        let stray = given
            .files
            .iter()
            .skip(1)
            .rfind(|word| !word.exists())
            .map(|word| text::printable(&word.to_string_lossy()));
        let complaint =
            stray.map_or("name an op after the files, or give --batch".into(), |word| format!("`{word}` is no op"));
        format!("{complaint}. The ops are {}", OPS.join(", "))
    })?;
    let op = given.files.remove(place);
    ensure!(!given.files.is_empty(), "name a mesh before the op, as in: colliscope query level.obj {} …", op.display());

    let mut line = given_fields(&given.options.fields)?;
    line.insert("op".to_owned(), op.to_string_lossy().into());
    let question = Question::parse(line.into())?;
    let scene = given.open(Use::Measure)?;
    given.options.format.print(&scene, &question.prepare(&scene)?()?)?;
    Ok(Ending::Done)
}
