//! Closed surfaces that face inward, and are neither a room nor a cavity.

use std::collections::BTreeSet;

use glam::DVec3;

use crate::Cancelled;
use crate::check::surface::{Shell, Surface};
use crate::check::{Defect, Rule, Severity};

pub(super) fn find(surface: &Surface, spawn: Option<DVec3>) -> Result<Vec<Defect>, Cancelled> {
    // A spawn is given at the feet, which lie in the room's own floor.
    let spawn = spawn.map(|feet| feet + surface.world.up.vector() * surface.world.agent.height / 2.0);
    surface.scan("Checking closed surfaces", surface.shells.list.len(), |number, defects| {
        let shell = &surface.shells.list[number];
        if let Some(volume) = shell.volume.filter(|&volume| volume < 0.0)
            && !shell.is_two_sided(surface)
            && !spawn.is_some_and(|spawn| encloses(surface, number, spawn))
            && !holds_something(surface, number)
            && !is_cavity(surface, shell)
        {
            let defect = surface.defect_over(Rule::InsideOut, Severity::Warning, &shell.faces);
            defects.push(Defect { size: -volume, facing: -defect.facing, ..defect }.with_message(|defect| {
                format!(
                    "a closed surface {} faces inward and holds nothing, so players walk in and cannot get out; \
                     flip all its faces, unless it is an empty room",
                    defect.place()
                )
            }));
        }
    })
}

/// Whether a point is inside a shell that faces inward: then the first face of it that a ray meets is a front.
fn encloses(surface: &Surface, shell: usize, point: DVec3) -> bool {
    let bounds = surface.shells.list[shell].bounds;
    let own = |triangle| surface.face_of(triangle).is_some_and(|face| surface.shells.number_of(face) == shell);
    let beyond = point + DVec3::new(0.53, 0.71, 0.59) * bounds.diagonal();
    bounds.contains(point) && surface.collider.ray_where(point, beyond, own).is_some_and(|hit| !hit.back_face)
}

/// Whether a good share of some other shell is inside this one. The floor that a crate is sunk into is not.
fn holds_something(surface: &Surface, number: usize) -> bool {
    const SAMPLES: usize = 24;
    let bounds = surface.shells.list[number].bounds;
    let mut others = BTreeSet::new();
    surface.collider.for_each_overlapping(&bounds, |triangle| {
        others.extend(surface.face_of(triangle).map(|face| surface.shells.number_of(face)));
    });
    others.remove(&number);

    let is_inside = |face: u32| {
        let shape = surface.shape(face);
        // A face that lies against the shell is inside on one side only.
        let off = shape.normal() * 2.0 * surface.touch(shape.0);
        [off, -off].iter().all(|&off| encloses(surface, number, shape.centroid() + off))
    };
    others.into_iter().map(|other| &surface.shells.list[other]).any(|other| {
        let samples = other.faces.iter().step_by(other.faces.len().div_ceil(SAMPLES));
        other.bounds.diagonal() < 2.0 * bounds.diagonal()
            && 4 * samples.clone().filter(|&&face| is_inside(face)).count() >= samples.len()
    })
}

/// The inner wall of a hollow model has solid behind it everywhere.
fn is_cavity(surface: &Surface, shell: &Shell) -> bool {
    let mut samples = shell.faces.iter().step_by(shell.faces.len().div_ceil(12)).map(|&face| surface.shape(face));
    samples.all(|shape| surface.is_buried(shape.centroid(), -shape.normal()))
}
