//! `colliscope info`.

use std::fmt;
use std::mem::ManuallyDrop;

use serde::Serialize;

use super::output::Format;
use super::{Ending, Given};
use crate::boxes::{BoxVolume, PartBoxes};
use crate::character::{Character, Clip};
use crate::geometry::Aabb;
use crate::level::Body;
use crate::recording::Summary;
use crate::spatial::GridStats;
use crate::viewer::scene::Use;
use crate::{Part, text};

/// The text lists this many parts and clips; the JSON lists them all.
const MOST_LISTED: usize = 20;

/// What is in the files, with their boxes and grid
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  colliscope info level.obj\n  colliscope info level.obj --boxes Wall --cell-size 2 --json"
)]
pub struct Options {
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Info<'a> {
    triangles: usize,
    dropped: usize,
    area: f64,
    bounds: Aabb,
    parts: Vec<&'a Part>,
    bodies: Vec<&'a Body>,
    boxes: &'a PartBoxes,
    box_volume: BoxVolume,
    grid: GridStats,
    joints: usize,
    clips: &'a [Clip],
    #[serde(skip_serializing_if = "Option::is_none")]
    recording: Option<Recorded>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Recorded {
    #[serde(flatten)]
    summary: Summary,
    /// The one that the bodies are listed at.
    tick: u64,
}

pub(super) fn run(given: Given<Options>) -> anyhow::Result<Ending> {
    // The process ends after this, which frees a large level faster than we could.
    let scene = ManuallyDrop::new(given.open(Use::Measure)?);
    let (contents, level, boxes) = (scene.contents(), scene.collision().level()?, scene.collision().boxes()?);
    let grid = level.collision_mesh().map(|_| scene.collision().grid()).transpose()?;
    let own = contents.own.parts().iter().enumerate().filter(|&(part, _)| contents.is_own(part));
    let parts: Vec<&Part> = own.map(|(_, part)| part).collect();
    let info = Info {
        triangles: parts.iter().map(|part| part.triangles).sum(),
        dropped: contents.own.dropped_count(),
        area: if parts.is_empty() { 0.0 } else { contents.own.area() },
        bounds: contents.own.bounds(),
        parts,
        bodies: level.bodies().iter().filter(|body| body.collides).collect(),
        boxes: &boxes,
        box_volume: boxes.volume(),
        grid: grid.map(|grid| grid.stats()).unwrap_or_default(),
        joints: scene.character().map_or(0, Character::skin_joint_count),
        clips: scene.character().map_or(&[], Character::clips),
        recording: scene.replay().map(|it| Recorded { summary: it.recording().summary(), tick: it.moment().tick() }),
        warnings: scene
            .warnings()
            .into_iter()
            .chain(scene.assumptions().doubts.into_iter().filter(|_| scene.has_level()))
            .collect(),
    };
    given.options.format.print_about_level(&scene, &info)?;
    Ok(Ending::Done)
}

impl fmt::Display for Info<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let span = |bounds: &Aabb| format!("{} to {}", text::vector(bounds.min), text::vector(bounds.max));
        let dropped =
            if self.dropped > 0 { format!(", and {} dropped", text::thousands(self.dropped)) } else { String::new() };
        let GridStats { cell_size, cells, references, max_per_cell, .. } = self.grid;
        if let Some(Recorded { summary, tick }) = &self.recording {
            writeln!(out, "recording  {summary}\ntick       {tick}")?;
        }
        writeln!(out, "triangles  {}{dropped}", text::thousands(self.triangles))?;
        writeln!(out, "area       {}", text::number(self.area))?;
        writeln!(out, "bounds     {}", span(&self.bounds))?;
        writeln!(out, "size       {}", text::vector(self.bounds.size()))?;
        write!(out, "grid       {} of size {}, ", text::count(cells, "cell"), text::significant(cell_size, 6))?;
        writeln!(out, "{}, at most {} in a cell", text::count(references, "reference"), text::thousands(max_per_cell))?;
        writeln!(out, "boxes      {}; {}", text::thousands(self.boxes.boxes().len()), self.box_volume)?;
        let part = |part: &&Part| {
            (
                text::printable(&part.name),
                format!("{}, {}", text::count(part.triangles, "triangle"), span(&part.bounds)),
            )
        };
        list(out, "parts", &self.parts, part)?;
        let body = |body: &&Body| {
            let (shape, kind) = (body.shape.name(), body.kind.name());
            (text::printable(&body.name), format!("{kind} {shape}, layers {}, {}", body.layers, span(&body.bounds)))
        };
        let is_a_part = |body: &&Body| body.seen && body.is_solid() && !body.shape.is_faceted_by_us();
        if self.bodies.len() == self.parts.len() && self.bodies.iter().all(is_a_part) {
            writeln!(out, "bodies     every part collides as it is")?;
        } else {
            list(out, "bodies", &self.bodies, body)?;
        }
        if self.joints > 0 || !self.clips.is_empty() {
            writeln!(out, "joints     {}", text::thousands(self.joints))?;
            list(out, "clips", self.clips, |clip| {
                (text::printable(&clip.name), format!("{} s", text::significant(clip.duration, 3)))
            })?;
        }
        Ok(())
    }
}

fn list<T>(out: &mut fmt::Formatter, title: &str, items: &[T], row: impl Fn(&T) -> (String, String)) -> fmt::Result {
    writeln!(out, "{title:11}{}", text::thousands(items.len()))?;
    let rows: Vec<_> = items.iter().take(MOST_LISTED).map(row).collect();
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0).min(32);
    rows.iter().try_for_each(|(name, facts)| writeln!(out, "  {name:width$}  {facts}"))?;
    if items.len() > MOST_LISTED {
        writeln!(out, "  and {} more, which --json lists", text::thousands(items.len() - MOST_LISTED))?;
    }
    Ok(())
}
