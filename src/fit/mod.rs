//! Collision measured against what is seen.
