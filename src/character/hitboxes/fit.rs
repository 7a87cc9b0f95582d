//! Fitting a box to each joint over many poses.
//!
//! Every vertex at every frame is too many points to keep. So the axes are searched among a few, all
//! frames are measured along those axes, and the points that stuck out furthest join the next search.

use glam::{DMat3, DVec3};

use super::motion::Motion;
use super::vertices::Vertices;
use super::{FitOver, inverse};
use crate::character::Character;
use crate::geometry::box_fit::{box_along, extents, fit_axes};
use crate::geometry::{Aabb, OrientedBox};
use crate::mesh::bulk;
use crate::{Cancelled, Progress};

/// How often the axes are searched for.
const ROUNDS: usize = 3;
/// Room for the rounding of `f32` positions and keys, as a share of the character's size.
const ROUNDING_ROOM: f64 = 1e-6;
/// Room for what a parabola misses of a path between frames, as a share of the box's diagonal.
const PATH_ROOM: f64 = 2e-4;
/// The least side of a box, as a share of its longest.
const LEAST_THICKNESS: f64 = 0.01;
/// The side of a box round a single point, as a share of the character's size.
const POINT_SIZE: f64 = 2e-3;
/// The share of the saved volume that may go to the boxes of minor joints, which are the strongest for no vertex.
const MINOR_BUDGET: f64 = 0.15;
/// How far those boxes may be scaled down to keep within it.
const LEAST_MINOR_SCALE: f64 = 0.1;

pub(super) struct Fitted {
    pub boxes: Vec<Option<OrientedBox>>,
    pub joint_aligned_volume: f64,
}

/// A box as extents along three axes of its joint's space. Empty extents stand for no box.
#[derive(Clone, Copy)]
struct Fit {
    axes: DMat3,
    extents: Aabb,
}

struct Fitter<'a> {
    motion: Motion<'a>,
    /// The diagonal of the character.
    size: f64,
}

pub(super) fn fit(
    character: &Character,
    vertices: &Vertices,
    over: FitOver,
    progress: &Progress,
) -> Result<Fitted, Cancelled> {
    let (rest, joints) = (character.pose(None, 0.0), character.joints().len());
    let lent = vertices.lent_to_minor_joints(character);
    let mut is_minor = vec![false; joints];
    lent.iter().for_each(|vertex| is_minor[vertex.joint] = true);
    let mut rigid = vec![Vec::new(); joints];
    vertices.rigid.iter().for_each(|vertex| rigid[vertex.joint].push(vertex.position));

    let motion = Motion::new(character, [vertices.bending.as_slice(), &lent].concat(), over, progress);
    progress.begin("Fitting hitboxes", motion.steps(1 + ROUNDS))?;
    let size = Some(character.mesh(&rest).bounds().diagonal()).filter(|size| size.is_normal()).unwrap_or(1.0);
    let fitter = Fitter { motion, size };
    let mut points = rigid.clone();
    fitter.motion.add_seeds(&mut points);
    let aligned = fitter.measure(&vec![DMat3::IDENTITY; joints], &mut points)?;
    let mut fits = fitter.finish(&fitter.best_axes(&aligned, points)?, &rigid)?;

    let volume_at_rest = |fits: &[Fit], minor: bool| -> f64 {
        let chosen =
            fits.iter().enumerate().filter(|(joint, fit)| is_minor[*joint] == minor && !fit.extents.is_empty());
        let scale = |joint: usize| character.world_from_joint(&rest, joint).matrix3.determinant().abs();
        chosen.map(|(joint, fit)| fit.extents.volume() * scale(joint)).sum()
    };
    // A minor joint's vertices are in other boxes already, so its own must not undo what the search saved.
    let joint_aligned_volume = volume_at_rest(&aligned, false);
    let saved = joint_aligned_volume - volume_at_rest(&fits, false);
    let affordable = MINOR_BUDGET * saved / volume_at_rest(&fits, true);
    if affordable < 1.0 {
        let share = affordable.cbrt().max(LEAST_MINOR_SCALE);
        for (fit, _) in fits.iter_mut().zip(&is_minor).filter(|(fit, minor)| **minor && !fit.extents.is_empty()) {
            fit.extents = about_center(fit.extents, fit.extents.size() * share);
        }
    }
    let boxes = fits.iter().map(|fit| (!fit.extents.is_empty()).then(|| box_along(fit.axes, fit.extents)));
    Ok(Fitted { boxes: boxes.collect(), joint_aligned_volume })
}

impl Fitter<'_> {
    /// For each joint, the axes that give the least box: its own, unless the search finds better.
    fn best_axes(&self, aligned: &[Fit], mut points: Vec<Vec<DVec3>>) -> Result<Vec<DMat3>, Cancelled> {
        let mut best = aligned.to_vec();
        let (mut tried, mut searched) = (vec![DMat3::IDENTITY; best.len()], vec![0; best.len()]);
        for _ in 0..ROUNDS {
            // A joint that gained no points would only find the same axes again.
            bulk::map(tried.iter_mut().zip(&points).zip(&mut searched), |((tried, points), searched)| {
                if std::mem::replace(searched, points.len()) < points.len() {
                    *tried = fit_axes(points);
                }
            });
            for (joint, fit) in self.measure(&tried, &mut points)?.into_iter().enumerate() {
                if self.padded(joint, fit).extents.volume() < self.padded(joint, best[joint]).extents.volume() {
                    best[joint] = fit;
                }
            }
        }
        Ok(best.iter().map(|fit| fit.axes).collect())
    }

    /// Each joint's box along given axes, over all frames. What sticks out of its `points` is added to them.
    fn measure(&self, axes: &[DMat3], points: &mut [Vec<DVec3>]) -> Result<Vec<Fit>, Cancelled> {
        let batches = self.motion.at_frames(axes)?;
        let fits = points.iter_mut().zip(axes).enumerate().map(|(joint, (points, &axes))| {
            let known = extents(points, axes);
            let is_new = |point: &DVec3| point.is_finite() && !known.contains(axes.transpose() * *point);
            points.extend(batches.iter().flat_map(|batch| batch[joint].outermost).filter(is_new));
            Fit { axes, extents: batches.iter().fold(known, |all, batch| all.union(batch[joint].extents)) }
        });
        Ok(fits.collect())
    }

    /// The boxes as they will be made, which hold their vertices between the frames too.
    fn finish(&self, axes: &[DMat3], rigid: &[Vec<DVec3>]) -> Result<Vec<Fit>, Cancelled> {
        let fits = self.motion.along_paths(axes)?.into_iter().zip(axes).enumerate().map(|(joint, (path, &axes))| {
            let path = if path.is_empty() { path } else { path.grown(PATH_ROOM * path.diagonal()) };
            self.padded(joint, Fit { axes, extents: extents(&rigid[joint], axes).union(path) })
        });
        Ok(fits.collect())
    }

    /// A box with room for rounding and no flat side, both measured in the world.
    fn padded(&self, joint: usize, fit: Fit) -> Fit {
        if fit.extents.is_empty() {
            return fit;
        }
        // A row of the inverse tells how far along an axis one unit of the world across that axis's faces is.
        let rows = inverse(self.motion.usual[joint] * fit.axes).unwrap_or(DMat3::IDENTITY).transpose();
        let unit = DVec3::new(rows.x_axis.length(), rows.y_axis.length(), rows.z_axis.length());
        let (sides, room) = (fit.extents.size() / unit, 2.0 * ROUNDING_ROOM * self.size);
        let longest = sides.max_element();
        let least = if longest > room { LEAST_THICKNESS * longest } else { POINT_SIZE * self.size };
        Fit { extents: about_center(fit.extents, (sides + room).max(DVec3::splat(least)) * unit), ..fit }
    }
}

fn about_center(extents: Aabb, size: DVec3) -> Aabb {
    Aabb { min: extents.center() - size / 2.0, max: extents.center() + size / 2.0 }
}
