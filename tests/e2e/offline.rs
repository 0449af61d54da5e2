//! Online and offline life.
