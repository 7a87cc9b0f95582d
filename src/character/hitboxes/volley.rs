//! Parallel shots from one side, on a square grid.
//!
//! Each triangle and box is drawn into the grid, as a rasterizer would. A tree for rays would have to be built
//! again for every pose, which alone costs more than that.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3Swizzles};

use super::inverse;
use super::skin::{PosedSkin, evenly};
use crate::arrays::Mapped;
use crate::geometry::{Aabb, OrientedBox};

/// The most shots along a side of the grid. Past it, as for a box far larger than the body, they thin out.
const WIDEST: f64 = 400.0;

/// In its own space, a shot runs along z through whole numbers of x and y.
pub(super) struct Volley {
    grid_from_world: DAffine3,
    world_from_grid: DAffine3,
    size: [usize; 2],
    /// The area that each shot stands for.
    pub shot_area: f64,
    /// For each shot, the first triangle that it meets.
    skin: Vec<First>,
}

#[derive(Clone, Copy)]
struct First {
    depth: f64,
    index: usize,
}

impl First {
    const NOTHING: Self = Self { depth: f64::INFINITY, index: usize::MAX };

    fn keep_nearer(&mut self, depth: f64, index: usize) {
        if depth < self.depth {
            *self = Self { depth, index };
        }
    }

    fn found(self) -> Option<usize> {
        (self.depth < f64::INFINITY).then_some(self.index)
    }
}

/// How far apart shots must be for about `shots` of them to meet a skin, unless it has no area.
pub(super) fn spacing_for(skin: &PosedSkin, shots: usize) -> Option<f64> {
    // A convex body's mean shadow is a quarter of its area (Cauchy).
    Some((skin.area() / 4.0 / shots as f64).sqrt()).filter(|spacing| spacing.is_normal())
}

impl Volley {
    /// The `nth` of an even sequence from all round. It is wide enough for the skin and the boxes.
    pub fn fire(skin: &PosedSkin, boxes: &[(usize, OrientedBox)], spacing: f64, nth: usize) -> Self {
        let [height, turn, roll] = evenly(nth);
        let way = (DVec2::from_angle(turn * TAU) * 2.0 * (height - height * height).sqrt()).extend(2.0 * height - 1.0);
        let (u, v) = way.any_orthonormal_pair();
        let axes = DMat3::from_cols(u, v, way) * DMat3::from_rotation_z(roll * TAU);

        let into_view = axes.transpose();
        let mut corners: Vec<DVec3> = skin.positions.iter().map(|position| into_view * *position).collect();
        let of_boxes = boxes.iter().flat_map(|(_, shape)| shape.corners()).map(|corner| into_view * corner);
        let of_skin = Aabb::around(corners.iter().copied().filter(|corner| corner.is_finite()));
        let bounds = of_skin.union(Aabb::around(of_boxes.filter(|corner| corner.is_finite())));
        let spacing = spacing.max(bounds.size().xy().max_element() / WIDEST);
        let start = bounds.min + DVec2::from(evenly(nth)).extend(0.0) * spacing;
        corners.iter_mut().for_each(|corner| *corner = (*corner - start) / spacing);

        let size = [bounds.size().x, bounds.size().y].mapped(|side| (side / spacing) as usize + 1);
        let mut volley = Self {
            grid_from_world: DAffine3::from_mat3_translation(into_view / spacing, -start / spacing),
            world_from_grid: DAffine3::from_mat3_translation(axes * spacing, axes * start),
            size,
            shot_area: spacing * spacing,
            skin: vec![First::NOTHING; size[0] * size[1]],
        };
        for (index, triangle) in skin.skin.triangles.iter().enumerate() {
            volley.draw(triangle.mapped(|vertex| corners[vertex as usize]), index);
        }
        volley
    }

    #[inline]
    fn draw(&mut self, [a, b, c]: [DVec3; 3], index: usize) {
        let [columns, rows] = self.shots_within(a.xy().min(b.xy()).min(c.xy()), a.xy().max(b.xy()).max(c.xy()));
        if columns.is_empty() || rows.is_empty() {
            return;
        }
        let scale = (b - a).xy().perp_dot((c - a).xy()).recip();
        for row in rows {
            for column in columns.clone() {
                let [p, q, r] = [a, b, c].mapped(|corner| corner.xy() - DVec2::new(column as f64, row as f64));
                let shares = DVec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q)) * scale;
                if shares.cmpge(DVec3::ZERO).all() {
                    self.skin[row * self.size[0] + column].keep_nearer(shares.dot(DVec3::new(a.z, b.z, c.z)), index);
                }
            }
        }
    }

    /// The columns and the rows of the shots in a rectangle.
    #[inline]
    fn shots_within(&self, low: DVec2, high: DVec2) -> [Range<usize>; 2] {
        // The cast rounds toward zero, and takes what is below zero or no number to zero.
        let next_after = |place: f64, axis: usize| ((place + 1.0) as u32 as usize).min(self.size[axis]);
        [0, 1].mapped(|axis| next_after(low[axis], axis)..next_after(high[axis], axis))
    }

    pub fn direction(&self) -> DVec3 {
        self.world_from_grid.matrix3.z_axis.normalize()
    }

    /// A point on a shot's line.
    pub fn origin(&self, shot: usize) -> DVec3 {
        self.point(shot, 0.0)
    }

    fn point(&self, shot: usize, depth: f64) -> DVec3 {
        let (row, column) = (shot / self.size[0], shot % self.size[0]);
        self.world_from_grid.transform_point3(DVec3::new(column as f64, row as f64, depth))
    }

    pub fn meets_skin(&self, shot: usize) -> bool {
        self.skin[shot].found().is_some()
    }

    /// The joint whose skin a shot meets first.
    pub fn joint_met(&self, shot: usize, skin: &PosedSkin) -> Option<usize> {
        let first = self.skin[shot];
        Some(skin.joint_at(first.found()?, self.point(shot, first.depth)))
    }

    /// Whether the shots on all sides of a point pass the skin by.
    pub fn passes_clear(&self, point: DVec3) -> bool {
        let place = self.grid_from_world.transform_point3(point).xy();
        let [columns, mut rows] = self.shots_within(place - 1.0, place + 1.0);
        rows.all(|row| columns.clone().all(|column| !self.meets_skin(row * self.size[0] + column)))
    }

    /// For each shot, the joint of the first box that it meets.
    pub fn first_boxes(&self, boxes: &[(usize, OrientedBox)]) -> impl Iterator<Item = Option<usize>> + use<> {
        let mut firsts = vec![First::NOTHING; self.skin.len()];
        for &(joint, shape) in boxes {
            let shape = shape.transformed(&self.grid_from_world);
            let Some(into_cube) = inverse(DMat3::from_cols_array_2d(&shape.half_axes.mapped(Into::into))) else {
                continue;
            };
            let (bounds, per_depth) = (shape.bounds(), into_cube.z_axis.recip());
            let [columns, rows] = self.shots_within(bounds.min.xy(), bounds.max.xy());
            for row in rows {
                for column in columns.clone() {
                    let start = into_cube * (DVec3::new(column as f64, row as f64, 0.0) - shape.center);
                    let middle = -start * per_depth;
                    let (enter, leave) = (middle - per_depth.abs(), middle + per_depth.abs());
                    if enter.max_element() <= leave.min_element() {
                        firsts[row * self.size[0] + column].keep_nearer(enter.max_element(), joint);
                    }
                }
            }
        }
        firsts.into_iter().map(First::found)
    }
}
