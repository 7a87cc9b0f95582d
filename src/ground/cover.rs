//! The ground that regions stand for: its area, points of it, and faces to draw it with.

use glam::{DVec2, DVec3, IVec2};

use super::atlas::{Atlas, Region};
use super::leaf::SIDE;
use super::standing::is_floor;
use super::window::Window;
use super::{Footing, Place, Square};
use crate::arrays::Mapped;
use crate::geometry::clip::Slab;
use crate::geometry::{Aabb, Triangle};
use crate::query::{Collider, RayHit};

/// In radii: how far a drawn square may stray from the ground.
const BEND: f64 = 0.05;

impl Atlas {
    /// The floor that a region's feet are over, seen from above. Leaning out over a drop adds nothing.
    pub fn area(&self, region: Region, collider: &Collider) -> f64 {
        let weight = |place: Place| match place.span.footing {
            Footing::Level => 1.0,
            // On stairs, the body rests on edges alone. Only a ray tells them from a brink, so one in four gets one.
            Footing::Rim | Footing::Ledge if place.column & 1 == IVec2::ZERO => {
                self.floor_of(place, collider).map_or(0.0, |_| 4.0)
            }
            _ => 0.0,
        };
        let columns = match self.plain(region) {
            Some(_) => self.rect(region).size().as_dvec2().element_product(),
            None => self.members(region).map(weight).sum(),
        };
        columns * self.lattice.spacing.powi(2)
    }

    fn floor_of(&self, place: Place, collider: &Collider) -> Option<RayHit> {
        let (world, feet) = (&self.lattice.world, self.lattice.feet_in(place));
        let [from, to] =
            [world.agent.radius, -world.agent.step - world.agent.radius].mapped(|by| feet + world.up.vector() * by);
        collider.ray_where(from, to, |triangle| is_floor(collider, world, triangle))
    }

    /// A box round the feet in a region.
    pub fn bounds(&self, region: Region) -> Aabb {
        let (lattice, rect) = (&self.lattice, self.rect(region));
        match self.plain(region) {
            Some((plain, floor)) => {
                let [low, high] = plain.floors[floor].heights.mapped(|height| height as f32);
                Aabb::around([lattice.feet(rect.first, low), lattice.feet(rect.last, high)])
            }
            None => Aabb::around(self.members(region).map(|place| lattice.feet_in(place))),
        }
    }

    /// A place of a region. On open ground, it lies at these shares of the square's sides.
    pub fn sample(&self, region: Region, shares: DVec2, collider: &Collider) -> Place {
        let (anchor, rect) = (self.anchor(region), self.rect(region));
        let column = rect.nearest(rect.first + (rect.size().as_dvec2() * shares).as_ivec2());
        if self.plain(region).is_some() { self.settled(Place { column, ..anchor }, collider) } else { anchor }
    }

    /// Faces that lie on a region's floor. Its border is drawn to within `finest` columns, a power of two.
    pub fn faces(&self, region: Region, finest: i32, collider: &Collider) -> Vec<Triangle> {
        let (mut faces, square) = (Vec::new(), self.leaf(region).square);
        if self.plain(region).is_some() {
            self.cover_plain(region, collider, &mut faces);
        } else if self.anchor(region).span.is_firm() {
            let mut places = [None; (SIDE * SIDE) as usize];
            let index = |column: IVec2| ((column.y - square.first.y) * SIDE + column.x - square.first.x) as usize;
            self.members(region).for_each(|place| places[index(place.column)] = Some(place));
            self.cover(square, finest, &|column| places[index(column)], collider, &mut faces);
        }
        faces
    }

    /// Draws a square whole if the floor fills it and is about flat, and otherwise by quarters.
    fn cover(
        &self,
        square: Square,
        finest: i32,
        place_at: &impl Fn(IVec2) -> Option<Place>,
        collider: &Collider,
        faces: &mut Vec<Triangle>,
    ) {
        let (lattice, up) = (&self.lattice, self.lattice.world.up);
        let middle = place_at(square.first + square.side / 2);
        let floor = middle.and_then(|middle| Some((middle, self.floor_of(middle, collider)?)));
        let grade = floor.map_or(DVec2::ZERO, |(_, hit)| up.ground(hit.normal) / -up.height(hit.normal));
        let rise = |from: Place, to: DVec2| grade.dot(to - from.column.as_dvec2()) * lattice.spacing;
        let is_on_plane = |column: IVec2| {
            middle.zip(place_at(column)).is_some_and(|(middle, place)| {
                let stray = f64::from(place.span.floor - middle.span.floor) - rise(middle, column.as_dvec2());
                place.span.footing == Footing::Level && stray.abs() <= BEND * lattice.radius
            })
        };
        if square.side <= finest || square.rect().columns(1).all(is_on_plane) {
            if let Some((middle, hit)) = floor {
                faces.extend(self.quad(square, |at| up.height(hit.point) + rise(middle, at)));
            }
        } else if square.rect().columns(1).any(|column| place_at(column).is_some()) {
            (0..4).for_each(|quarter| self.cover(square.quarter(quarter), finest, place_at, collider, faces));
        }
    }

    /// Two faces over a square's columns, at the heights that a function gives for coordinates in columns.
    fn quad(&self, square: Square, height: impl Fn(DVec2) -> f64) -> [Triangle; 2] {
        let lattice = &self.lattice;
        let [a, b, c, d] = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].mapped(|corner| {
            let at = square.first.as_dvec2() - 0.5 + corner * f64::from(square.side);
            lattice.world.up.compose(lattice.origin + at * lattice.spacing, height(at))
        });
        [Triangle([a, b, c]), Triangle([a, c, d])]
    }

    /// The floor's own triangles, cut to the square.
    fn cover_plain(&self, region: Region, collider: &Collider, faces: &mut Vec<Triangle>) {
        let (lattice, square) = (&self.lattice, self.leaf(region).square);
        let Some((plain, floor)) = self.plain(region) else { return };
        if plain.is_flat(floor, lattice) {
            let height = |at: DVec2| lattice.datum + plain.top_at(floor, lattice, at - square.first.as_dvec2())[1];
            return faces.extend(self.quad(square, height));
        }
        let [low, high] = [-0.5, f64::from(square.side) - 0.5].mapped(|end| end * lattice.spacing);
        let to_file =
            |p: DVec3| lattice.world.up.compose(lattice.ground(square.first) + p.truncate(), lattice.datum + p.z);
        for face in Window::new(lattice, square).faces(collider) {
            let outline = (0..2).fold(face.corners.to_vec(), |outline, axis| {
                let mut kept = Vec::new();
                Slab { axis, low, high }.clip(&outline, |corner| kept.push(corner));
                kept
            });
            let is_on_top = |corner: &DVec3| {
                let [low, high] = plain.top_at(floor, lattice, corner.truncate() / lattice.spacing);
                (low - BEND * lattice.radius..=high + BEND * lattice.radius).contains(&corner.z)
            };
            if face.grade.is_some() && outline.first().is_some_and(is_on_top) {
                faces.extend(
                    outline[1..].windows(2).map(|edge| Triangle([outline[0], edge[0], edge[1]].mapped(to_file))),
                );
            }
        }
    }
}
