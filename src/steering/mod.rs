//! Influence maps and the walker that they steer.
