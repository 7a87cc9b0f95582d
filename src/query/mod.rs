//! Exact collision queries.
