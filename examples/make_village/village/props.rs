//! What is scattered about. Each stands on the origin and reaches a little below the ground.

use colliscope::glam::{DAffine3, DVec3, dvec3};
use fastrand::Rng;

use super::paint::{AUTUMN, BEDROCK, LEAVES, NEEDLES, PLANK, Paint, STONE, TIMBER};
use super::solid::Solid;

pub fn wooden_crate() -> Solid {
    Solid::lathe(4, &[(0.72, -0.1, TIMBER), (0.72, 0.15, PLANK), (0.72, 0.85, TIMBER), (0.72, 1.0, PLANK)])
}

pub fn barrel() -> Solid {
    let profile = [
        (0.32, -0.1, PLANK),
        (0.42, 0.28, BEDROCK),
        (0.43, 0.36, PLANK),
        (0.43, 0.68, BEDROCK),
        (0.42, 0.76, PLANK),
        (0.34, 1.05, TIMBER),
    ];
    Solid::lathe(8, &profile)
}

pub fn pine(rng: &mut Rng) -> Vec<Solid> {
    let tiers = [(1.5, 1.3), (0.6, 2.6), (1.15, 2.5), (0.4, 3.8), (0.8, 3.7), (0.0, 5.3)];
    let crown = Solid::lathe(6, &tiers.map(|(radius, height)| (radius, height, NEEDLES)));
    tree(crown, rng)
}

pub fn leafy_tree(rng: &mut Rng) -> Vec<Solid> {
    let paint = if rng.f64() < 0.3 { AUTUMN } else { LEAVES };
    let crown = lump(&[(0.6, 1.5), (1.35, 2.1), (1.2, 3.1), (0.0, 3.8)], paint, rng);
    tree(crown, rng)
}

pub fn rock(rng: &mut Rng) -> Solid {
    let scale = dvec3(0.8 + 0.5 * rng.f64(), 1.0, 0.8);
    lump(&[(0.7, -1.5), (1.1, 0.2), (0.7, 0.8), (0.0, 1.05)], STONE, rng).transformed(DAffine3::from_scale(scale))
}

fn tree(crown: Solid, rng: &mut Rng) -> Vec<Solid> {
    let trunk = Solid::lathe(5, &[(0.3, -0.5, TIMBER), (0.18, 1.9, TIMBER)]);
    let scale = DAffine3::from_scale(DVec3::splat(0.8 + 0.4 * rng.f64()));
    vec![trunk.transformed(scale), crown.transformed(scale)]
}

/// A rough ball from a profile of radii and heights.
fn lump(profile: &[(f64, f64)], paint: Paint, rng: &mut Rng) -> Solid {
    let profile: Vec<_> = profile.iter().map(|&(radius, height)| (radius, height, paint)).collect();
    Solid::lathe(6, &profile).roughened(|| (dvec3(rng.f64(), rng.f64(), rng.f64()) - 0.5) * 0.3)
}
