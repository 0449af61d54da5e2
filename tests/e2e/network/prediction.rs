//! A client's guess at its own movement.
