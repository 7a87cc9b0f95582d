//! An FBX file's takes as clips. ufbx bakes their curves, layers and pivots into keys that are blended linearly.

use super::{quaternion, vector};
use crate::character::{Clip, Interpolation, Property, Rig, Track};
use crate::import::limits;

/// Keys that all lie this close to the node's own value move nothing. Exporters key every node of a level.
const STILL: f64 = 1e-9;

pub(super) fn clips(
    scene: &ufbx::Scene,
    rig: &Rig,
    allocator: impl Fn() -> ufbx::AllocatorOpts,
    warnings: &mut Vec<String>,
) -> Vec<Clip> {
    let mut clips = Vec::new();
    for (index, take) in scene.anim_stacks.iter().enumerate() {
        let name = Some(limits::shortened(&take.element.name)).filter(|name| !name.is_empty());
        let name = name.map_or_else(|| format!("clip {index}"), str::to_owned);
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(),
            result_allocator: allocator(),
            trim_start_time: true,
            ..Default::default()
        };
        match ufbx::bake_anim(scene, &take.anim, options) {
            Ok(baked) => {
                let tracks: Vec<Track> = baked.nodes.iter().flat_map(|node| tracks(node, rig)).flatten().collect();
                clips.extend((!tracks.is_empty()).then(|| Clip::new(name, tracks)));
            }
            Err(error) => warnings.push(format!("skipped the clip \"{name}\": {}", super::describe(&error))),
        }
    }
    clips
}

fn tracks(baked: &ufbx::BakedNode, rig: &Rig) -> [Option<Track>; 3] {
    let node = baked.typed_id as usize;
    let rest = rig.nodes[node].rest;
    let vectors = |keys: &[ufbx::BakedVec3]| keys.iter().map(|key| (key.time, vector(key.value).to_array())).collect();
    let rotations = baked.rotation_keys.iter().map(|key| (key.time, quaternion(key.value).to_array())).collect();
    [
        track(node, Property::Translation, vectors(&baked.translation_keys), rest.translation.to_array()),
        track(node, Property::Rotation, rotations, rest.rotation.to_array()),
        track(node, Property::Scale, vectors(&baked.scale_keys), rest.scale.to_array()),
    ]
}

fn track<const N: usize>(
    node: usize,
    property: Property,
    mut keys: Vec<(f64, [f64; N])>,
    rest: [f64; N],
) -> Option<Track> {
    keys.retain(|(time, value)| time.is_finite() && value.iter().all(|number| number.is_finite()));
    let moves = keys.iter().any(|(_, value)| value.iter().zip(rest).any(|(keyed, rest)| (keyed - rest).abs() > STILL));
    let (times, values) = (
        keys.iter().map(|key| key.0 as f32).collect(),
        keys.iter().flat_map(|key| key.1).map(|value| value as f32).collect(),
    );
    moves.then_some(Track { node, property, interpolation: Interpolation::Linear, times, values, width: N })
}
