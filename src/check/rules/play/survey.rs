//! How much ground is in reach, and how much is not.

use glam::{DVec2, DVec3};

use crate::arrays::Mapped;
use crate::ground::Site;
use crate::ground::explored::Explored;
use crate::mesh::bulk;
use crate::query::Collider;
use crate::query::inside::Solids;
use crate::sorting::Order;

/// How many points of the floors are tried. Building all the ground that is out of reach could cost far more than
/// the reach itself.
const SAMPLES: usize = 2000;

/// The area of each region of the flood.
pub(super) fn areas(explored: &Explored, collider: &Collider) -> Vec<f64> {
    bulk::map(&explored.flood.regions, |&region| explored.atlas.area(region, collider))
}

/// The feet at `count` places, spread over the reach by its area. A small region may give one place many times.
pub(super) fn spread(explored: &Explored, areas: &[f64], collider: &Collider, count: usize) -> Vec<DVec3> {
    let atlas = &explored.atlas;
    let mut regions: Vec<_> = explored.flood.regions.iter().zip(areas).filter(|(_, area)| **area > 0.0).collect();
    // Along Morton's curve, so that even steps in area are even in space.
    regions.order_by_cached_key(|&(&region, _)| {
        let anchor = atlas.anchor(region);
        let [x, y] = anchor.column.to_array().mapped(|column| u64::from(column as u32 ^ 1 << 31));
        let morton = (0..32).fold(0, |key, bit| key | (x >> bit & 1) << (2 * bit) | (y >> bit & 1) << (2 * bit + 1));
        ((f64::from(anchor.span.floor) / atlas.lattice.world.agent.height).round() as i64, morton)
    });
    let chosen = evenly(regions.iter().map(|&(&region, &area)| (region, area)), count);
    bulk::map(chosen, |(region, shares)| atlas.lattice.feet_in(atlas.sample(region, shares, collider)))
}

/// An estimate of the ground, seen from above, on which the agent could stand but does not get to.
pub(super) fn unreached_area(explored: &Explored, site: Site) -> f64 {
    let (collider, world) = (site.collider, explored.atlas.lattice.world);
    let (mesh, up, (body, waist)) = (collider.mesh(), world.up, world.body());
    let shadow = |index: u32| {
        let normal = mesh.triangle(index).scaled_normal();
        if world.is_walkable(normal.normalize_or_zero()) { up.height(normal) / 2.0 } else { 0.0 }
    };
    let shadows = bulk::tabulate(mesh.triangle_count(), |index| shadow(index as u32) as f32);
    let floors = (0..).zip(&shadows).map(|(index, &shadow)| (index, f64::from(shadow)));
    let solids = Solids::new(collider, &world, 1e-3 * world.agent.radius);
    let weigh = |(index, shares): (u32, DVec2)| {
        let triangle = mesh.triangle(index);
        let ([a, b, c], shares) = (triangle.0, if shares.element_sum() > 1.0 { 1.0 - shares } else { shares });
        let floor = a + (b - a) * shares.x + (c - a) * shares.y;
        // A hair over the plane, for the creases round it.
        let feet = floor + up.vector() * world.agent.radius * (1.0 / up.height(triangle.normal()) - 0.95);
        let is_spare = explored.reached_at(collider, feet).next().is_none()
            && site.kill_height.is_none_or(|height| up.height(floor) >= height)
            && collider.contact(feet + waist, body).triangles.is_empty()
            && !solids.walls_in(feet + waist);
        if !is_spare {
            return 0.0;
        }
        // Floors that overlap share their area.
        let (mut plies, hair) = (0, up.vector() * world.agent.radius / 50.0);
        collider.for_each_ray_hit(floor + hair, floor - hair, |hit| plies += u32::from(!hit.back_face));
        1.0 / f64::from(plies.max(1))
    };
    let spare: Vec<f64> = bulk::map(evenly(floors.clone(), SAMPLES), weigh);
    floors.map(|(_, shadow)| shadow).sum::<f64>() * spare.iter().sum::<f64>() / SAMPLES as f64
}

/// Items drawn at even steps of their weights, each with a point of the unit square from Roberts's sequence.
fn evenly<T: Copy>(items: impl Iterator<Item = (T, f64)> + Clone, count: usize) -> Vec<(T, DVec2)> {
    let step = items.clone().map(|(_, weight)| weight).sum::<f64>() / count as f64;
    let (mut chosen, mut passed) = (Vec::new(), 0.0);
    for (item, weight) in items {
        passed += weight;
        while chosen.len() < count && (chosen.len() as f64 + 0.5) * step < passed {
            chosen.push((item, (DVec2::new(0.754_877_666, 0.569_840_291) * chosen.len() as f64 + 0.3).fract()));
        }
    }
    chosen
}
