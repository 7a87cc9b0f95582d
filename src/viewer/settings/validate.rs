//! The range of every number, checked once for flags and scene files alike.

use anyhow::{bail, ensure};
use toml::Value;

use super::Settings;
use crate::boxes::BoxOptions;

/// The longest side of a picture, in pixels.
pub const LARGEST_PICTURE: u32 = 8192;
/// Far past any real scene, yet small enough that its square is still an `f32`.
const LARGEST_NUMBER: f64 = 1e18;

impl Settings {
    pub fn validate(&self) -> anyhow::Result<()> {
        for (key, value) in self.changes()? {
            ensure!(is_tame(&value), "{key} must be finite and below {LARGEST_NUMBER:e}");
        }
        self.validate_play()?;
        self.character.validate()?;
        self.recording.validate()?;

        let Self { grid, probe, throw, camera, view, .. } = self;
        let above_zero = [
            ("the cell size", grid.cell_size),
            ("the length of the normals", self.normals.length),
            ("the tick rate", Some(throw.tick_rate)),
        ];
        require(above_zero, "above zero", |value| value > 0.0)?;
        let not_negative =
            [("the probe's radius", probe.radius), ("gravity", throw.gravity), ("friction", Some(throw.friction))];
        require(not_negative, "zero or more", |value| value >= 0.0)?;
        let shares = [("the bounce", Some(throw.bounce)), ("the opacity", Some(view.opacity))];
        require(shares, "from 0 to 1", |value| (0.0..=1.0).contains(&value))?;
        require([("the picture's scale", Some(view.scale))], "from 0.25 to 8", |value| (0.25..=8.0).contains(&value))?;
        let splits = self.boxes.part_fits.iter().map(|fit| fit.splits).chain([self.boxes.splits]);
        require(
            splits.map(|splits| ("the number of box splits", Some(splits.into()))),
            &format!("from 1 to {}", BoxOptions::MAX_SPLITS),
            |value| (1.0..=BoxOptions::MAX_SPLITS.into()).contains(&value),
        )?;
        let least_height = probe.radius.unwrap_or(0.0) * 2.0;
        require([("the probe's height", probe.height)], "at least twice its radius", |value| value >= least_height)?;

        probe.shape(0.0, self.up)?;

        let size = view.resolution;
        ensure!(
            size.min_element() >= 1 && size.max_element() <= LARGEST_PICTURE,
            "each side of the picture must be from 1 to {LARGEST_PICTURE} pixels, not {}x{}",
            size.x,
            size.y
        );
        ensure!(camera.direction != Some(glam::DVec3::ZERO), "the camera's direction must not be 0,0,0");
        ensure!(
            camera.position.is_none() || camera.position != camera.focal_point,
            "the camera must not stand on its focal point"
        );
        ensure!(view.ruler.len() <= 2, "the ruler has two ends, not {}", view.ruler.len());
        Ok(())
    }
}

pub(super) fn require<'a>(
    values: impl IntoIterator<Item = (&'a str, Option<f64>)>,
    wanted: &str,
    is_sound: impl Fn(f64) -> bool,
) -> anyhow::Result<()> {
    for (name, value) in values {
        if let Some(value) = value.filter(|&value| !is_sound(value)) {
            bail!("{name} must be {wanted}, not {value}");
        }
    }
    Ok(())
}

fn is_tame(value: &Value) -> bool {
    match value {
        Value::Float(number) => number.abs() < LARGEST_NUMBER,
        Value::Array(values) => values.iter().all(is_tame),
        Value::Table(table) => table.values().all(is_tame),
        _ => true,
    }
}
