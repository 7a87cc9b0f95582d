//! Small glTF files to test with.

use colliscope::character::Character;
use colliscope::glam::{DAffine3, DMat4, DQuat, DVec3};
use colliscope::import::{self, Model};
use fastrand::Rng;
use serde_json::{Value, json};

pub use crate::glb::Glb;
use crate::support::{between, direction, point, rotation};

pub const DEMO: &[u8] = include_bytes!("../../assets/character.glb");
/// It faces +Z.
pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

pub fn load(bytes: &[u8]) -> Model {
    import::load_bytes("test.glb", bytes).unwrap()
}

pub fn demo() -> Character {
    load(DEMO).character.unwrap()
}

impl Glb {
    /// Mesh 0, with one primitive and no node.
    pub fn with_mesh(positions: &[[f32; 3]]) -> Self {
        let mut glb = Self::default();
        let positions = glb.accessor(positions);
        glb.push("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}}]}));
        glb
    }

    /// [`TRIANGLE`] in the given nodes.
    pub fn triangle(nodes: Value) -> Self {
        Self::with_mesh(&TRIANGLE).with("nodes", nodes)
    }

    pub fn with(mut self, key: &str, value: Value) -> Self {
        self.json[key] = value;
        self
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn set_attribute<T: crate::glb::Component, const N: usize>(
        &mut self,
        name: &str,
        elements: &[[T; N]],
    ) -> usize {
        let accessor = self.accessor(elements);
        self.primitive()["attributes"][name] = accessor.into();
        accessor
    }

    /// Adds a channel to clip 0.
    pub fn animate<const N: usize>(&mut self, node: usize, path: &str, how: &str, times: &[f32], values: &[[f32; N]]) {
        let (input, output) = (self.accessor(times.as_chunks::<1>().0), self.accessor(values));
        if self.json["animations"].is_null() {
            self.push("animations", json!({"channels": [], "samplers": []}));
        }
        let clip = &mut self.json["animations"][0];
        let channel =
            json!({"sampler": clip["samplers"].as_array().unwrap().len(), "target": {"node": node, "path": path}});
        clip["channels"].as_array_mut().unwrap().push(channel);
        clip["samplers"].as_array_mut().unwrap().push(json!({"input": input, "output": output, "interpolation": how}));
    }

    pub fn model(&self) -> Model {
        load(&self.bytes())
    }

    pub fn character(&self) -> Character {
        self.model().character.unwrap()
    }

    pub fn error(&self) -> String {
        import::load_bytes("test.glb", &self.bytes()).unwrap_err().to_string()
    }
}

/// A chain of joints, some mirrored and all unevenly scaled, with turned lumps of blended vertices and one clip.
/// Also gives the joint that pulls each corner hardest.
pub fn random_creature(rng: &mut Rng, joints: usize) -> (Glb, Vec<usize>) {
    const CORNERS: usize = 18;
    let (mut nodes, mut unbind, mut positions) = (Vec::new(), Vec::new(), Vec::new());
    let (mut slots, mut weights, mut owners) = (Vec::new(), Vec::new(), Vec::new());
    let mut world = DAffine3::IDENTITY;
    for joint in 0..joints {
        let (offset, turn) = (direction(rng), rotation(rng));
        let scale = (point(rng, 0.25) + 1.0) * DVec3::new(if rng.u8(..4) == 0 { -1.0 } else { 1.0 }, 1.0, 1.0);
        world *= DAffine3::from_scale_rotation_translation(scale, turn, offset);
        let children: Vec<usize> = (joint + 1..joints).take(1).collect();
        nodes.push(json!({"name": format!("j{joint}"), "translation": offset, "rotation": turn, "scale": scale, "children": children}));
        unbind.push(DMat4::from(world.inverse()).as_mat4().to_cols_array());
        let lump = rotation(rng);
        for _ in 0..CORNERS {
            positions.push(
                world.transform_point3(lump * (point(rng, 1.0) * DVec3::new(0.6, 0.2, 0.1))).as_vec3().to_array(),
            );
            let shared = if joint > 0 && rng.bool() { between(rng, 0.0, 0.2) as f32 } else { 0.0 };
            slots.push([joint.saturating_sub(1) as u16, joint as u16, 0, 0]);
            weights.push([shared, 1.0 - shared, 0.0, 0.0]);
            owners.push(joint);
        }
    }
    nodes.push(json!({"mesh": 0, "skin": 0}));
    let mut glb = Glb::with_mesh(&positions).with("nodes", nodes.into());
    glb.set_attribute("JOINTS_0", &slots);
    glb.set_attribute("WEIGHTS_0", &weights);
    let unbind = glb.accessor(&unbind);
    glb.push("skins", json!({"joints": (0..joints).collect::<Vec<_>>(), "inverseBindMatrices": unbind}));
    for joint in 0..joints {
        let how = rng.choice(["LINEAR", "STEP", "CUBICSPLINE"]).unwrap();
        let rest: DQuat = serde_json::from_value(glb.json["nodes"][joint]["rotation"].clone()).unwrap();
        let times = [0.0, between(rng, 0.02, 0.48) as f32, 0.5];
        let count = if how == "CUBICSPLINE" { 9 } else { 3 };
        let turns: Vec<_> =
            (0..count).map(|_| (rest * DQuat::from_scaled_axis(point(rng, 0.7))).as_quat().to_array()).collect();
        glb.animate(joint, "rotation", how, &times, &turns);
    }
    (glb, owners)
}
