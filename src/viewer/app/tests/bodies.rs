//! The Bodies section.

use super::*;

#[test]
fn bodies_are_filtered_inspected_and_masked() {
    let yard = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/level/yard.map");
    let mut session = Session::open(Settings::for_files(vec![yard]), Use::Picture);
    assert!(session.has("worldspawn line 36"));
    session.click("Show layer 2");
    assert!(!session.has("worldspawn line 36"));

    session.click("7 fixed");
    assert!(!session.has("worldspawn line 17"));
    session.click("trigger_hurt line 113");
    assert!(session.has("convex hull"));

    // The clip brush stops a ray until its layer is taken out of the mask.
    let first_hit = |session: &Session| {
        let level = session.scene().collision().level().unwrap();
        level.queries(u32::MAX).ray(dvec3(-110.0, -111.0, 99.0), dvec3(-110.0, -111.0, -9.0)).unwrap().point.z.round()
    };
    assert_eq!(first_hit(&session), 64.0);
    session.click("What collides");
    session.click("Collide with layer 2");
    assert_eq!(first_hit(&session), 0.0);
}
