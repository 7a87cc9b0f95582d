//! One oriented box for each joint, fixed in that joint's space.

mod bare;
mod candidate;
mod coverage;
mod file;
mod fit;
mod motion;
mod posed;
mod report;
mod score;
mod seams;
mod skin;
mod tighten;
mod tree;
mod vertices;
mod volley;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

use super::{Character, Pose};
use crate::geometry::OrientedBox;
use crate::{Cancelled, Progress, text};
pub(crate) use bare::{Air, BareSkin};
pub use coverage::ClipCoverage;
pub use posed::{HitboxHit, PointTest, PosedHitboxes, Shot};
pub use report::{HitboxReport, PosedBox};
pub use score::{Score, TakenShots};
pub(crate) use skin::PosedSkin;
use skin::Skin;
use tree::Tree;
use vertices::Vertices;

/// A character's hitboxes. There is at least one, and none is flat.
#[derive(Clone, Debug)]
pub struct Hitboxes {
    character: Character,
    vertices: Arc<Vertices>,
    /// Built when the boxes are first scored.
    skin: Arc<OnceLock<Skin>>,
    /// For each joint, its box in its own space.
    boxes: Vec<Option<OrientedBox>>,
    tree: Arc<Tree>,
    /// What boxes along the joints' own axes would take up at rest. Only a fit knows.
    joint_aligned_volume: Option<f64>,
}

/// What fitted boxes must hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "viewer", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FitOver {
    /// The vertices, at rest and in every clip
    #[default]
    Clips,
    /// The vertices at rest
    Rest,
    /// Whole faces, at rest and in every clip: larger boxes, with no gaps along a limb of few vertices
    Faces,
    /// The skin in every clip, with the least air: nearly no shot passes through, and few hit beside the body
    Surface,
}

/// A box in the space of a named joint, as a hitbox file holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JointBox {
    /// The joint's unique name.
    pub joint: String,
    /// The middle of the box.
    pub center: DVec3,
    /// From the middle to the centre of three faces.
    pub half_axes: [DVec3; 3],
}

impl JointBox {
    /// A box for the joint of that name.
    pub fn new(joint: impl Into<String>, shape: OrientedBox) -> Self {
        Self { joint: joint.into(), center: shape.center, half_axes: shape.half_axes }
    }

    /// The box without the name.
    pub fn shape(&self) -> OrientedBox {
        OrientedBox { center: self.center, half_axes: self.half_axes }
    }
}

/// Why hitboxes could not be read, changed or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HitboxError {
    /// A box names a joint that the character lacks.
    #[error("the character has no joint \"{}\"{}", text::printable(.joint), list_joints(.joint, .known))]
    UnknownJoint {
        /// The name that was given.
        joint: String,
        /// The joints there are.
        known: Vec<String>,
    },
    /// Two boxes name this joint.
    #[error("joint \"{}\" has two boxes; keep one", text::printable(.0))]
    RepeatedJoint(String),
    /// This joint's box has no volume, or a number that is not finite.
    #[error("the box of joint \"{}\" is flat or not finite; give three half axes that span a volume", text::printable(.0))]
    FlatBox(String),
    /// The list of boxes is empty.
    #[error("there are no boxes; give at least one")]
    NoBoxes,
    /// The text is not a hitbox file, for this reason.
    #[error("not a hitbox file: {}; `colliscope hitboxes --export` writes one to start from", text::printable(.0))]
    Malformed(String),
    /// The file has this format, which a later version of colliscope wrote.
    #[error("the hitbox format {0} is newer than this colliscope reads (format {known}); update colliscope", known = Hitboxes::FORMAT)]
    NewerFormat(u64),
    /// The file could not be read or written.
    #[error("{0}")]
    Io(std::io::Error),
    /// One of the others, in a file.
    #[error("{}: {cause}", text::printable(&.path.to_string_lossy()))]
    InFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<HitboxError>,
    },
}

fn list_joints(wanted: &str, known: &[String]) -> String {
    let names = || known.iter().map(String::as_str);
    // The time to compare names grows with the square of their length.
    let start: String = wanted.chars().take(100).collect();
    let nearest = text::printable(text::nearest(&start, names()).unwrap_or_default());
    format!(" (the nearest is \"{nearest}\"); its joints are: {}", text::some_of(names(), 1000))
}

impl Hitboxes {
    /// Finds a small box for each joint that moves vertices.
    pub fn fit(character: &Character, over: FitOver, progress: &Progress) -> Result<Self, Cancelled> {
        let vertices = Vertices::of(character);
        let fit::Fitted { boxes, joint_aligned_volume } = fit::fit(character, &vertices, over, progress)?;
        let fitted =
            Self { joint_aligned_volume: Some(joint_aligned_volume), ..Self::assemble(character, vertices, boxes) };
        if over != FitOver::Surface {
            return Ok(fitted);
        }
        tighten::tighten(&fitted, progress)?.map_or_else(|| Self::fit(character, FitOver::Faces, progress), Ok)
    }

    /// Boxes that were made elsewhere. Joints that they do not name have none.
    pub fn from_boxes(character: &Character, given: &[JointBox]) -> Result<Self, HitboxError> {
        if given.is_empty() {
            return Err(HitboxError::NoBoxes);
        }
        let mut boxes = vec![None; character.joints().len()];
        for given in given {
            if boxes[checked_joint(character, given)?].replace(given.shape()).is_some() {
                return Err(HitboxError::RepeatedJoint(given.joint.clone()));
            }
        }
        Ok(Self::assemble(character, Vertices::of(character), boxes))
    }

    fn assemble(character: &Character, vertices: Vertices, boxes: Vec<Option<OrientedBox>>) -> Self {
        let tree = Arc::new(Tree::build(character, &boxes));
        Self {
            character: character.clone(),
            vertices: Arc::new(vertices),
            skin: Arc::default(),
            boxes,
            tree,
            joint_aligned_volume: None,
        }
    }

    fn with_boxes(&self, boxes: Vec<Option<OrientedBox>>) -> Self {
        Self { tree: Arc::new(Tree::build(&self.character, &boxes)), boxes, ..self.clone() }
    }

    pub(crate) fn skin(&self) -> &Skin {
        self.skin.get_or_init(|| Skin::of(&self.character))
    }

    /// The joint itself if it has a box, or else the nearest above it that has.
    pub(crate) fn nearest_with_box(&self, joint: usize) -> Option<usize> {
        let joints = self.character.joints();
        std::iter::successors(Some(joint), |&joint| joints[joint].parent).find(|&joint| self.boxes[joint].is_some())
    }

    /// For each joint, the number of its limb.
    pub(crate) fn limbs(&self) -> Vec<usize> {
        self.character.limbs(|joint| self.boxes[joint].is_some())
    }

    /// Every box in its joint's space, in the order of the joints.
    pub fn boxes(&self) -> Vec<JointBox> {
        (0..self.boxes.len()).filter_map(|joint| self.box_of(joint)).collect()
    }

    /// The box of one joint, by its index in [`Character::joints`].
    pub(crate) fn box_of(&self, joint: usize) -> Option<JointBox> {
        Some(JointBox::new(&self.character.joints().get(joint)?.name, self.boxes[joint]?))
    }

    /// Replaces a joint's box, or gives it one.
    pub fn set_box(&mut self, given: &JointBox) -> Result<(), HitboxError> {
        if self.boxes[checked_joint(&self.character, given)?].replace(given.shape()).is_none() {
            self.tree = Arc::new(Tree::build(&self.character, &self.boxes));
        }
        Ok(())
    }

    /// Takes away a joint's box, if it has one. The last box cannot go.
    pub fn remove_box(&mut self, joint: &str) -> Result<(), HitboxError> {
        let mut boxes = self.boxes.clone();
        boxes[joint_named(&self.character, joint)?] = None;
        if boxes.iter().all(Option::is_none) {
            return Err(HitboxError::NoBoxes);
        }
        *self = self.with_boxes(boxes);
        Ok(())
    }

    /// The boxes in the world at a pose, ready to be tested.
    pub fn posed(&self, pose: &Pose) -> PosedHitboxes {
        PosedHitboxes::new(self, pose)
    }
}

fn joint_named(character: &Character, joint: &str) -> Result<usize, HitboxError> {
    let names = || character.joints().iter().map(|joint| &joint.name);
    let unknown = || HitboxError::UnknownJoint { joint: joint.to_owned(), known: names().cloned().collect() };
    names().position(|name| name == joint).ok_or_else(unknown)
}

/// The index of a box's joint, once the box has proved usable.
fn checked_joint(character: &Character, given: &JointBox) -> Result<usize, HitboxError> {
    let joint = joint_named(character, &given.joint)?;
    let [x, y, z] = given.half_axes;
    let usable = given.center.is_finite() && inverse(DMat3::from_cols(x, y, z)).is_some();
    usable.then_some(joint).ok_or_else(|| HitboxError::FlatBox(given.joint.clone()))
}

/// The inverse, unless the columns lie so nearly in a plane that rounding would decide it.
fn inverse(matrix: DMat3) -> Option<DMat3> {
    let upright = matrix.x_axis.length() * matrix.y_axis.length() * matrix.z_axis.length();
    let determinant = matrix.determinant();
    (determinant.is_normal() && determinant.abs() > 1e-7 * upright).then(|| matrix.inverse())
}
