//! Severity by effect, what is one cause, and what must not change the findings.

use colliscope::check::{CheckOptions, Report, Rule, Severity, check};
use colliscope::geometry::Triangle;
use colliscope::glam::{DQuat, DVec3, dvec3};
use colliscope::{Mesh, import};

use crate::scene::{Placement, Scene, check_text, floor, moved, plain_floor, reversed, tile, without_side};
use crate::support::{cuboid, point, quad, rotation};

const FAULTS: &str = include_str!("../../assets/faults.obj");

fn checked(parts: Vec<(&str, Vec<Triangle>)>, options: &CheckOptions) -> Report {
    check(Mesh::from_parts(parts).unwrap(), options).unwrap()
}

fn causes(report: &Report) -> Vec<(Rule, Severity, usize)> {
    report.causes().iter().map(|cause| (cause.rule, cause.severity, cause.count)).collect()
}

fn on_floor(name: &str, prop: Vec<Triangle>) -> Report {
    checked(vec![("Floor", plain_floor(6)), (name, prop)], &CheckOptions::default())
}

#[test]
fn what_the_agent_steps_over_is_a_note_but_not_in_a_model_of_that_size() {
    let stud = reversed(&cuboid(DVec3::ONE, DVec3::ONE + 0.08));
    assert_eq!(causes(&on_floor("Stud", stud.clone())), [(Rule::InsideOut, Severity::Note, 1)]);
    assert_eq!(
        causes(&checked(vec![("Stud", stud)], &CheckOptions::default())),
        [(Rule::InsideOut, Severity::Warning, 1)]
    );
    let mat = |side: f64| on_floor("Mat", cuboid(dvec3(1.2, 0.0, 1.2), dvec3(1.2 + side, 0.045, 1.2 + side)));
    assert_eq!(
        [causes(&mat(0.25)), causes(&mat(0.6))],
        [Severity::Note, Severity::Warning].map(|it| [(Rule::Lip, it, 1)])
    );
}

#[test]
fn a_tuft_with_no_collider_is_a_note_a_stool_a_warning_and_a_wall_an_error() {
    let card = quad([(1.0, 0.0), (1.3, 0.0), (1.3, 0.4), (1.0, 0.4)].map(|(x, y)| dvec3(x, y, 1.0)));
    let block = |size: DVec3| cuboid(dvec3(1.0, 0.0, 1.0), dvec3(1.0, 0.0, 1.0) + size);
    let props = [card, block(dvec3(0.5, 0.3, 0.5)), block(dvec3(3.0, 2.0, 0.3))];
    for (prop, severity) in props.into_iter().zip([Severity::Note, Severity::Warning, Severity::Error]) {
        let mut options = CheckOptions::default();
        options.visual = Some(Mesh::from_parts([("Floor", plain_floor(6)), ("Prop", prop)]).unwrap().into());
        assert_eq!(causes(&checked(vec![("Floor", plain_floor(6))], &options)), [(Rule::WalkThrough, severity, 1)]);
    }
}

#[test]
fn what_has_no_collider_is_an_error_only_if_it_would_stop_or_bear_the_agent() {
    let block = |min: [f64; 3], max: [f64; 3]| cuboid(min.into(), max.into());
    let pole = |x: f64| block([x, 0.0, 2.0], [x + 0.1, 2.2, 2.1]);
    let rng = &mut fastrand::Rng::with_seed(1);
    let leaf = |_| {
        let (place, turn) = (point(rng, 0.5) + dvec3(3.0, 1.0, 2.0), rotation(rng));
        quad([DVec3::ZERO, DVec3::X, DVec3::X + DVec3::Y, DVec3::Y].map(|corner| place + turn * (2.0 * corner - 1.0)))
    };
    let tube = |height: f64| without_side(without_side(block([1.0, height, 2.0], [4.0, height + 0.6, 2.8]), 1), 0);
    let props = [
        ("beam of light", tube(0.5), Severity::Warning),
        ("slanted beam", moved(&tube(0.0), |at| at + DVec3::Y * (at.x - 1.0) * 0.5), Severity::Warning),
        ("duct", tube(0.0), Severity::Error),
        ("flag", [pole(2.0), block([2.1, 1.4, 2.0], [3.2, 2.2, 2.1])].concat(), Severity::Warning),
        ("lamp shade", block([2.0, 1.5, 2.0], [3.0, 2.5, 3.0]), Severity::Warning),
        ("bush", (0..40).flat_map(leaf).collect(), Severity::Warning),
        ("picket fence", (0..8).flat_map(|nth| pole(1.0 + 0.5 * f64::from(nth))).collect(), Severity::Error),
        ("railing", [pole(1.0), pole(4.0), block([1.1, 0.95, 2.0], [4.0, 1.05, 2.1])].concat(), Severity::Error),
        ("barrel", block([2.0, 0.0, 2.0], [2.6, 1.0, 2.6]), Severity::Error),
        ("jetty", block([6.0, -0.1, 2.0], [9.0, 0.0, 2.4]), Severity::Error),
    ];
    for (name, prop, severity) in props {
        let mut options = CheckOptions::default();
        (options.spawn, options.rules) = (Some(dvec3(5.0, 0.0, 5.0)), vec![Rule::WalkThrough]);
        options.visual = Some(Mesh::from_parts([("Floor", plain_floor(6)), ("Prop", prop)]).unwrap().into());
        let report = checked(vec![("Floor", plain_floor(6))], &options);
        assert_eq!(causes(&report), [(Rule::WalkThrough, severity, 1)], "{name}: {report}");
    }
}

#[test]
fn a_pile_of_mats_has_its_lip_and_hides_no_crack_beside_it() {
    let mat = |nth: u32| tile([1.0, 2.0], [1.0, 2.0], 0.000_2 * f64::from(nth));
    let ground = [tile([0.0, 3.0], [0.0, 4.0], 0.0), tile([3.01, 6.0], [0.0, 4.0], 0.0)].concat();
    let report =
        checked(vec![("Floor", ground), ("Mats", (1..=100).flat_map(mat).collect())], &CheckOptions::default());
    let sizes: Vec<_> = report.findings().iter().map(|it| (it.rule, (it.size * 1e3).round())).collect();
    assert_eq!(sizes, [(Rule::Lip, 20.0), (Rule::Crack, 10.0)]);
}

#[test]
fn a_hole_or_a_flipped_face_is_an_error_only_where_the_agent_fits() {
    for (scale, severity) in [(0.7, Severity::Warning), (0.9, Severity::Error)] {
        for (rule, is_missing) in [(Rule::Hole, true), (Rule::Flipped, false)] {
            let spoilt = |tile: Vec<Triangle>| if is_missing { Vec::new() } else { reversed(&tile) };
            let ground = moved(&floor(6, |at, tile| if at == [2.0, 2.0] { spoilt(tile) } else { tile }), |p| p * scale);
            let report = checked(vec![("Floor", ground.clone())], &CheckOptions::default());
            assert_eq!(causes(&report), [(rule, severity, 1)]);
            assert_eq!(report.causes()[0].message.contains("lets players through"), severity == Severity::Error);
            if is_missing {
                let wall = checked(vec![("Wall", moved(&ground, |p| dvec3(p.x, p.z, 0.0)))], &CheckOptions::default());
                assert_eq!(causes(&wall), [(rule, Severity::Warning, 1)], "the agent is taller than that");
            }
        }
    }
}

#[test]
fn one_fault_in_a_prop_that_is_placed_fifty_times_is_one_cause_in_parts_or_merged() {
    let crates: Vec<Vec<Triangle>> = (0..50)
        .map(|index| {
            let place = dvec3(f64::from(index / 7), 0.0, f64::from(index % 7)) * 6.0 + dvec3(3.0, 0.0, 3.0);
            let turn = DQuat::from_rotation_y(f64::from(index));
            moved(&without_side(cuboid(DVec3::ZERO, dvec3(0.6, 1.0, 0.7)), 3), |p| place + turn * p)
        })
        .collect();
    let level = vec![
        ("Floor", tile([0.0, 60.0], [0.0, 60.0], 0.0)),
        ("Bin", without_side(cuboid(dvec3(55.0, 0.0, 55.0), dvec3(57.0, 1.0, 57.0)), 3)),
    ];
    for props in [crates.iter().map(|it| ("Crate", it.clone())).collect(), vec![("Crates", crates.concat())]] {
        let report = checked([level.clone(), props].concat(), &CheckOptions::default());
        assert_eq!(causes(&report), [(Rule::Hole, Severity::Error, 1), (Rule::Hole, Severity::Warning, 50)]);
        assert!(report.causes().iter().all(|cause| report.findings_of(&cause.id).count() == cause.count));
    }
}

#[test]
fn a_seam_is_one_cause_and_faults_far_apart_are_two() {
    let wavy = |p: DVec3| p + DVec3::X * if p.x == 0.0 && p.z % 4.0 == 2.0 { 0.001 } else { 0.0 };
    let strip =
        |x: f64| (0..20).flat_map(|z| tile([x, x + 3.0], [f64::from(z), f64::from(z + 1)], 0.0)).collect::<Vec<_>>();
    let seam = checked(vec![("Grass", strip(-3.0)), ("Road", moved(&strip(0.0), wavy))], &CheckOptions::default());
    assert_eq!(causes(&seam), [(Rule::Crack, Severity::Warning, 5)]);
    let pierced = floor(9, |at, tile| if [[1.0, 1.0], [7.0, 7.0]].contains(&at) { Vec::new() } else { tile });
    assert_eq!(
        causes(&checked(vec![("Floor", pierced)], &CheckOptions::default())),
        [(Rule::Hole, Severity::Error, 1); 2]
    );
}

#[test]
fn a_notch_in_a_wall_is_a_hole_unless_it_is_a_doorway_to_more_floor() {
    let panel =
        |x: f64, y: f64| quad([(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(u, v)| dvec3(x + u, y + v, 0.0)));
    let cells = (0..10).filter(|&cell| cell != 2).map(|cell| (f64::from(cell % 5), f64::from(cell / 5)));
    let wall: Vec<Triangle> = cells.flat_map(|(x, y)| panel(x + 0.3, y - 0.1)).collect();
    let mut options = CheckOptions::default();
    (options.spawn, options.rules) = (Some(dvec3(3.0, 0.0, 3.0)), vec![Rule::Hole]);
    for (far, holes) in [(-0.05, 1), (-6.0, 0)] {
        let report = checked(vec![("Floor", tile([0.0, 6.0], [far, 6.0], 0.0)), ("Wall", wall.clone())], &options);
        assert_eq!(report.findings().len(), holes, "{report}");
    }
}

#[test]
fn a_box_round_the_level_hides_nothing() {
    let bounds = Scene::default().with("Bounds", cuboid(DVec3::splat(-50.0), DVec3::splat(50.0)));
    let ids = |text: &str| -> Vec<String> {
        check_text(text, &CheckOptions::default()).findings().iter().map(|finding| finding.id.clone()).collect()
    };
    assert_eq!(ids(&format!("{FAULTS}{}", bounds.export(&Placement::default(), 0))), ids(FAULTS));
}

#[test]
fn loose_cards_make_no_cracks_at_any_size() {
    for size in [0.3, 1.5] {
        let rng = &mut fastrand::Rng::with_seed(1);
        let card = |_| {
            let (place, turn) =
                (dvec3(rng.f64(), 0.0, rng.f64()) * 4.0 * size, DQuat::from_rotation_y(rng.f64() * 7.0));
            quad([DVec3::ZERO, DVec3::X, DVec3::X + DVec3::Y, DVec3::Y].map(|corner| place + turn * corner * size))
        };
        let report = checked(
            vec![("Floor", tile([-9.0, 9.0], [-9.0, 9.0], 0.0)), ("Grass", (0..300).flat_map(card).collect())],
            &CheckOptions::default(),
        );
        assert!(report.findings().iter().all(|finding| finding.rule != Rule::Crack), "{report}");
    }
}

#[test]
fn far_out_a_thin_triangle_is_not_degenerate_but_a_flat_one_is() {
    for (height, count) in [("0.00002", 0), ("0", 1)] {
        let near = Scene::default().with("Floor", plain_floor(3)).export(&Placement::default(), 0);
        let text = format!("{near}v 200 0 0\nv 201 0 0\nv 200.5 0 {height}\nf -3 -1 -2\n");
        assert_eq!(check_text(&text, &CheckOptions::default()).findings().len(), count);
    }
}

#[test]
fn markers_are_a_mesh_with_a_named_pin_standing_on_each_cause() {
    let report = check_text(FAULTS, &CheckOptions::default());
    let pins = import::load_bytes("markers.glb", &report.markers()).unwrap().mesh;
    assert_eq!(pins.parts().len(), report.causes().len());
    for (pin, cause) in pins.parts().iter().zip(report.causes()) {
        let tip = pin.bounds.center().with_y(pin.bounds.min.y);
        assert!(pin.name.ends_with(&cause.id) && tip.distance(cause.position) < 1e-4, "{}", pin.name);
    }
}
