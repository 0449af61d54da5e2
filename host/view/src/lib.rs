//! Tidelock's picture: scene, rasteriser, interface and window.
