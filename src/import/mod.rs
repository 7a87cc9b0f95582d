//! Reading mesh files.
