//! `colliscope info`.

use std::fmt;

use serde::Serialize;

use super::output::Format;
use super::{Ending, Given};
use crate::boxes::{BoxVolume, PartBoxes};
use crate::character::{Character, Clip};
use crate::geometry::Aabb;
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
    parts: &'a [Part],
    boxes: &'a PartBoxes,
    box_volume: BoxVolume,
    grid: GridStats,
    joints: usize,
    clips: &'a [Clip],
    warnings: Vec<String>,
}

pub(super) fn run(given: Given<Options>) -> anyhow::Result<Ending> {
    let scene = given.open(Use::Measure)?;
    let (mesh, boxes, grid) = (scene.mesh(), scene.collision().boxes()?, scene.collision().grid()?);
    let info = Info {
        triangles: mesh.triangle_count(),
        dropped: mesh.dropped_count(),
        area: mesh.area(),
        bounds: mesh.bounds(),
        parts: mesh.parts(),
        boxes: &boxes,
        box_volume: boxes.volume(),
        grid: grid.stats(),
        joints: scene.character().map_or(0, Character::skin_joint_count),
        clips: scene.character().map_or(&[], Character::clips),
        warnings: scene.warnings(),
    };
    given.options.format.print(&scene, &info)?;
    Ok(Ending::Done)
}

impl fmt::Display for Info<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let span = |bounds: &Aabb| format!("{} to {}", text::vector(bounds.min), text::vector(bounds.max));
        let dropped =
            if self.dropped > 0 { format!(", and {} dropped", text::thousands(self.dropped)) } else { String::new() };
        let GridStats { cell_size, cells, references, max_per_cell, .. } = self.grid;
        writeln!(out, "triangles  {}{dropped}", text::thousands(self.triangles))?;
        writeln!(out, "area       {}", text::number(self.area))?;
        writeln!(out, "bounds     {}", span(&self.bounds))?;
        writeln!(out, "size       {}", text::vector(self.bounds.size()))?;
        write!(out, "grid       {} of size {}, ", text::count(cells, "cell"), text::significant(cell_size, 6))?;
        writeln!(out, "{}, at most {} in a cell", text::count(references, "reference"), text::thousands(max_per_cell))?;
        writeln!(out, "boxes      {}; {}", text::thousands(self.boxes.boxes().len()), self.box_volume)?;
        let part = |part: &Part| {
            (
                text::printable(&part.name),
                format!("{}, {}", text::count(part.triangles, "triangle"), span(&part.bounds)),
            )
        };
        list(out, "parts", self.parts, part)?;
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
