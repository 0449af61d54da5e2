//! The mods' files, from a server to the clients that lack them.
