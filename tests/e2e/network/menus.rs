//! The menus that join and open a game.
