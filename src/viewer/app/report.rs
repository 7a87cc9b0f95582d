//! The pictures of the report: a map of the level, and each cause.

use std::collections::HashMap;

use glam::UVec2;

use super::{App, picture};
use crate::Progress;
use crate::check::{Cause, Report, Rule};
use crate::viewer::render::{Gl, Renderer};
use crate::viewer::saved::png;
use crate::viewer::settings::{Layer, Settings, ShownShape};

const PICTURE_SIZE: UVec2 = UVec2::new(720, 450);
const MAP_SIZE: UVec2 = UVec2::new(1100, 700);
/// Keeps the page to a few megabytes, and the wait to seconds without a graphics card.
const MOST_PICTURES: usize = 40;

/// A PNG of the worst causes by their ids, and the map. The scene's settings are left as they were.
pub fn pictures(
    gl: &Gl,
    renderer: &mut Renderer,
    app: &mut App,
    findings: &Report,
    progress: &Progress,
) -> anyhow::Result<HashMap<String, Vec<u8>>> {
    let before = app.scene.settings.clone();
    let mut plain = before.clone();
    (plain.view.resolution, plain.view.scale, plain.view.panel) = (PICTURE_SIZE, 1.0, false);
    (plain.camera, plain.check.finding, plain.view.clip_plane, plain.view.triangle) = Default::default();
    (plain.view.caption, plain.view.verdict) = (None, None);
    // The rules look at what collides, and glass over what is seen would blur that.
    plain.check.shape = ShownShape::Collision;
    plain.show_only(&[Layer::Mesh, Layer::Edges, Layer::BackFaces, Layer::Findings, Layer::Axes]);
    plain.recording = Default::default();
    let of_recordings = [Layer::Replay, Layer::Trails, Layer::RecordedContacts, Layer::RecordedQueries];
    plain.set_layers(&of_recordings, app.scene.replay().is_some());

    let mut map = plain.clone();
    (map.view.resolution, map.view.cull_back_faces) = (MAP_SIZE, true);
    map.layers.insert(Layer::Edges, false);
    let of_cause = |cause: &Cause| {
        let mut settings = plain.clone();
        settings.check.finding = Some(cause.id.clone());
        if matches!(cause.rule, Rule::InvisibleWall | Rule::WalkThrough) {
            settings.check.shape = ShownShape::Both;
        }
        (cause.id.clone(), settings)
    };
    let causes = findings.causes().iter().take(MOST_PICTURES).map(of_cause);
    let wanted: Vec<(String, Settings)> = [(Report::OVERVIEW.to_owned(), map)].into_iter().chain(causes).collect();

    let count = wanted.len();
    let take = |(done, (key, settings)): (usize, (String, Settings))| {
        app.scene.settings = settings;
        if key == Report::OVERVIEW {
            let camera = app.scene.chosen().map_camera(findings, &app.scene.view(MAP_SIZE.as_dvec2()));
            app.scene.set_camera(camera);
            app.scene.settings.view.clip_plane = app.scene.chosen().map_cut(findings);
        }
        let png = png::encode(&picture::take(gl, renderer, app)?, None)?;
        progress.begin("Drawing the findings", count)?;
        progress.advance(done + 1)?;
        Ok((key, png))
    };
    let pictures = wanted.into_iter().enumerate().map(take).collect();
    app.scene.settings = before;
    pictures
}
