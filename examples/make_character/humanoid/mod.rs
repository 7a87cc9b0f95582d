//! A low-poly ranger, 1.8 m tall, with its feet at the origin, Y up and facing +Z.

mod body;
mod clips;
mod skeleton;

use colliscope::glam::{DMat4, DQuat, DVec3};
use serde_json::{Value, json};

use crate::glb::Glb;
use body::{Body, Paint};
use skeleton::{Bone, Side};

const KEYS_PER_SECOND: f64 = 30.0;

/// The bytes of the GLB.
pub fn file() -> Vec<u8> {
    let mut glb = Glb::default();
    add_skeleton(&mut glb);
    let mesh = add_body(&mut glb, &Body::build());
    let node = glb.push("nodes", json!({"name": "Ranger", "mesh": mesh, "skin": 0}));
    glb.json["scene"] = glb.push("scenes", json!({"nodes": [Bone::Hips.index(), node]})).into();
    for clip in clips::CLIPS {
        add_clip(&mut glb, &clip);
    }
    glb.bytes()
}

/// Rounded, so that the last bit of a platform's sine does not change the file.
fn stored<const N: usize>(values: [f64; N]) -> [f32; N] {
    values.map(|value| ((value * 1e6).round() / 1e6 + 0.0) as f32)
}

fn add_skeleton(glb: &mut Glb) {
    for bone in Bone::ALL {
        let mut node = json!({"name": bone.name(), "translation": stored(bone.offset().to_array())});
        let children = Bone::ALL.into_iter().filter(|child| child.parent() == Some(bone));
        let children: Vec<usize> = children.map(Bone::index).collect();
        if !children.is_empty() {
            node["children"] = children.into();
        }
        glb.push("nodes", node);
    }
    let unbind = glb.accessor(&Bone::ALL.map(|bone| stored(DMat4::from_translation(-bone.position()).to_cols_array())));
    glb.push("skins", json!({"joints": Bone::ALL.map(Bone::index), "inverseBindMatrices": unbind}));
}

fn add_body(glb: &mut Glb, body: &Body) -> usize {
    let positions: Vec<_> = body.vertices.iter().map(|vertex| stored(vertex.position.to_array())).collect();
    let (joints, weights): (Vec<[u8; 4]>, Vec<[f32; 4]>) = (body.vertices.iter())
        .map(|vertex| {
            let [own, next] = vertex.bones.map(|bone| bone.index() as u8);
            let next = if vertex.blend == 0.0 { 0 } else { next };
            ([own, next, 0, 0], stored([1.0 - vertex.blend, vertex.blend, 0.0, 0.0]))
        })
        .unzip();
    let attributes = json!({"POSITION": glb.accessor(&positions), "JOINTS_0": glb.accessor(&joints), "WEIGHTS_0": glb.accessor(&weights)});
    let primitives = Paint::ALL.map(|(paint, color)| {
        let painted = body.triangles.iter().filter(|triangle| triangle.1 == paint);
        let corners: Vec<[u16; 1]> = painted.flat_map(|triangle| triangle.0).map(|corner| [corner as u16]).collect();
        let surface = json!({"baseColorFactor": [color[0], color[1], color[2], 1], "metallicFactor": 0});
        let material = glb.push("materials", json!({"name": format!("{paint:?}"), "pbrMetallicRoughness": surface}));
        json!({"attributes": attributes, "indices": glb.accessor(&corners), "material": material})
    });
    glb.push("meshes", json!({"name": "Ranger", "primitives": primitives}))
}

fn add_clip(glb: &mut Glb, clip: &clips::Clip) {
    let keys = (clip.seconds * KEYS_PER_SECOND).round() as u32;
    let phases: Vec<f64> = (0..=keys).map(|key| f64::from(key) / f64::from(keys)).collect();
    let stances: Vec<clips::Stance> = phases.iter().map(|phase| (clip.stance)(phase.fract())).collect();
    let times = glb.accessor(&phases.iter().map(|phase| stored([phase * clip.seconds])).collect::<Vec<_>>());

    let hips = |stance: &clips::Stance| -> DVec3 { Bone::Hips.position() + stance.shift };
    let moves: Vec<_> = stances.iter().map(|stance| stored(hips(stance).to_array())).collect();
    let mut tracks = vec![(Bone::Hips, "translation", glb.accessor(&moves))];
    for bone in Bone::ALL {
        let turns = stances.iter().map(|stance| stance.turns[bone.index()]);
        tracks.push((
            bone,
            "rotation",
            glb.accessor(&turns.map(|turn: DQuat| stored(turn.to_array())).collect::<Vec<_>>()),
        ));
    }
    let (channels, samplers): (Vec<Value>, Vec<Value>) = (tracks.iter().enumerate())
        .map(|(sampler, (bone, path, output))| {
            let channel = json!({"sampler": sampler, "target": {"node": bone.index(), "path": path}});
            (channel, json!({"input": times, "output": output}))
        })
        .unzip();
    glb.push("animations", json!({"name": clip.name, "channels": channels, "samplers": samplers}));
}
