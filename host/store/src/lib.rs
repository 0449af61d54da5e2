//! Tidelock's save files: the value graph, the container and the sidecar.

pub mod graph;
