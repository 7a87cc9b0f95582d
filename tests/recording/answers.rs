//! `wrong-answer`.

use colliscope::glam::DVec3;
use serde_json::{Value, json};

use crate::{Script, cuboid, point, rotation, sheet, sphere};

/// A floor at zero, and a player who stands on it.
fn room() -> Script {
    let player = json!({"capsule": {"radius": 0.4, "height": 1.8}});
    let script = Script::new().fixed("Floor", cuboid([5.0, 1.0, 5.0]), [0.0, -1.0, 0.0]).moving("Player", player);
    script.path("Player", [[0.0, 0.9, 0.0]; 2])
}

/// The differences that are found for a query from 2 m above the floor to 2 m below, with some fields changed.
fn differences(script: Script, changes: Value) -> Vec<f64> {
    let mut query = json!({"op": "ray", "from": [0, 2, 0], "to": [0, -2, 0], "by": "Player"});
    query.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    script.line(query).findings().iter().map(|finding| (finding.size * 100.0).round() / 100.0).collect()
}

#[test]
fn each_op_is_held_to_the_exact_answer() {
    for (changes, expected) in [
        (json!({}), None),
        (json!({"hit": {"t": 0.5}}), None),
        (json!({"hit": {"t": 0.501}}), None),
        (json!({"hit": {"point": [0, 0, 0]}}), None),
        (json!({"hit": true}), None),
        (json!({"hit": null}), Some(2.0)),
        (json!({"hit": {"t": 0.55}}), Some(0.2)),
        (json!({"hit": {"t": 0.45}}), Some(0.2)),
        (json!({"hit": {"t": 0.45}, "margin": 0.2}), None),
        (json!({"hit": null, "mask": 2}), None),
        (json!({"hit": null, "ignores": ["Floor"]}), None),
        (json!({"hit": {"t": 0.5}, "mask": 2}), Some(2.0)),
        (json!({"hit": {"t": 0.05}}), Some(1.8)),
        (json!({"hit": {"t": 0.05}, "by": null}), None),
        (json!({"op": "sweep", "radius": 0.4, "hit": {"t": 0.4}}), None),
        (json!({"op": "sweep", "radius": 0.4, "hit": {"t": 0.5}}), Some(0.4)),
        (json!({"op": "sweep", "half_extents": [1, 0.8, 1], "hit": {"t": 0.3}}), None),
        (json!({"op": "sweep", "radius": 0.4, "height": 1.6, "hit": null}), Some(2.8)),
        (json!({"op": "slide", "radius": 0.5, "end": [0, 0.5, 0]}), None),
        (json!({"op": "slide", "radius": 0.5, "end": [0, -2, 0]}), Some(2.5)),
        (json!({"op": "slide", "radius": 0.5, "to": [3, 2, 0], "end": [1, 2, 0]}), Some(2.0)),
        (json!({"op": "closest", "at": [3, 2, 0], "distance": 2}), None),
        (json!({"op": "closest", "at": [3, 2, 0], "distance": 2.5}), Some(0.5)),
        (json!({"op": "closest", "at": [3, 2, 0], "distance": 1.5}), Some(0.5)),
        (json!({"op": "contact", "at": [3, 0.2, 0], "radius": 0.5, "depth": 0.3}), None),
        (json!({"op": "contact", "at": [3, 0.2, 0], "radius": 0.5, "hit": null}), Some(0.3)),
        (json!({"op": "contact", "at": [3, 2, 0], "radius": 0.5, "depth": 0.1}), Some(0.1)),
    ] {
        assert_eq!(differences(room(), changes.clone()), Vec::from_iter(expected), "{changes}");
    }
}

#[test]
fn the_message_gives_both_answers_and_a_fault_that_lasts_is_one_finding() {
    let miss = json!({"op": "ray", "from": [0, 2, 0], "to": [0, -2, 0], "by": "Player", "hit": null});
    let [found] = &(0..20).fold(room(), |script, _| script.line(miss.clone()).tick()).findings()[..] else { panic!() };
    assert!(
        found.message.starts_with("A ray by Player in tick 1 missed, but it meets Floor after 2 m"),
        "{}",
        found.message
    );
}

#[test]
fn engines_may_differ_on_grazes_backs_insides_and_platforms() {
    let agrees = |script: &Script, changes: Value| differences(script.clone(), changes).is_empty();
    for hit in [json!(null), json!({"t": 0.5})] {
        assert!(agrees(&room(), json!({"from": [4.998, 2, 0], "to": [4.998, -2, 0], "hit": hit})));
    }
    for hit in [json!(null), json!({"t": 0}), json!({"t": 0.5})] {
        assert!(agrees(&room(), json!({"from": [0, -1, 0], "to": [0, -3, 0], "hit": hit})));
    }
    let upward = json!({"from": [0, -2, 0], "to": [0, 2, 0], "hit": null});
    assert!(agrees(&Script::new().fixed("Deck", sheet(true), [0.0; 3]), upward.clone()));
    assert!(!agrees(&Script::new().fixed("Deck", sheet(false), [0.0; 3]), upward));
    let lifted = room().path("Floor", [[0.0, -0.6, 0.0]]);
    assert_eq!([0.4, 0.45, 0.5].map(|t| agrees(&lifted, json!({"hit": {"t": t}}))), [true, false, true]);
    assert!(agrees(&lifted.tick(), json!({"hit": {"t": 0.4}})));
}

#[test]
fn a_shape_in_each_form_is_where_its_numbers_say() {
    for (shape, top) in [
        (sphere(1.0), 1.0),
        (json!({"capsule": {"radius": 0.5, "height": 2.4}}), 1.2),
        (json!({"cylinder": {"radius": 1, "height": 1}}), 0.5),
        (json!({"hull": {"points": [[-1, 0, -1], [1, 0, -1], [0, 0, 1], [0, 0.8, 0], [0, 0.1, 0]]}}), 0.8),
        (json!({"mesh": {"points": [[-1, 0.3, -1], [0, 0.3, 1], [1, 0.3, -1]]}}), 0.3),
        (json!({"heightfield": {"columns": 3, "heights": [null, 0, 0, 0, 0.6, 0, 0, 0, 0]}}), 0.6),
        (json!({"plane": {}}), 0.0),
        (
            json!({"compound": [{"shape": cuboid([0.1, 1.0, 1.0]), "at": [0, 1, 0], "rotation": [0, 0, 1, 1], "scale": [2, 1, 1]}]}),
            1.2,
        ),
    ] {
        let script = Script::new().fixed("Shape", shape.clone(), [0.0; 3]).tick().tick();
        let t = (2.0 - top) / 4.0;
        assert_eq!(differences(script.clone(), json!({"hit": {"t": t}})), [0.0; 0], "{shape}");
        assert_eq!(differences(script.clone(), json!({"hit": {"t": t - 0.1}})), [0.4], "{shape}");
        let level = script.recording().level_at(1, &Default::default(), &Default::default()).unwrap();
        let hit = level.queries(u32::MAX).ray(DVec3::Y * 2.0, DVec3::Y * -2.0).unwrap();
        assert!((hit.t - t).abs() < 1e-6 && level.body_of(hit.triangle).name == "Shape", "{shape}");
    }
}

#[test]
fn the_slab_test_is_never_called_wrong_and_a_spoilt_one_always_is() {
    let (mut random, mut hits) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..300 {
        let (half, turn, at) = (point(&mut random, 1.5).abs() + 0.2, rotation(&mut random), point(&mut random, 300.0));
        let [from, to] = [(); 2].map(|()| point(&mut random, 1.0).normalize() * 4.0);
        let entry = |grown: f64| {
            let [entry, exit] = crate::slab_test(half + grown, from, to);
            Some(entry).filter(|&t| t > 0.0 && t < exit.min(1.0))
        };
        let script = Script::new()
            .fixed("Box", cuboid(half.into()), at.into())
            .line(json!({"body": "Box", "rotation": turn}))
            .tick();
        let is_wrong = |t: Option<f64>| {
            let hit = t.map(|t| json!({"t": t}));
            !differences(script.clone(), json!({"from": at + turn * from, "to": at + turn * to, "hit": hit})).is_empty()
        };
        assert!(!is_wrong(entry(0.0)));
        if entry(-0.03).is_some() {
            assert!(is_wrong(None) && is_wrong(entry(0.05)));
            hits += 1;
        }
    }
    assert!(hits > 20, "{hits}");
}
