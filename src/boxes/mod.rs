//! Collision boxes round the parts of a mesh.
