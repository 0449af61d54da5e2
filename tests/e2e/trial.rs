//! A game whose mods change under it, through a save and a load or through a hot reload.

use std::ops::{Deref, DerefMut};

use crate::support::{Game, Sandbox};

/// A game, and how it gets to see changed files.
pub struct Trial {
    pub sandbox: Sandbox,
    game: Game,
    mods: Vec<String>,
    is_hot: bool,
}

/// Runs a test with a load in a fresh host, and again with a hot reload.
pub fn both_ways(files: &[(&str, &str)], test: impl Fn(&mut Trial)) {
    for is_hot in [false, true] {
        println!("through a {}", if is_hot { "reload" } else { "load" });
        test(&mut Trial { is_hot, ..Trial::new(files) });
    }
}

/// [`both_ways`] for one mod, `m`, with this `init.lua`.
pub fn script_both_ways(source: &str, test: impl Fn(&mut Trial)) {
    both_ways(&[("m/init.lua", source)], test);
}

impl Trial {
    /// Starts the mods that have files here, in that order.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let mut mods: Vec<_> = files.iter().map(|(path, _)| path.split('/').next().unwrap()).collect();
        mods.dedup();
        let sandbox = Sandbox::new(files);
        Self { game: sandbox.host(&mods), sandbox, mods: mods.into_iter().map(Into::into).collect(), is_hot: false }
    }

    /// Carries the game over to the files as they are now.
    #[track_caller]
    pub fn again(&mut self) -> &mut Self {
        if !self.is_hot {
            return self.with(&self.mods.join(" "));
        }
        self.game.host.reload().unwrap();
        self
    }

    /// Saves to the slot `trial`, and loads that in a fresh host with these mods.
    #[track_caller]
    pub fn with(&mut self, mods: &str) -> &mut Self {
        self.game.host.save("trial").unwrap();
        self.load_with(mods)
    }

    /// Loads the slot `trial` in a fresh host with these mods.
    #[track_caller]
    pub fn load_with(&mut self, mods: &str) -> &mut Self {
        self.game.prints();
        self.mods = mods.split(' ').map(Into::into).collect();
        self.game = self.sandbox.load(&Vec::from_iter(mods.split(' ')), "trial");
        self
    }

    /// Makes replacements in `m/init.lua`, and carries the game over.
    #[track_caller]
    pub fn edit(&mut self, edits: &[(&str, &str)]) -> &mut Self {
        edits.iter().for_each(|(from, to)| self.sandbox.edit("m/init.lua", from, to));
        self.again()
    }

    /// What some ticks print, with what was printed before; `;` separates lines and a space values.
    #[track_caller]
    pub fn after(&mut self, ticks: u64) -> String {
        self.game.ticks(ticks).prints().join("; ").replace('\t', " ")
    }

    /// What the handlers of the event `show` print.
    #[track_caller]
    pub fn shown(&mut self) -> String {
        self.game.prints();
        self.game.command("lua events.emit('show')");
        self.after(0)
    }

    /// Insists that nothing was reported as lost or left behind.
    #[track_caller]
    pub fn is_quiet(&mut self) -> &mut Self {
        let said = self.game.said();
        assert!(!["dropped", "old source", "error"].iter().any(|word| said.contains(word)), "{said}");
        self
    }
}

impl Deref for Trial {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.game
    }
}

impl DerefMut for Trial {
    fn deref_mut(&mut self) -> &mut Game {
        &mut self.game
    }
}
