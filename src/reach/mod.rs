//! Where an agent can get to.
