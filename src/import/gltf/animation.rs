//! Animations as [`Clip`]s.

use gltf_json::accessor::Type;
use gltf_json::animation::{self as json, Sampler};
use gltf_json::validation::Checked::{Invalid, Valid};

use super::accessor::Accessor;
use super::document::Document;
use super::{Buffers, GltfError, NodeTree, entry};
use crate::character::{Clip, Interpolation, Property, Track};
use crate::text;

pub(super) fn read(
    document: &Document,
    buffers: &Buffers,
    tree: &NodeTree,
    warnings: &mut Vec<String>,
) -> Result<Vec<Clip>, GltfError> {
    let (mut clips, mut skipped) = (Vec::new(), 0);
    for (index, animation) in document.animations.iter().enumerate() {
        let mut tracks = Vec::new();
        for channel in &animation.channels {
            let Some((node, property)) = channel.target.of_node() else {
                skipped += 1;
                continue;
            };
            let sampler = entry(&animation.samplers, "animation sampler", channel.sampler)?;
            tracks.extend(track(buffers, sampler, tree.place(node)?, property)?);
        }
        let name = if animation.name.is_empty() { format!("clip {index}") } else { animation.name.clone() };
        clips.push(Clip::new(name, tracks));
    }
    if skipped > 0 {
        let channels = text::count(skipped, "animation channel");
        warnings.push(format!("skipped {channels} for something other than a node's transform or morph weights"));
    }
    Ok(clips)
}

/// The track of one channel, unless it has no keys.
fn track(
    buffers: &Buffers,
    sampler: &Sampler,
    node: usize,
    property: json::Property,
) -> Result<Option<Track>, GltfError> {
    let (property, kind) = match property {
        json::Property::Translation => (Property::Translation, Type::Vec3),
        json::Property::Rotation => (Property::Rotation, Type::Vec4),
        json::Property::Scale => (Property::Scale, Type::Vec3),
        json::Property::MorphTargetWeights => (Property::MorphWeights, Type::Scalar),
    };
    let input = Accessor::open(buffers, sampler.input.value(), Type::Scalar)?;
    let output = Accessor::open(buffers, sampler.output.value(), kind)?;
    let (interpolation, values_per_key) = match sampler.interpolation {
        Valid(json::Interpolation::Step) => (Interpolation::Step, 1),
        Valid(json::Interpolation::Linear) => (Interpolation::Linear, 1),
        Valid(json::Interpolation::CubicSpline) => (Interpolation::Cubic, 3),
        Invalid => return Err(output.damaged("its sampler's interpolation is not one of glTF's")),
    };
    let (times, values) = (input.finite_numbers(buffers)?, output.finite_numbers(buffers)?);
    if times.is_empty() {
        return Ok(None);
    }
    if let Some(key) = times.array_windows().position(|[time, next]| next < time) {
        return Err(input.damaged(format!("key {} comes earlier than the one before it", key + 1)));
    }
    let slots = times.len() * values_per_key;
    let width = if property == Property::MorphWeights { (values.len() / slots).max(1) } else { output.width };
    if values.len() != slots * width {
        return Err(output.damaged(format!(
            "its {} values do not suit {}",
            output.count,
            text::count(times.len(), "key")
        )));
    }
    Ok(Some(Track { node, property, interpolation, times, values, width }))
}
