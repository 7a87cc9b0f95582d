//! Closed surfaces that face inward, and are neither a room nor a cavity.

use std::collections::BTreeSet;

use glam::DVec3;

use crate::Cancelled;
use crate::check::surface::{Shell, Surface};
use crate::check::{Defect, Rule, Severity, groups};

/// In agent heights: a shell this wide every way is scenery round whatever passes through it.
const SKY: f64 = 8.0;

pub(super) fn find(surface: &Surface) -> Result<Vec<Defect>, Cancelled> {
    let pieces = surface.entangled_inward_pieces()?;
    let own_faces = surface.shells.list.iter().map(|shell| (shell, None));
    let shells: Vec<_> = own_faces.chain(pieces.iter().map(|piece| (&piece.shell, Some(&piece.triangles)))).collect();
    surface.scan("Checking closed surfaces", shells.len(), |index, defects| {
        let (shell, triangles) = shells[index];
        if let Some(volume) = shell.volume.filter(|&volume| volume < 0.0)
            && !shell.is_two_sided(surface)
            && !is_room(surface, shell, &shell.faces)
        {
            let (severity, effect) = effect(surface, shell, -volume);
            let mut defect = surface.defect_over(Rule::InsideOut, severity, &shell.faces);
            if let Some(triangles) = triangles {
                // A face that it has in common with a neighbour may stand under the neighbour's number.
                let own = surface.defect(Rule::InsideOut, severity, triangles.iter().copied());
                (defect.triangles, defect.parts, defect.line) = (own.triangles, own.parts, own.line);
            }
            let defect = Defect { size: -volume, facing: -defect.facing, ..defect };
            defects.push(
                defect.with_message(|defect| format!("a closed surface {} faces inward{effect}", defect.place())),
            );
        }
    })
}

/// The severity, and the end of the sentence.
fn effect(surface: &Surface, shell: &Shell, volume: f64) -> (Severity, &'static str) {
    let agent = surface.agent;
    // Six times the volume over the area is the width of a cube or a ball.
    let holds_agent = 6.0 * volume / shell.area >= 2.0 * agent.radius;
    // About a litre, for the default agent.
    let is_tiny = volume < agent.radius.powi(3) / 64.0 && shell.diameter(surface) < agent.height;
    if is_tiny {
        (Severity::Note, ", but is too small to matter; flip all its faces")
    } else if !holds_agent {
        (Severity::Warning, ", so shots and small things go in and stay there; flip all its faces")
    } else if surface.spawns.is_empty() {
        let effect =
            " and holds nothing, so players walk in and cannot get out; flip all its faces, unless it is an empty room";
        (Severity::Warning, effect)
    } else {
        (Severity::Error, ", so players walk in and cannot get out; flip all its faces")
    }
}

/// Whether a closed shell is meant to face inward, as its faces `inward` do.
pub(super) fn is_room(surface: &Surface, shell: &Shell, inward: &[u32]) -> bool {
    holds_spawn(surface, shell) || holds_something(surface, shell) || is_cavity(surface, inward)
}

pub(super) fn holds_spawn(surface: &Surface, shell: &Shell) -> bool {
    surface.spawns.iter().any(|&spawn| encloses(surface, shell, spawn))
}

fn is_own(surface: &Surface, shell: &Shell, triangle: u32) -> bool {
    surface.face_of(triangle).is_some_and(|face| shell.faces.binary_search(&face).is_ok())
}

/// Whether a point is inside a closed shell, however that is wound.
fn encloses(surface: &Surface, shell: &Shell, point: DVec3) -> bool {
    let beyond = point + DVec3::new(0.53, 0.71, 0.59) * 2.0 * shell.bounds.diagonal();
    let mut crossed = 0;
    if shell.bounds.contains(point) {
        surface
            .collider
            .for_each_ray_hit(point, beyond, |hit| crossed += u32::from(is_own(surface, shell, hit.triangle)));
    }
    crossed % 2 == 1
}

/// Whether a good share of some other shell is inside this one. The floor that a crate is sunk into is not.
fn holds_something(surface: &Surface, shell: &Shell) -> bool {
    const SAMPLES: usize = 24;
    let is_other = |triangle| surface.face_of(triangle).is_some() && !is_own(surface, shell, triangle);
    let mut others = BTreeSet::new();
    surface.collider.for_each_overlapping(&shell.bounds, |triangle| {
        let face = surface.face_of(triangle).filter(|_| is_other(triangle));
        others.extend(face.map(|face| surface.shells.number_of(face)));
    });

    let is_inside = |point: DVec3, face: u32| {
        let shape = surface.shape(face);
        // A face that lies against the shell is inside on one side only.
        let off = shape.normal() * 2.0 * surface.touch(shape.0);
        [off, -off].iter().all(|&off| encloses(surface, shell, point + off))
    };
    let holds = |other: &Shell| {
        let samples = other.faces.iter().step_by(other.faces.len().div_ceil(SAMPLES));
        let inside = samples.clone().filter(|&&face| is_inside(surface.shape(face).centroid(), face));
        other.bounds.diagonal() < 2.0 * shell.bounds.diagonal() && 4 * inside.count() >= samples.len()
    };
    let is_sky = || {
        let nearest = surface.collider.closest_where(shell.bounds.center(), shell.bounds.diagonal(), is_other);
        nearest.is_some_and(|it| surface.face_of(it.triangle).is_some_and(|face| is_inside(it.point, face)))
    };
    others.into_iter().any(|other| holds(&surface.shells.list[other]))
        || shell.bounds.size().min_element() > SKY * surface.world.agent.height && is_sky()
}

/// The inner wall of a hollow model has solid behind it everywhere.
fn is_cavity(surface: &Surface, faces: &[u32]) -> bool {
    let mut samples = groups::spread(faces, 12).map(|&face| surface.shape(face));
    samples.all(|shape| surface.is_buried(shape.centroid(), -shape.normal()))
}
