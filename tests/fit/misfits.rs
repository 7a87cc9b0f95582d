//! `invisible-wall` and `walk-through`: each planted fault is found once, and its sound twin raises nothing.

use std::f64::consts::FRAC_PI_2;

use colliscope::boxes::BoxKind;
use colliscope::check::Rule::{self, InvisibleWall, WalkThrough};
use colliscope::geometry::{OrientedBox, Triangle};
use colliscope::glam::{DAffine3, DMat3, DVec3, dvec3};
use colliscope::{Mesh, NameFilter};

use crate::stage::{Parts, block, expect_none, findings, fit_options, floor, ground, messages, stages};
use crate::support::{between, cuboid, point, quad, rotation, transformed};
use crate::{boxes, demo};

#[test]
fn a_wall_in_only_one_file_is_found_either_way_round() {
    for mut stage in stages() {
        let (base, height) = (point(&mut stage.rng, 5.0).with_y(-0.3), between(&mut stage.rng, 0.2, 4.0));
        let bare = vec![("Floor", ground(7, |_, _| 0.0))];
        let walled = vec![floor(), ("Wall", block(base, dvec3(6.0, height + 0.3, 0.3)))];
        expect_none(&stage.two_files(&walled, &[bare.clone(), walled[1..].to_vec()].concat()));
        for (found, rule) in
            [(stage.two_files(&walled, &bare), InvisibleWall), (stage.two_files(&bare, &walled), WalkThrough)]
        {
            let finding = stage.expect(&found, rule, "Wall", height);
            let at = stage.to_scene(finding.position) - base;
            assert!(at.x.abs() < 3.01 && at.z.abs() < 0.16 && (at.y - 0.3 - height).abs() < 0.1, "{at}");
            assert!(finding.triangles.iter().all(|triangle| (2..14).contains(triangle)));
        }
    }
}

#[test]
fn separate_faults_in_one_part_are_separate_findings() {
    for stage in stages() {
        let posts = [(-1.0, 3.0), (1.0, 2.0)].map(|(x, height)| block(DVec3::X * x, dvec3(0.5, height, 4.0)));
        let found = stage.two_files(&vec![("Level", [floor().1, posts.concat()].concat())], &vec![floor()]);
        assert_eq!(found.iter().map(|each| stage.metres(each.size).round()).collect::<Vec<_>>(), [3.0, 2.0]);
    }
}

#[test]
fn a_fault_far_from_every_vertex_is_found() {
    for mut stage in stages() {
        // A pane across a doorway: each of its corners touches the frame.
        let width = between(&mut stage.rng, 0.5, 2.0);
        let jambs = [-1.0, 1.0].map(|side| block(DVec3::X * side * (width / 2.0 + 1.0), dvec3(2.0, 3.0, 0.3)));
        let seen = vec![floor(), ("Frame", [jambs.concat(), block(DVec3::Y * 2.5, dvec3(width, 0.5, 0.3))].concat())];
        let collision = vec![floor(), ("Slab", block(DVec3::ZERO, dvec3(width + 4.0, 3.0, 0.3)))];
        stage.expect(&stage.two_files(&collision, &seen), InvisibleWall, "Slab", width / 2.0);

        // A pit under a floor of two triangles. Its sides slope at 0.5 m in 2 m, the shorter way across a tile.
        let (x, z) = (2.0 * f64::from(stage.rng.i32(-3..=3)), 2.0 * f64::from(stage.rng.i32(-3..=3)));
        let pit = vec![("Floor", ground(10, |at_x, at_z| if (at_x, at_z) == (x, z) { -0.5 } else { 0.0 }))];
        let found = stage.two_files(&vec![floor()], &pit);
        let finding = stage.expect(&found, InvisibleWall, "Floor", 0.5 / (1.0_f64 + 2.0 / 16.0).sqrt());
        assert!(stage.to_scene(finding.position).distance(dvec3(x, 0.0, z)) < 0.3);
    }
}

#[test]
fn the_largest_distance_agrees_with_brute_force() {
    for mut stage in stages() {
        // Rocks adrift in a box, so that the furthest point may lie at a corner, on an edge or within a face.
        let rocks: Vec<DAffine3> = (0..stage.rng.usize(1..30))
            .map(|_| DAffine3::from_rotation_translation(rotation(&mut stage.rng), point(&mut stage.rng, 2.0)))
            .chain(
                OrientedBox { center: DVec3::ZERO, half_axes: DVec3::AXES }
                    .corners()
                    .map(|corner| DAffine3::from_translation(corner * 2.5)),
            )
            .collect();
        let rock = cuboid(DVec3::splat(-0.5), DVec3::splat(0.5));
        let seen = rocks.iter().map(|&place| ("Rock", transformed(&rock, place))).collect();
        let found = stage.two_files(&vec![("Box", cuboid(DVec3::splat(-3.0), DVec3::splat(3.0)))], &seen);

        let into_rocks: Vec<DAffine3> = rocks.iter().map(DAffine3::inverse).collect();
        let distance = |at: DVec3| {
            let to_rock = |into: &DAffine3| (into.transform_point3(at).abs() - 0.5).max(DVec3::ZERO).length();
            into_rocks.iter().map(to_rock).fold(f64::INFINITY, f64::min)
        };
        let on_box = (0..6 * 121 * 121).map(|i: usize| {
            let mut at = [[-3.0, 3.0][i % 2], (i / 6 % 121) as f64 / 20.0 - 3.0, (i / 6 / 121) as f64 / 20.0 - 3.0];
            at.rotate_left(i / 2 % 3);
            DVec3::from_array(at)
        });
        let finding = stage.expect(&found, InvisibleWall, "Box", on_box.map(distance).fold(0.0, f64::max));
        assert!((distance(stage.to_scene(finding.position)) - stage.metres(finding.size)).abs() < 1e-4);
    }
}

#[test]
fn a_stray_vertex_and_triangles_with_no_area_do_not_stop_the_search() {
    let odd =
        [[DVec3::ONE; 3], [DVec3::ZERO, DVec3::ONE, DVec3::splat(2.0)], [DVec3::Y, DVec3::Y * 2.0, DVec3::X * 1e30]];
    let odd = ("Odd", odd.map(Triangle).to_vec());
    let mut options = fit_options();
    (options.rules, options.speed) = (vec![InvisibleWall, WalkThrough, Rule::Tunnel], Some(40.0));
    options.visual = Some(Mesh::from_parts([floor(), odd.clone()]).unwrap().into());
    let wall = ("Wall", block(DVec3::Z * 7.0, dvec3(4.0, 3.0, 0.1)));
    let found = findings(Mesh::from_parts([floor(), odd, wall]).unwrap(), &options);
    let on_wall = found.iter().filter(|finding| finding.parts == ["Wall"]).map(|finding| finding.rule);
    assert_eq!(on_wall.collect::<Vec<_>>(), [InvisibleWall, Rule::Tunnel], "{:#?}", messages(&found));
}

#[test]
fn what_is_buried_or_within_the_tolerance_raises_nothing() {
    let cube = |base: f64, size: f64| block(DVec3::Y * base, DVec3::splat(size));
    let bottomless = |size: f64| [&cube(0.0, size)[..4], &cube(0.0, size)[6..]].concat();
    let facade =
        quad([dvec3(-10.0, 0.0, -10.0), dvec3(10.0, 0.0, -10.0), dvec3(10.0, 3.0, -10.0), dvec3(-10.0, 3.0, -10.0)]);
    let inward =
        |triangles: Vec<Triangle>| triangles.into_iter().map(|Triangle([a, b, c])| Triangle([a, c, b])).collect();
    let slabs = (0..6).flat_map(|side| {
        let out = DVec3::AXES[side / 2] * [-1.0, 1.0][side % 2];
        let (middle, half) = (out * 2.25, DVec3::splat(2.5) - out.abs() * 2.25);
        cuboid(middle - half, middle + half)
    });
    let twins: [(Parts, Parts); 6] = [
        (vec![floor(), ("Crate", cube(-0.05, 2.1))], vec![floor(), ("Crate", cube(0.0, 2.0))]),
        (vec![floor(), ("Crate", cube(0.0, 3.0)), ("Core", cube(1.0, 1.0))], vec![floor(), ("Crate", bottomless(3.0))]),
        (
            vec![floor(), ("Cellar", cube(-3.0, 2.0))],
            vec![floor(), ("Root", block(dvec3(5.0, -2.0, 0.0), dvec3(1.0, 2.0, 1.0)))],
        ),
        (vec![("Slab", block(DVec3::NEG_Y, dvec3(20.0, 1.0, 20.0)))], vec![floor()]),
        (
            vec![floor(), ("Backing", block(dvec3(0.0, 0.0, -10.5), dvec3(20.0, 3.0, 1.0)))],
            vec![floor(), ("Facade", facade)],
        ),
        (vec![("Shell", slabs.collect())], vec![("Room", inward(cube(-2.0, 4.0)))]),
    ];
    for (stage, (a, b)) in stages().zip(twins.iter().cycle()).chain(stages().zip(twins.iter().cycle().skip(1))) {
        println!("{}", a[a.len() - 1].0);
        expect_none(&stage.two_files(a, b));
        expect_none(&stage.two_files(b, a));
    }
}

#[test]
fn a_roof_of_one_sheet_buries_nothing() {
    for stage in stages() {
        let roof = ("Roof", ground(1, |_, _| 6.0));
        let collision = vec![floor(), roof.clone(), ("Post", block(DVec3::ZERO, dvec3(1.0, 2.0, 1.0)))];
        stage.expect(&stage.two_files(&collision, &vec![floor(), roof]), InvisibleWall, "Post", 2.0);
    }
}

#[test]
fn named_colliders_replace_their_part() {
    let names =
        ["UBX_Crate_01", "ucp_Crate", "USP_Crate.002", "UCX_Crate_00", "Crate-colonly", "Crate-convcolonly.001"];
    let by_option = ["Crate_phys", "CratePhys", "PHYS_Crate_02", "Crate/phys", "Level/UBX_Crate", "Phys.Crate"];
    for (stage, name) in stages().zip(names.into_iter().chain(by_option)) {
        let check = |width: f64| {
            let mut options = stage.options();
            options.collision = NameFilter::new(["phys"]);
            let crates =
                [(6.0, 2.0), (0.0, 2.0), (0.0, width)].map(|(x, size)| block(DVec3::X * x, dvec3(size, 2.0, 2.0)));
            findings(
                stage.mesh(&[floor()].into_iter().chain(["Crate", "Crate", name].into_iter().zip(crates)).collect()),
                &options,
            )
        };
        expect_none(&check(2.0));
        let (large, small) = (check(3.0), check(1.2));
        assert!(stage.expect(&large, InvisibleWall, name, 0.5).triangles.iter().all(|t| (26..38).contains(t)));
        assert!(stage.expect(&small, WalkThrough, "Crate", 0.4).triangles.iter().all(|t| (14..26).contains(t)));
    }
}

#[test]
fn a_convex_collider_fills_its_hollows() {
    for (stage, name) in stages().zip(["UCX_Gate", "Gate-convcolonly"].into_iter().cycle()) {
        let posts = [-1.0, 1.0].map(|x| block(DVec3::X * x, dvec3(0.4, 3.0, 0.4))).concat();
        let with = |name| stage.one_file(&vec![floor(), ("Gate", posts.clone()), (name, posts.clone())]);
        expect_none(&with("UBX_Gate"));
        stage.expect(&with(name), InvisibleWall, name, 0.8);
    }
}

#[test]
fn the_other_rules_see_a_sound_hull_and_not_the_part_that_it_replaces() {
    for stage in stages() {
        // A grid over a dome with a flat top has many points in line and in one plane.
        let dome = ground(16, |x, z| (6.0 - x.abs().max(z.abs()) / 2.0).min(4.0));
        let mut broken = dome.clone();
        broken[100].0.reverse();
        let mut options = stage.options();
        (options.rules, options.skip) = (Vec::new(), vec![InvisibleWall, WalkThrough]);
        assert_eq!(findings(stage.mesh(&vec![("Dome", broken.clone())]), &options).len(), 1);
        expect_none(&findings(stage.mesh(&vec![("Dome", broken), ("UCX_Dome", dome)]), &options));
    }
}

#[test]
fn a_slanted_wall_overfills_its_box_and_the_advice_mends_it() {
    let mesh = demo::mesh();
    let check = |parts: &[&str], kind, splits| {
        let mut options = fit_options();
        options.boxes = Some(boxes::options(parts, kind, splits));
        findings(mesh.clone(), &options)
    };
    expect_none(&findings(mesh.clone(), &fit_options()));
    let found = check(&["Wall"], BoxKind::Aabb, 1);
    assert_eq!(found.len(), 1, "{:#?}", messages(&found));
    assert_eq!((found[0].rule, &found[0].parts[..]), (InvisibleWall, &["Wall3".to_owned()][..]));
    assert!(found[0].message.contains("turning it (--box-kind obb) would bring"), "{}", found[0].message);
    expect_none(&check(&["Wall"], BoxKind::Obb, 1));
    let split = check(&["Wall3"], BoxKind::Aabb, 8);
    assert!(split.len() == 1 && split[0].size < found[0].size / 3.0, "{:#?}", messages(&split));
}

#[test]
fn boxes_that_meet_are_a_finding_each_and_the_splits_advised_are_the_fewest() {
    let wall = |x: f64| {
        let place = DAffine3::from_translation(DVec3::X * x) * DAffine3::from_rotation_y(0.3);
        ("Wall", transformed(&block(DVec3::ZERO, dvec3(4.0, 3.0, 0.2)), place))
    };
    let check = |splits: u32| {
        let mut options = fit_options();
        options.boxes = Some(boxes::options(&["Wall"], BoxKind::Aabb, splits));
        findings(Mesh::from_parts([floor(), wall(0.0), wall(4.0)]).unwrap(), &options)
    };
    let found = check(1);
    assert_eq!(found.len(), 2);
    let advised = found[0].message.split("--box-splits ").nth(1).and_then(|rest| rest.split(')').next()?.parse().ok());
    let advised: u32 = advised.expect(&found[0].message);
    expect_none(&check(advised));
    assert_eq!(check(advised / 2).len(), 2);
}

#[test]
fn the_advice_tells_turning_from_splitting() {
    let corner = [cuboid(DVec3::ZERO, dvec3(5.0, 3.0, 0.3)), cuboid(DVec3::Z * 0.3, dvec3(0.3, 3.0, 5.0))].concat();
    let slanted = |triangles: &[Triangle]| transformed(triangles, DAffine3::from_rotation_y(0.7));
    for (triangles, advice) in [
        (corner.clone(), "(--box-splits 2) would bring it within tolerance, but turning it would not"),
        (slanted(&block(DVec3::ZERO, dvec3(40.0, 3.0, 0.3))), "obb) would bring it within tolerance, but splitting"),
        (
            transformed(&slanted(&corner), DAffine3::from_scale(DVec3::splat(4.0))),
            "(--box-kind obb --box-splits 2) would",
        ),
        (ground(8, |x, z| (x * x + z * z) / 4.0), "neither"),
    ] {
        let mut options = fit_options();
        options.boxes = Some(boxes::options(&["Wall"], BoxKind::Aabb, 1));
        let found = findings(Mesh::from_parts([("Wall", triangles)]).unwrap(), &options);
        assert!(found.len() == 1 && found[0].message.contains(advice), "{advice}: {:#?}", messages(&found));
    }
}

#[test]
fn a_unit_factor_or_a_swapped_axis_is_said_once() {
    let level = |tiles| -> Parts {
        let props = [(-6.0, 1.0), (2.0, 4.0), (7.0, 2.0)]
            .map(|(x, size)| ("Prop", block(dvec3(x, 0.0, size), DVec3::splat(size))));
        [("Floor", ground(tiles, |_, _| 0.0))].into_iter().chain(props).collect()
    };
    let scale = |factor: f64| DMat3::from_diagonal(DVec3::splat(factor));
    let z_up = DMat3::from_rotation_x(FRAC_PI_2);
    for (export, said) in [
        (scale(100.0), "is 100 times larger than what is seen, the unit factor between centimetres and metres, so"),
        (scale(0.0254), "is 39.37 times smaller"),
        (scale(0.001) * DMat3::from_diagonal(dvec3(1.0, 1.1, 1.0)), "is 1000 times smaller"),
        (z_up, "the collision has Z up while what is seen has Y up"),
        (z_up.transpose(), "the collision has Y up while what is seen has Z up"),
        (
            z_up * 0.001,
            "1000 times smaller than what is seen, the unit factor between millimetres and metres, and has Z up",
        ),
    ] {
        let exported = level(1).into_iter().map(|(name, part)| (name, transformed(&part, DAffine3::from_mat3(export))));
        let mut options = fit_options();
        options.visual = Some(Mesh::from_parts(level(5)).unwrap().into());
        let found = findings(Mesh::from_parts(exported).unwrap(), &options);
        assert!(found.len() == 1 && found[0].message.contains(said), "{said}: {:#?}", messages(&found));
    }
    // Neither explains a collision that has only been moved, or whose floor alone is ten times as large.
    let stage = stages().next().unwrap();
    let mut wide = level(1);
    wide[0].1 = transformed(&wide[0].1, DAffine3::from_mat3(scale(10.0)));
    let mut options = fit_options();
    options.visual = Some(Mesh::from_parts(level(1)).unwrap().into());
    let found = findings(Mesh::from_parts(wide).unwrap(), &options);
    assert!(found.len() == 1 && found[0].message.contains("of Floor blocks"), "{:#?}", messages(&found));
    let moved =
        level(1).into_iter().map(|(name, part)| (name, transformed(&part, DAffine3::from_translation(DVec3::Y))));
    assert!(stage.two_files(&moved.collect(), &level(1)).iter().all(|finding| !finding.message.contains("export")));
}

#[test]
fn a_finding_keeps_its_id_when_faces_are_reordered() {
    for mut stage in stages() {
        let mut parts = vec![
            floor(),
            ("Crate", block(DVec3::ZERO, DVec3::splat(2.0))),
            ("UCX_Crate", block(DVec3::X * 0.5, dvec3(2.0, 2.0, 2.0))),
            ("Pane-colonly", block(DVec3::Z * 6.0, dvec3(8.0, 3.0, 0.1))),
        ];
        let ids = |found: Vec<colliscope::check::Finding>| found.into_iter().map(|each| each.id).collect::<Vec<_>>();
        let before = ids(stage.one_file(&parts));
        for (_, triangles) in &mut parts {
            stage.rng.shuffle(triangles);
            triangles.iter_mut().for_each(|triangle| triangle.0.rotate_left(stage.rng.usize(0..3)));
        }
        assert_eq!(before.len(), 3);
        assert_eq!(ids(stage.one_file(&parts)), before);
    }
}
