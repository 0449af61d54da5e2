//! The fields that classes replicate.
