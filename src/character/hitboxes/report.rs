//! What the `hitboxes` command prints.

use std::fmt;

use glam::DVec3;
use serde::Serialize;

use super::{ClipCoverage, Hitboxes, PointTest, Shot};
use crate::character::Pose;
use crate::text::{count, number, printable, significant, some_of, vector};
use crate::{Cancelled, Progress};

/// The boxes at one pose, and how well they hold the character in every clip.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HitboxReport {
    /// The boxes, parents first.
    pub boxes: Vec<PosedBox>,
    /// The worst frame of each clip.
    pub coverage: Vec<ClipCoverage>,
    /// The sum of the boxes' volumes at rest.
    pub volume: f64,
    /// The same for boxes along the joints' own axes, fitted over the same poses. Loaded boxes have none.
    pub joint_aligned_volume: Option<f64>,
}

/// A joint's box in the world.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PosedBox {
    /// The joint's name.
    pub joint: String,
    /// The nearest joint above it that has a box.
    pub parent: Option<String>,
    /// The middle of the box.
    pub center: DVec3,
    /// From the middle to the centre of three faces.
    pub half_axes: [DVec3; 3],
}

impl Hitboxes {
    /// Lists the boxes at a pose, and measures their coverage.
    pub fn report(&self, pose: &Pose, progress: &Progress) -> Result<HitboxReport, Cancelled> {
        let joints = self.character.joints();
        let parent_with_box = |joint: usize| {
            let mut above = std::iter::successors(joints[joint].parent, |&parent| joints[parent].parent);
            above.find(|&parent| self.boxes[parent].is_some())
        };
        let posed = self.posed(pose);
        let boxes = posed.boxes().map(|(joint, shape)| PosedBox {
            joint: joints[joint].name.clone(),
            parent: parent_with_box(joint).map(|parent| joints[parent].name.clone()),
            center: shape.center,
            half_axes: shape.half_axes,
        });
        Ok(HitboxReport {
            boxes: boxes.collect(),
            coverage: self.coverage(progress)?,
            volume: self.posed(&self.character.pose(None, 0.0)).boxes().map(|(_, shape)| shape.volume()).sum(),
            joint_aligned_volume: self.joint_aligned_volume,
        })
    }
}

impl ClipCoverage {
    /// The covered share as a percentage, rounded down so that 100% means every vertex.
    pub(crate) fn percentage(&self) -> String {
        format!("{}%", (self.covered * 10_000.0).floor() / 100.0)
    }
}

impl fmt::Display for HitboxReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let boxes = self.boxes.iter().map(|entry| {
            let size = entry.half_axes.map(|axis| significant(2.0 * axis.length(), 3)).join(" x ");
            [printable(&entry.joint), printable(entry.parent.as_deref().unwrap_or("-")), vector(entry.center), size]
        });
        table(f, ["joint", "parent", "center", "size"], boxes)?;
        if !self.coverage.is_empty() {
            let clips = self.coverage.iter().map(|clip| {
                let worst = clip.worst_joint.as_deref().map_or_else(
                    || ["-"; 3].map(String::from),
                    |joint| [format!("{} s", number(clip.worst_time)), printable(joint), number(clip.worst_gap)],
                );
                let [time, joint, gap] = worst;
                [printable(&clip.clip), clip.percentage(), time, joint, gap]
            });
            table(f, ["clip", "covered", "worst at", "joint", "gap"], clips)?;
        }
        write!(f, "{} with a volume of {}", count(self.boxes.len(), "box"), significant(self.volume, 4))?;
        match self.joint_aligned_volume.map(|aligned| self.volume / aligned) {
            // Beside boxes that are flat but for rounding, the ratio would say nothing.
            Some(ratio) if ratio < 100.0 => write!(f, ", {ratio:.2} of that of joint-aligned boxes"),
            _ => Ok(()),
        }
    }
}

/// Aligned columns, and an empty line after them.
fn table<const N: usize>(
    f: &mut fmt::Formatter,
    heading: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> fmt::Result {
    let rows: Vec<[String; N]> = [heading.map(String::from)].into_iter().chain(rows).collect();
    // One very long name should not push every other row off the screen.
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60);
    let widths: [usize; N] = std::array::from_fn(width);
    for row in &rows {
        let cells: Vec<String> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        writeln!(f, "{}", cells.join("  ").trim_end())?;
    }
    writeln!(f)
}

impl fmt::Display for PointTest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let joints = some_of(self.joints.iter().map(String::as_str), usize::MAX);
        let place = if self.joints.is_empty() { "no hitbox" } else { &joints };
        write!(f, "inside {place} ({} tested)", count(self.tests, "volume"))
    }
}

impl fmt::Display for Shot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.hit {
            Some(hit) => {
                write!(f, "hit {} at t = {}, point {}", printable(&hit.joint), number(hit.t), vector(hit.point))?;
            }
            None => write!(f, "no hit")?,
        }
        write!(f, " ({} tested)", count(self.tests, "volume"))
    }
}
