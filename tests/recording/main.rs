//! Recordings: their format, the four rules, and real runs in Godot and Rapier.

mod answers;
mod engines;
mod format;
mod motion;
mod snags;
mod writer;

use std::path::{Path, PathBuf};

use colliscope::check::{CheckOptions, Finding, Rule};
use colliscope::glam::{DQuat, DVec3};
use colliscope::recording::Recording;
use serde_json::{Value, json};

const HEADER: &str = "{\"colliscope_recording\": 1}\n";
const RULES: [Rule; 4] = [Rule::PassedThrough, Rule::Sunk, Rule::Snag, Rule::WrongAnswer];

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Those of the four rules, in the order of their ticks.
fn findings_of(recording: &Recording) -> Vec<Finding> {
    let mut options = CheckOptions::default();
    (options.world, options.rules) = (recording.world(), RULES.to_vec());
    let mut findings = recording.check(&Default::default(), &options, &Default::default()).unwrap().findings().to_vec();
    findings.sort_by_key(|finding| finding.tick);
    findings
}

/// A recording in the making.
#[derive(Clone)]
struct Script {
    text: String,
    next_tick: u64,
}

impl Script {
    fn new() -> Self {
        Self { text: HEADER.to_owned(), next_tick: 0 }
    }

    fn line(mut self, line: Value) -> Self {
        self.text += &format!("{line}\n");
        self
    }

    fn tick(mut self) -> Self {
        self.next_tick += 1;
        let tick = self.next_tick - 1;
        self.line(json!({"tick": tick}))
    }

    fn fixed(self, name: &str, shape: Value, at: [f64; 3]) -> Self {
        self.line(json!({"body": name, "kind": "fixed", "shape": shape, "at": at}))
    }

    fn moving(self, name: &str, shape: Value) -> Self {
        self.line(json!({"body": name, "kind": "moving", "shape": shape}))
    }

    /// A tick for each place.
    fn path(self, name: &str, places: impl IntoIterator<Item = impl Into<DVec3>>) -> Self {
        places.into_iter().fold(self, |script, at| script.tick().line(json!({"body": name, "at": at.into()})))
    }

    fn recording(&self) -> Recording {
        Recording::from_bytes("run.jsonl", self.text.as_bytes()).unwrap()
    }

    fn findings(&self) -> Vec<Finding> {
        findings_of(&self.recording())
    }

    fn found(&self) -> Vec<(Rule, u64)> {
        self.findings().iter().map(|finding| (finding.rule, finding.tick.unwrap())).collect()
    }
}

fn cuboid(half_extents: [f64; 3]) -> Value {
    json!({"box": {"half_extents": half_extents}})
}

fn sphere(radius: f64) -> Value {
    json!({"sphere": {"radius": radius}})
}

/// A square of 8 by 8 that faces up.
fn sheet(one_sided: bool) -> Value {
    let points = [[-4, 0, -4], [-4, 0, 4], [4, 0, 4], [4, 0, -4]];
    json!({"mesh": {"points": points, "triangles": [[0, 1, 2], [0, 2, 3]], "one_sided": one_sided}})
}

fn point(random: &mut fastrand::Rng, reach: f64) -> DVec3 {
    DVec3::from([(); 3].map(|()| (random.f64() * 2.0 - 1.0) * reach))
}

/// The shares of a segment at which its line enters and leaves a box about zero. It misses if they are out of order.
fn slab_test(half_extents: DVec3, from: DVec3, to: DVec3) -> [f64; 2] {
    let [near, far] = [-half_extents, half_extents].map(|side| (side - from) / (to - from));
    [near.min(far).max_element(), near.max(far).min_element()]
}

fn rotation(random: &mut fastrand::Rng) -> DQuat {
    DQuat::from_scaled_axis(point(random, 3.0))
}
