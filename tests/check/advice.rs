//! Doing what a message says makes its finding go, and no other appear.

use colliscope::check::{CheckOptions, Finding, Report, Rule, check};
use colliscope::geometry::Triangle;
use colliscope::glam::{DVec3, dvec3};
use colliscope::{Mesh, import};
use fastrand::Rng;

use crate::scene::{check_text, moved, plain_floor, reversed, tile};
use crate::support::cuboid;

fn checked(parts: &[Vec<Triangle>], options: &CheckOptions) -> Report {
    check(Mesh::from_parts(parts.iter().map(|part| ("Piece", part.clone()))).unwrap(), options).unwrap()
}

/// Flips what `flipped` and `inside-out` name, and expects a sound level.
fn assert_mended_by_flipping(mut parts: Vec<Vec<Triangle>>, options: &CheckOptions) {
    let report = checked(&parts, options);
    assert!(!report.findings().is_empty());
    let named = report.findings().iter().filter(|finding| matches!(finding.rule, Rule::Flipped | Rule::InsideOut));
    for &triangle in named.flat_map(|finding| &finding.triangles) {
        parts.iter_mut().flatten().nth(triangle as usize).unwrap().0.reverse();
    }
    let after = checked(&parts, options);
    assert!(after.findings().is_empty(), "{report}\nbecame\n{after}");
}

#[test]
fn any_sides_of_a_block_that_is_snapped_to_others() {
    for sides in 1..64 {
        let mut block = cuboid(dvec3(2.0, 0.0, 2.0), dvec3(4.0, 1.0, 5.0));
        (0..12).filter(|triangle| sides >> (triangle / 2) & 1 == 1).for_each(|triangle| block[triangle].0.reverse());
        let next = cuboid(dvec3(4.0, 0.0, 2.0), dvec3(5.0, 1.0, 5.0));
        assert_mended_by_flipping(vec![tile([-1.0, 9.0], [-1.0, 9.0], 0.0), block, next], &CheckOptions::default());
    }
}

#[test]
fn any_walls_of_a_room_with_the_spawn_in_it() {
    let mut options = CheckOptions::default();
    options.spawn = Some(dvec3(2.0, 0.0, 2.0));
    for sides in [0b00_0001, 0b00_1000, 0b00_0100, 0b01_1001] {
        let mut room = reversed(&cuboid(DVec3::ZERO, dvec3(5.0, 3.0, 6.0)));
        (0..12).filter(|triangle| sides >> (triangle / 2) & 1 == 1).for_each(|triangle| room[triangle].0.reverse());
        assert_mended_by_flipping(vec![room], &options);
    }
}

#[test]
fn the_larger_share_of_a_floor_with_or_without_a_spawn() {
    for (seed, spawn) in (0..6).zip([None, Some(dvec3(0.5, 0.0, 3.0))].into_iter().cycle()) {
        let mut options = CheckOptions::default();
        (options.spawn, options.skip) = (spawn, vec![Rule::Leak]);
        let (sound, floor) = (12 * Rng::with_seed(seed).usize(1..3), plain_floor(6));
        assert_mended_by_flipping(vec![floor[..sound].to_vec(), reversed(&floor[sound..])], &options);
    }
}

#[test]
fn ground_in_reach_that_faces_down_and_is_welded_to_nothing() {
    let mut options = CheckOptions::default();
    (options.spawn, options.skip) = (Some(dvec3(1.0, 0.0, 1.0)), vec![Rule::Leak]);
    let beside = reversed(&tile([5.8, 12.0], [0.3, 5.0], 0.0));
    assert_mended_by_flipping(vec![plain_floor(6), beside], &options);
    assert_mended_by_flipping(vec![reversed(&plain_floor(6))], &options);
}

/// Each of the yard's faults in turn, by the edit that its message asks for.
#[test]
fn every_fault_of_the_yard() {
    let text = include_str!("../../assets/faults.obj");
    let mut options = CheckOptions::default();
    (options.spawn, options.speed, options.tick_rate) = (Some(dvec3(0.0, 0.0, 4.0)), Some(15.0), 30.0);
    let mesh = import::load_bytes("faults.obj", text.as_bytes()).unwrap().mesh;
    let before = check_text(text, &options);
    assert_eq!(before.findings().len(), 14);
    for finding in before.findings() {
        let part = |part: &colliscope::Part| {
            (part.name.clone(), part.triangle_indices().map(|it| mesh.triangle(it)).collect())
        };
        let mut parts: Vec<(String, Vec<Triangle>)> = mesh.parts().iter().map(part).collect();
        follow(finding, &mesh, &mut parts);
        let after = check(Mesh::from_parts(parts).unwrap(), &options).unwrap();
        let rules = |report: &Report| report.findings().iter().map(|it| it.rule).collect::<Vec<_>>();
        // A mesh that is made from triangles has no file normals, which is the advice for those.
        let mut expected = rules(&before);
        expected.retain(|&rule| rule != finding.rule && rule != Rule::NormalMismatch);
        assert_eq!(rules(&after), expected, "{}\n{after:.20}", finding.message);
    }
}

fn follow(finding: &Finding, mesh: &Mesh, parts: &mut Vec<(String, Vec<Triangle>)>) {
    let named: Vec<Triangle> = finding.triangles.iter().map(|&triangle| mesh.triangle(triangle)).collect();
    let mut edit = |name: &str, change: &dyn Fn(&[Triangle]) -> Vec<Triangle>| {
        let (_, triangles) = parts.iter_mut().find(|(own, _)| own == name).unwrap();
        *triangles = change(triangles);
    };
    let shift = |is_moved: fn(DVec3) -> bool, by: DVec3| {
        move |part: &[Triangle]| moved(part, |p| if is_moved(p) { p + by } else { p })
    };
    let own = finding.parts[0].as_str();
    match finding.rule {
        Rule::Flipped | Rule::InsideOut => edit(own, &|part| {
            part.iter().flat_map(|it| if named.contains(it) { reversed(&[*it]) } else { vec![*it] }).collect()
        }),
        Rule::Degenerate => edit(own, &|part| part.iter().copied().filter(|it| !named.contains(it)).collect()),
        Rule::Duplicate => edit(own, &|part| {
            (0..part.len()).filter(|&at| !part[..at].contains(&part[at])).map(|at| part[at]).collect()
        }),
        Rule::NormalMismatch => {}
        Rule::Crack => edit("Terrace", &shift(|p| p.x < 4.1, DVec3::X * -0.03)),
        Rule::Hole => edit(own, &|part| [part, &tile([-0.3, 0.3], [-0.3, 0.3], 0.0)].concat()),
        Rule::TJunction => edit(own, &|part| {
            let split = |&Triangle([a, b, c]): &Triangle| {
                let host =
                    [[a, b, c], [b, c, a], [c, a, b]].into_iter().find(|[a, b, _]| a.midpoint(*b) == finding.position);
                host.map_or(vec![Triangle([a, b, c])], |[a, b, c]| {
                    vec![Triangle([a, finding.position, c]), Triangle([finding.position, b, c])]
                })
            };
            part.iter().flat_map(split).collect()
        }),
        Rule::Lip => edit("Mat", &shift(|p| p.y > 0.0, DVec3::Y * -finding.size)),
        Rule::NonManifold => edit(own, &|part| [&part[..12], &moved(&part[12..], |p| p + DVec3::X * 0.2)].concat()),
        Rule::InvisibleWall => {
            let seen = mesh.parts().iter().find(|part| part.name == "Obelisk").unwrap();
            edit(own, &|_| seen.triangle_indices().map(|index| mesh.triangle(index)).collect());
        }
        Rule::WalkThrough => {
            // The arm itself, after the post's twelve triangles, made too thick to pass in a tick.
            let seen = mesh.parts().iter().find(|part| part.name == own).unwrap();
            let arm: Vec<Triangle> = seen.triangle_indices().skip(12).map(|index| mesh.triangle(index)).collect();
            parts.push(("UBX_Signpost_02".into(), moved(&arm, |p| p.with_z(2.2 * (p.z + 1.0) - 1.0))));
        }
        Rule::Tunnel => edit(own, &shift(|p| p.z > 1.04, DVec3::Z * 0.13)),
        Rule::Leak => parts.push(("Gate".into(), cuboid(dvec3(1.0, -0.2, -6.3), dvec3(3.6, 1.1, -5.9)))),
        other => panic!("the yard has no {other}"),
    }
}
