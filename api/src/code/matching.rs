//! Finds each function of an old text in its edited successor.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::Outline;

/// Old things matched with new ones, by index, a rule at a time.
pub struct Pairing {
    /// For each old thing, its match.
    pub found: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl Pairing {
    pub fn new(old: usize, new: usize) -> Self {
        Self { found: vec![None; old], taken: vec![false; new] }
    }

    /// Pairs, in order, the free things that have the same key. `most` bounds how many may share one, and both sides
    /// must have equally many: otherwise there is no telling which was added or removed.
    pub fn pair<K: Hash + Eq>(&mut self, [old, new]: [impl Iterator<Item = (usize, K)>; 2], most: usize) {
        let mut groups: FxHashMap<K, [Vec<usize>; 2]> = FxHashMap::default();
        old.filter(|(index, _)| self.found[*index].is_none())
            .for_each(|(index, key)| groups.entry(key).or_default()[0].push(index));
        new.filter(|(index, _)| !self.taken[*index])
            .for_each(|(index, key)| groups.entry(key).or_default()[1].push(index));
        for [old, new] in groups.into_values().filter(|[old, new]| old.len() == new.len() && old.len() <= most) {
            for (old, new) in old.into_iter().zip(new) {
                self.found[old] = Some(new);
                self.taken[new] = true;
            }
        }
    }
}

type Side<'a> = (&'a Outline, &'a [usize]);
type Key<'a> = (Option<u64>, Option<&'a str>);

/// Each function with its text and label, or only those of the two that are asked for.
fn keyed<'a>(sides: [Side<'a>; 2], text: bool, label: bool) -> [impl Iterator<Item = (usize, Key<'a>)>; 2] {
    sides.map(|(outline, indexes)| {
        let functions = indexes.iter().map(|&index| (index, &outline.functions[index]));
        functions.map(move |(index, function)| {
            (index, (text.then_some(function.print), label.then_some(function.label.as_str())))
        })
    })
}

/// For each old function, its successor: by its text, then by its enclosing function and what it is assigned or
/// passed to, then, if it is passed to a call with the same strings, by position.
pub fn successors(old: &Outline, new: &Outline) -> Vec<Option<usize>> {
    let [all_old, all_new] = [old, new].map(|outline| Vec::from_iter(0..outline.functions.len()));
    let mut pairing = Pairing::new(all_old.len(), all_new.len());
    for label in [true, false] {
        pairing.pair(keyed([(old, &all_old), (new, &all_new)], true, label), 1);
    }
    // Enclosing functions come later in the list, so each is settled before its children.
    for &parent in all_old.iter().rev() {
        let Some(successor) = pairing.found[parent] else { continue };
        let (before, after) = (&old.functions[parent].children, &new.functions[successor].children);
        for text in [true, false] {
            pairing.pair(keyed([(old, before), (new, after)], text, true), usize::MAX);
        }
        if before.len() == after.len() {
            let placed = [(old, before), (new, after)].map(|(outline, children)| {
                children.iter().zip(0..).filter_map(|(&index, place)| {
                    let (_, arguments) = outline.functions[index].label.split_once('(')?;
                    Some((index, (place, arguments.replace(',', ""))))
                })
            });
            pairing.pair(placed, 1);
        }
    }
    pairing.found
}
