//! Which sets of mods to try.
//!
//! Dependencies load first, so any start of the load order is a set that can run. Halving finds the shortest start
//! that shows the fault; its last mod is needed, and the search goes on before that one. Each culprit among `n` mods
//! costs about `log2(n) + 1` trials. More mods need not mean more faults, as when one works around another's, so at
//! the end each mod is left out in turn.

use std::collections::{BTreeSet, HashMap};

use crate::Error;

/// Places in the load order.
pub(super) type Set = BTreeSet<usize>;

pub(super) struct Search<Trial> {
    /// For each mod, its dependencies.
    needs: Vec<Vec<usize>>,
    /// Whether a set shows the fault.
    trial: Trial,
    known: HashMap<Set, bool>,
    smallest: Option<Set>,
}

impl<Trial: FnMut(&Set) -> Result<bool, Error>> Search<Trial> {
    pub fn new(needs: Vec<Vec<usize>>, trial: Trial) -> Self {
        Self { needs, trial, known: HashMap::new(), smallest: None }
    }

    /// The last set that has shown the fault. Each is within the one before.
    pub fn smallest(&self) -> Option<&Set> {
        self.smallest.as_ref()
    }

    /// `blamed` is a mod without which the fault would be another.
    pub fn run(&mut self, blamed: Option<usize>) -> Result<(), Error> {
        let mut needed = self.with_needs(blamed);
        let mut suspects: Vec<usize> = (0..self.needs.len()).filter(|place| !needed.contains(place)).collect();
        // A fault that comes and goes would otherwise be hunted through every mod.
        if !self.shows(&needed)? && !self.shows(&(0..self.needs.len()).collect())? {
            return Ok(());
        }
        while !self.shows(&needed)? && !suspects.is_empty() {
            let (mut too_few, mut enough) = (0, suspects.len());
            while enough - too_few > 1 {
                let middle = too_few.midpoint(enough);
                let set = self.with_needs(needed.iter().chain(&suspects[..middle]).copied());
                *if self.shows(&set)? { &mut enough } else { &mut too_few } = middle;
            }
            needed.extend(self.with_needs([suspects[enough - 1]]));
            suspects.truncate(enough - 1);
            suspects.retain(|place| !needed.contains(place));
        }
        while self.spare_one(blamed)? {}
        Ok(())
    }

    /// Returns whether one mod of the smallest set, with those that need it, could be left out.
    fn spare_one(&mut self, blamed: Option<usize>) -> Result<bool, Error> {
        let set = self.smallest.clone().unwrap_or_default();
        for spared in set.iter().rev() {
            let rest: Set = set.iter().copied().filter(|&place| !self.with_needs([place]).contains(spared)).collect();
            if blamed.is_none_or(|blamed| rest.contains(&blamed)) && self.shows(&rest)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn shows(&mut self, set: &Set) -> Result<bool, Error> {
        let shows = match self.known.get(set) {
            Some(&shows) => shows,
            None => (self.trial)(set)?,
        };
        self.known.insert(set.clone(), shows);
        if shows {
            self.smallest = Some(set.clone());
        }
        Ok(shows)
    }

    fn with_needs(&self, places: impl IntoIterator<Item = usize>) -> Set {
        let (mut set, mut pending) = (Set::new(), Vec::from_iter(places));
        while let Some(place) = pending.pop() {
            if set.insert(place) {
                pending.extend(&self.needs[place]);
            }
        }
        set
    }
}
