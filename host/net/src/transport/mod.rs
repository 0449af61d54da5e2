//! Connections: the handshake, the channels, and what a server answers without one.
