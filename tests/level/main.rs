//! Levels as lists of bodies, through the public API: from names, from what files declare, and from engines.

mod declared;
mod export;
#[cfg(feature = "fbx")]
mod fbx;
mod godot;
mod map;
mod names;
#[path = "../support/mod.rs"]
pub mod support;

use std::path::{Path, PathBuf};

use colliscope::check::{CheckOptions, Rule, Severity};
use colliscope::glam::DVec3;
use colliscope::level::{Body, Level, LevelOptions};
use colliscope::{Progress, import};

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// With the file's warnings and the level's.
fn read_with(name: &str, bytes: impl AsRef<[u8]>, options: &LevelOptions) -> (Level, String) {
    let model = import::load_bytes(name, bytes.as_ref()).unwrap();
    let of_file = model.warnings.clone();
    let level = model.into_level(options, &Progress::default()).unwrap();
    let warnings = [&of_file[..], level.warnings()].concat().join("\n");
    (level, warnings)
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> (Level, String) {
    read_with(name, bytes, &LevelOptions::default())
}

/// Each body that collides, as its name, kind and shape.
fn census(level: &Level) -> Vec<String> {
    let colliding = level.bodies().iter().filter(|body| body.collides);
    colliding.map(|body| format!("{}: {} {}", body.name, body.kind.name(), body.shape.name())).collect()
}

#[track_caller]
fn body<'a>(level: &'a Level, name: &str) -> &'a Body {
    let named = || level.bodies().iter().filter(|body| body.name == name);
    named().find(|body| body.collides).or(named().next()).unwrap_or_else(|| panic!("no {name} in {:?}", census(level)))
}

/// The name of the first body on a segment.
fn first_on(level: &Level, from: impl Into<DVec3>, to: impl Into<DVec3>) -> Option<&str> {
    level.queries(u32::MAX).ray(from.into(), to.into()).map(|hit| level.body_of(hit.triangle).name.as_str())
}

/// The rules of the findings that are at least this severe.
fn rules_raised(level: &Level, options: &CheckOptions, least: Severity) -> Vec<Rule> {
    let report = level.check(options, &Progress::default()).unwrap();
    let mut rules: Vec<Rule> = report.findings().iter().filter(|it| it.severity >= least).map(|it| it.rule).collect();
    rules.sort();
    rules.dedup();
    rules
}

/// A folder of other people's files, for the tests that are run by hand.
fn folder_from(variable: &str) -> Option<PathBuf> {
    let folder = std::env::var_os(variable).map(PathBuf::from);
    if folder.is_none() {
        support::skipped(&format!("${variable} is not set"));
    }
    folder
}
