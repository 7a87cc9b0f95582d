//! `tunnel`: each thin wall is found once with its highest safe speed, and nothing else is.

use colliscope::check::{CheckOptions, Finding, Rule};
use colliscope::geometry::Triangle;
use colliscope::glam::{DAffine3, DVec3, dvec3};

use crate::demo;
use crate::stage::{Parts, Stage, block, expect_none, findings, floor, messages, stages};
use crate::support::{between, point, quad, transformed};

const RATE: f64 = 30.0;

/// At a speed in metres a second.
fn tunnels(stage: &Stage, parts: &Parts, speed: f64) -> Vec<Finding> {
    let mut options = stage.options();
    (options.rules, options.speed, options.tick_rate) =
        (vec![Rule::Tunnel], Some(stage.world.units.metres(speed)), RATE);
    findings(stage.mesh(parts), &options)
}

fn safe_speed(thickness: f64) -> f64 {
    (0.4 + thickness / 2.0) * RATE
}

fn wall(z: f64, thickness: f64) -> Vec<Triangle> {
    block(DVec3::Z * z, dvec3(6.0, 3.0, thickness))
}

#[test]
fn a_thin_wall_is_found_just_above_its_safe_speed_with_a_tick_that_passes_it() {
    for mut stage in stages() {
        let (base, thickness) = (point(&mut stage.rng, 4.0).with_y(-0.2), between(&mut stage.rng, 0.01, 0.8));
        let size = dvec3(between(&mut stage.rng, 1.0, 9.0), between(&mut stage.rng, 0.9, 5.0), thickness);
        let parts = vec![floor(), ("Thin", block(base, size)), ("Thick", wall(8.0, thickness + 0.1))];
        let safe = safe_speed(thickness);
        expect_none(&tunnels(&stage, &parts, safe));

        let found = tunnels(&stage, &parts, safe * 1.01);
        let finding = stage.expect(&found, Rule::Tunnel, "Thin", safe);
        assert!((stage.metres(finding.size) - safe).abs() < 0.01);
        let [before, after] = [0, 1].map(|end| stage.to_scene(finding.path[end]) - base);
        assert!((before.distance(after) - safe * 1.01 / RATE).abs() < 1e-6);
        assert!(before.z.abs() >= 0.4 + thickness / 2.0 && before.z * after.z < 0.0, "{before} to {after}");
        assert!(before.x.abs() < size.x / 2.0 && (before.y - 1.1).abs() < 0.01, "{before}");
    }
}

#[test]
fn sheets_doorways_corners_and_kit_pieces_are_one_wall_each() {
    let sheet = quad([dvec3(-3.0, 0.0, 0.0), dvec3(3.0, 0.0, 0.0), dvec3(3.0, 3.0, 0.0), dvec3(-3.0, 3.0, 0.0)]);
    let back: Vec<Triangle> = sheet.iter().map(|&Triangle([a, b, c])| Triangle([a, c, b])).collect();
    let piece = |x: f64| block(DVec3::X * x, dvec3(2.0, 3.0, 0.1));
    let lintel = block(DVec3::Y * 2.2, dvec3(2.0, 0.8, 0.1));
    let side = block(dvec3(3.05, 0.0, 2.95), dvec3(0.1, 3.0, 6.0));
    let cases: [(Parts, f64); 8] = [
        (vec![floor(), ("Wall", sheet.clone())], 0.0),
        (vec![floor(), ("Wall", [sheet, back].concat())], 0.0),
        (vec![floor(), ("Wall", [piece(-2.0), lintel, piece(2.0)].concat())], 0.1),
        (vec![floor(), ("Wall", [wall(0.0, 0.1), side].concat())], 0.1),
        (vec![floor(), ("Wall", piece(-2.0)), ("Wall", piece(0.0)), ("Wall", piece(2.0))], 0.1),
        (vec![floor(), ("Wall", [wall(0.0, 0.1), wall(0.1, 0.1)].concat())], 0.2),
        (vec![floor(), ("Wall", transformed(&wall(0.0, 0.1), DAffine3::from_rotation_x(0.15)))], 0.1),
        (vec![("Wall", wall(0.0, 0.1))], 0.1),
    ];
    for stage in stages() {
        for (case, (parts, thickness)) in cases.iter().enumerate() {
            println!("case {case}");
            stage.expect(&tunnels(&stage, parts, 18.0), Rule::Tunnel, "Wall", safe_speed(*thickness));
        }
        assert_eq!(tunnels(&stage, &vec![floor(), ("Wall", [wall(0.0, 0.1), wall(1.5, 0.1)].concat())], 18.0).len(), 2);
    }
}

#[test]
fn what_is_thin_but_no_wall_raises_nothing() {
    let cases: [Parts; 8] = [
        vec![("Post", block(DVec3::ZERO, dvec3(0.7, 3.0, 0.2)))],
        vec![("Kerb", block(DVec3::NEG_Y, dvec3(6.0, 1.25, 0.1)))],
        vec![("Sign", block(DVec3::Y * 2.5, dvec3(6.0, 1.0, 0.1)))],
        vec![("Shelf", block(DVec3::Y, dvec3(6.0, 0.1, 6.0)))],
        vec![("Panel", wall(0.55, 0.1)), ("Thick", wall(0.0, 1.0))],
        vec![("Panel", wall(0.8, 0.1)), ("Thick", wall(0.0, 1.0))],
        vec![("Buried", wall(0.0, 0.1)), ("Rock", block(DVec3::ZERO, DVec3::splat(8.0)))],
        vec![("Faces of a thick wall", wall(0.0, 1.0)[8..].to_vec())],
    ];
    for stage in stages() {
        for parts in &cases {
            expect_none(&tunnels(&stage, &[vec![floor()], parts.clone()].concat(), 18.0));
        }
    }
}

#[test]
fn the_collider_counts_and_not_what_is_seen() {
    for stage in stages() {
        let with = |seen, collider| vec![floor(), ("Wall", wall(0.0, seen)), ("UCX_Wall", wall(0.0, collider))];
        expect_none(&tunnels(&stage, &with(0.1, 1.0), 18.0));
        let found = tunnels(&stage, &with(1.0, 0.1), 18.0);
        let finding = stage.expect(&found, Rule::Tunnel, "UCX_Wall", safe_speed(0.1));
        assert!(finding.triangles.iter().all(|triangle| (14..26).contains(triangle)));
    }
}

#[test]
fn the_demo_has_one_wall_to_tunnel_through() {
    let mut options = CheckOptions::default();
    (options.speed, options.tick_rate) = (Some(15.0), RATE);
    let found = findings(demo::mesh(), &options);
    assert_eq!(found.len(), 1, "{:#?}", messages(&found));
    assert_eq!(
        found[0].message,
        "Wall4 is 6 cm thick, so at 30 ticks a second a player faster than 12.9 m/s comes out on the far side; \
         make it more than 0.2 m thick for 15 m/s, or sweep the move"
    );
}

#[test]
fn a_rail_a_picket_fence_and_a_recessed_door_are_one_wall_each() {
    for mut stage in stages() {
        let rail = block(DVec3::Y * between(&mut stage.rng, 0.5, 1.5), dvec3(4.0, 0.08, 0.05));
        let pickets = (-13..=13).flat_map(|index| block(DVec3::X * 0.15 * f64::from(index), dvec3(0.08, 1.2, 0.05)));
        let jambs = [-2.45, 2.45].map(|x| block(DVec3::X * x, dvec3(4.0, 3.0, 1.0))).concat();
        for parts in [
            vec![floor(), ("Thin", rail)],
            vec![floor(), ("Thin", pickets.collect())],
            vec![floor(), ("Thin", block(DVec3::ZERO, dvec3(0.9, 3.0, 0.05))), ("Thick", jambs)],
        ] {
            stage.expect(&tunnels(&stage, &parts, 18.0), Rule::Tunnel, "Thin", safe_speed(0.05));
        }
    }
}
