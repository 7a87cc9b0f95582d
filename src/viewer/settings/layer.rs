use clap::ValueEnum;
use serde::{Deserialize, Serialize};

/// Something in the picture that can be switched on and off. The comments are the help and the tooltips.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Layer {
    /// The triangles, lit and flat shaded
    Mesh,
    /// The edges of every triangle
    Edges,
    /// A purple tint on the back of each face
    BackFaces,
    /// The collision boxes; one that holds the probe's centre is red
    Boxes,
    /// Every cell of the grid
    Cells,
    /// The cell that the probe is in
    Cell,
    /// The centroids of the triangles in the probe's cell
    Centroids,
    /// The face normals of the triangles in the probe's cell
    Normals,
    /// The face normals of the whole mesh
    AllNormals,
    /// The file's normals, at the corners of the triangles
    VertexNormals,
    /// Faces whose file normals point against their winding
    Mismatched,
    /// The triangles in the probe's cell that face the probe
    Facing,
    /// The probe and its next move
    Probe,
    /// What the probe touches, what its move hits, and where it goes then
    Contacts,
    /// The cells or nodes that the query visited, and each triangle's verdict
    Explain,
    /// One depth of the tree of nested boxes
    Tree,
    /// The character's joints and bones
    Skeleton,
    /// One box for each joint, in the colour of its limb; one that is hit is red
    Hitboxes,
    /// One level of the volumes that enclose the hitboxes
    Hierarchy,
    /// The vertices that lie outside every hitbox
    Uncovered,
    /// The skin that lies outside every hitbox
    Bare,
    /// The parts of the hitboxes that stop shots which would pass the body by
    Air,
    /// Bullets, the marks that they leave, and the volumes that the last hit visited
    Bullets,
    /// The repulsion on the ground, brighter where stronger
    Influence,
    /// The walker, its planned line and its real path
    Path,
    /// The starts from which the walker gets stuck or collides
    Traps,
    /// The faults that the checks find
    Findings,
    /// The distance between the collision shape and what is seen
    Fit,
    /// Where the agent can get to from the spawn
    Reach,
    /// The ground by its slope; faces within a degree of the agent's limit are marked
    Slope,
    /// The capsule of the Play tool, its contacts and its trail
    Player,
    /// The bodies of a recording that move, come or go, and its notes
    Replay,
    /// The way that each moving body of a recording has just come
    Trails,
    /// The contacts that the engine found in this tick of a recording
    RecordedContacts,
    /// The queries that the game made in this tick of a recording
    RecordedQueries,
    /// A reference grid under the mesh
    Ground,
    /// The directions of X, Y and Z
    Axes,
    /// What each colour in view means
    Legend,
}
