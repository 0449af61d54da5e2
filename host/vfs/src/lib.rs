//! Tidelock's mods: finding, ordering, mounting and watching them.
