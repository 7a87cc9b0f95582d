//! The demo character in assets/.

use colliscope::Progress;
use colliscope::character::FitOver;
use colliscope::glam::DVec3;
use fastrand::Rng;

use crate::files::{DEMO, demo, load};
use crate::measure::{corners, corners_outside, fitted, random_pose};

#[test]
fn the_asset_is_what_the_generator_writes() {
    assert!(crate::humanoid::file() == DEMO, "run `cargo run --no-default-features --example make_character`");
}

#[test]
fn it_stands_on_the_origin_and_its_clips_loop() {
    let (bounds, character) = (load(DEMO).mesh.bounds(), demo());
    assert!(bounds.min.y.abs() < 1e-6 && (bounds.max.y - 1.8).abs() < 1e-6 && bounds.center().x.abs() < 1e-6);
    for (index, clip) in character.clips().iter().enumerate() {
        assert_eq!(character.pose(Some(index), 0.0), character.pose(Some(index), clip.duration));
    }
}

#[test]
fn in_the_walk_a_sole_stays_on_ground_that_passes_at_walking_speed() {
    let character = demo();
    let at = |time: f64| corners(&character.mesh(&character.pose(Some(1), time)));
    for frame in 0..30 {
        let [now, next] = [frame, frame + 1].map(|frame| at(f64::from(frame) / 30.0));
        assert!(now.iter().all(|corner| corner.y > -0.01), "frame {frame} sinks");
        let is_planted = |(a, b): (&DVec3, &DVec3)| a.y < 0.01 && ((b - a) * 30.0).distance(DVec3::Z * -1.4) < 0.15;
        assert!(now.iter().zip(&next).any(is_planted), "frame {frame} slides");
    }
}

#[test]
fn its_hitboxes_are_tight_and_hold_it_throughout() {
    let (character, mut rng) = (demo(), Rng::with_seed(1));
    let hitboxes = fitted(&character, FitOver::Clips);
    let report = hitboxes.report(&character.pose(None, 0.0), &Progress::default()).unwrap();
    assert_eq!(report.boxes.len(), 17);
    assert!(report.volume <= 0.9 * report.joint_aligned_volume.unwrap(), "{report}");
    for _ in 0..40 {
        assert_eq!(corners_outside(&character, &hitboxes, &random_pose(&mut rng, &character)), []);
    }
}
