//! The picture of `--reference`, which an earlier release may have drawn.

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::ArgMatches;

use crate::viewer::render::Image;
use crate::viewer::saved::png;
use crate::viewer::saved::scene_file::{self, Opening};
use crate::viewer::settings::{Layer, Settings};

pub struct Reference {
    path: PathBuf,
    pub image: Image,
    /// The scene that it carries, if that is of format 1.
    pub of_version_1: Option<Settings>,
}

impl Reference {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let read = || {
            let bytes = std::fs::read(path)?;
            let of_version_1 = scene_file::of_version_1_picture(&bytes);
            anyhow::Ok(Self { path: path.to_owned(), image: png::decode(&bytes)?, of_version_1 })
        };
        read().with_context(|| format!("the reference {}", path.display()))
    }

    pub fn renewal_advice(&self) -> Option<String> {
        self.of_version_1.as_ref().map(|_| {
            format!(
                "The reference is from an earlier release. The picture was drawn in its look, but a legend, the panel \
                 or a corrected overlay may still differ. If nothing else does, renew it: run this command with \
                 `-o {}` in place of `--reference`.",
                self.path.display()
            )
        })
    }
}

/// Gives the settings what release 1 chose where the user did not, since today's defaults differ.
pub fn take_the_look_of(old: &Settings, opening: &mut Opening, flags: &ArgMatches) {
    let is_left_open = |names: &[&str]| !names.iter().any(|name| flags.contains_id(name));
    let (is_saved, settings) = (opening.saved_as.is_some(), &mut opening.settings);
    if is_left_open(&["look"]) {
        settings.view.look = old.view.look;
    }
    if is_saved {
        return;
    }
    if is_left_open(&["color-by"]) {
        settings.view.color_by = old.view.color_by;
    }
    if is_left_open(&["fit"]) {
        settings.character.fit = old.character.fit;
    }
    if is_left_open(&["show", "only"]) {
        // A view of the demo has this layer, which release 1 lacked.
        settings.layers.remove(&Layer::Bare);
    }
    if is_left_open(&["caption"]) {
        settings.view.caption = None;
    }
    if is_left_open(&["camera-position", "camera-focal-point", "camera-direction"]) {
        (settings.camera.position, settings.camera.focal_point) = (old.camera.position, old.camera.focal_point);
    }
    settings.probe.position = settings.probe.position.or(old.probe.position);
    settings.probe.radius =
        settings.probe.radius.or(old.probe.radius.filter(|_| settings.probe.height == old.probe.height));
}
