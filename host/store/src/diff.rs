//! Where two graphs differ.
//!
//! Both are walked side by side, breadth first. Each object is paired with at most one of the other graph, which
//! keeps the walk linear and shows up a difference in sharing.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::collections::VecDeque;

use crate::atom::{Atom, Atoms, Tag};
use crate::graph::{Graph, HandleKind, NodeId, Value};
use crate::hash::hash_graph;
use crate::parts::{Label, Part, each_part, entity_ids, through_cell};
use crate::text;

/// One place where two graphs differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The steps from the root: string keys as they are, other keys like `[1]`, and the rest like `<metatable>`.
    pub path: Vec<String>,
    /// What the first graph has there.
    pub left: String,
    /// What the second graph has there.
    pub right: String,
}

impl Difference {
    /// The path in the manner of Lua: `mods.patrol.files["init.lua"].variables.kills`.
    pub fn path_text(&self) -> String {
        text::path(&self.path)
    }
}

/// Lists at most `limit` differences, those with the shortest paths first. Graphs that hash the same have none.
pub fn diff_graphs(a: &Graph, b: &Graph, limit: usize) -> Vec<Difference> {
    if limit == 0 || hash_graph(a) == hash_graph(b) {
        return Vec::new();
    }
    let mut diff = Diff {
        sides: [Side::new(a), Side::new(b)],
        places: Vec::new(),
        queue: VecDeque::new(),
        unordered: VecDeque::new(),
        found: Vec::new(),
    };
    diff.compare(Place { parent: None, depth: 0 }, [a.root, b.root].map(|root| Some(Part::Value(root))));
    // Functions and tasks wait, so that a variable is named by its file rather than by some closure that uses it.
    let mut code = VecDeque::new();
    loop {
        if let Some((place, pair)) = diff.queue.pop_front() {
            match a.node(pair[0]) {
                crate::Node::Function(_) | crate::Node::Thread(_) => code.push_back((place, pair)),
                _ => diff.compare_objects(place, pair),
            }
        } else if let Some((place, pair)) = code.pop_front() {
            diff.compare_objects(place, pair);
        } else if let Some((place, entries)) = diff.unordered.pop_front() {
            diff.compare_unordered(place, entries);
        } else {
            break;
        }
    }
    diff.found.sort_by_key(|found| found.place.depth);
    diff.found.iter().take(limit).map(|found| diff.describe(found)).collect()
}

/// A label, as it is to be matched and as it is to be shown, and the part under it.
type Entry = (Atom, Label, Part);

#[derive(Clone, Copy)]
struct Place {
    /// An index into [`Diff::places`], the side that the label belongs to, and the label.
    parent: Option<(usize, usize, Label)>,
    depth: usize,
}

struct Found {
    place: Place,
    parts: [Option<Part>; 2],
    /// Where each side's object was met before, if the difference is one of sharing.
    met: [Option<usize>; 2],
}

struct Side<'a> {
    atoms: Atoms<'a>,
    entities: Vec<Option<u64>>,
    /// For each object, the index of the place where it was paired.
    paired: Vec<Option<usize>>,
    prints: OnceCell<Vec<u64>>,
}

impl<'a> Side<'a> {
    fn new(graph: &'a Graph) -> Self {
        let paired = vec![None; graph.nodes.len()];
        Side { atoms: Atoms::new(graph), entities: entity_ids(graph), paired, prints: OnceCell::new() }
    }

    /// An entity is known by its id; any other atom stays as it is.
    fn known(&self, atom: Atom) -> Atom {
        let id = atom.node().and_then(|node| self.entities[node.0 as usize]);
        id.map_or(atom, |id| Atom::of_handle(HandleKind::Entity, id))
    }

    /// An object's entries: those that labels can match, and those with another object for a key.
    fn entries(&self, id: NodeId) -> (Vec<Entry>, Vec<Entry>) {
        let mut entries = Vec::new();
        each_part(self.atoms.graph, id, |label, part| entries.push((self.known(self.atoms.label(label)), label, part)));
        entries.into_iter().partition(|entry| entry.0.node().is_none())
    }

    /// A hash of a value's contents, three levels deep.
    fn print(&self, atom: Atom, hash: u64) -> u64 {
        let printed = |prints: &[u64], atom: Atom| {
            self.known(atom).node().map_or(self.known(atom), |id| Atom(prints[id.0 as usize].into()))
        };
        let prints = self.prints.get_or_init(|| {
            (0..3).fold(vec![0; self.paired.len()], |prints, _| {
                let print = |index| {
                    let mut sum = 0u64;
                    each_part(self.atoms.graph, NodeId(index), |label, part| {
                        let label = printed(&prints, self.atoms.label(label)).mix_into(0);
                        sum = sum.wrapping_add(printed(&prints, self.atoms.part(part)).mix_into(label));
                    });
                    sum
                };
                (0..prints.len() as u32).map(print).collect()
            })
        });
        printed(prints, atom).mix_into(hash)
    }

    fn show(&self, part: Option<Part>) -> String {
        let graph = self.atoms.graph;
        match part.unwrap_or(Part::Value(Value::Nil)) {
            Part::Word(word) => word.to_owned(),
            Part::Source(index) => {
                let source = &graph.sources[index as usize];
                format!("{}/{}", source.owner, source.path).escape_debug().to_string()
            }
            Part::Value(value) => text::value(graph, self.as_entity(through_cell(graph, value))),
        }
    }

    fn as_entity(&self, value: Value) -> Value {
        let id = self.atoms.value(value).node().and_then(|node| self.entities[node.0 as usize]);
        id.map_or(value, |id| Value::Handle(HandleKind::Entity, id))
    }
}

/// Pairs off the entries with equal atoms; the others come alone.
fn join(mut sides: [Vec<Entry>; 2]) -> impl Iterator<Item = [Option<Entry>; 2]> {
    sides.iter_mut().for_each(|entries| entries.sort_by_key(|entry| entry.0));
    let [mut left, mut right] = sides.map(|entries| entries.into_iter().peekable());
    std::iter::from_fn(move || {
        let order = match (left.peek(), right.peek()) {
            (None, None) => return None,
            (Some(a), Some(b)) => a.0.cmp(&b.0),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
        };
        Some([left.next_if(|_| order.is_le()), right.next_if(|_| order.is_ge())])
    })
}

struct Diff<'a> {
    sides: [Side<'a>; 2],
    /// The places where two objects were paired.
    places: Vec<Place>,
    queue: VecDeque<(usize, [NodeId; 2])>,
    /// Entries with object keys. They wait, since their keys may yet be paired by another path.
    unordered: VecDeque<(usize, [Vec<Entry>; 2])>,
    found: Vec<Found>,
}

impl Diff<'_> {
    fn compare(&mut self, place: Place, parts: [Option<Part>; 2]) {
        let [Some(Part::Value(a)), Some(Part::Value(b))] = parts else {
            let [a, b] = [0, 1].map(|side| parts[side].map(|part| self.sides[side].atoms.part(part)));
            if a != b {
                self.found.push(Found { place, parts, met: [None; 2] });
            }
            return;
        };
        let outer = [a, b];
        let inner = [0, 1].map(|side| through_cell(self.sides[side].atoms.graph, outer[side]));
        if let [Value::Node(left), Value::Node(right)] = outer
            && inner[0] != a
            && inner[1] != b
            && self.pair(place, [left, right]).is_none()
        {
            return;
        }
        let atoms = [0, 1].map(|side| self.sides[side].atoms.value(inner[side]));
        let known = [0, 1].map(|side| self.sides[side].known(atoms[side]));
        let comparable = match known.map(Atom::node) {
            [Some(left), Some(right)] => {
                let kind = |side: usize, id| std::mem::discriminant(self.sides[side].atoms.graph.node(id));
                kind(0, left) == kind(1, right)
            }
            _ => known[0] == known[1],
        };
        if !comparable {
            self.found.push(Found { place, parts, met: [None; 2] });
        } else if let [Some(left), Some(right)] = atoms.map(Atom::node)
            && let Some(index) = self.pair(place, [left, right])
        {
            self.queue.push_back((index, [left, right]));
        }
    }

    /// Pairs two objects, unless either has been met before.
    fn pair(&mut self, place: Place, pair: [NodeId; 2]) -> Option<usize> {
        let met = [0, 1].map(|side| self.sides[side].paired[pair[side].0 as usize]);
        if met[0] != met[1] {
            self.found.push(Found { place, parts: pair.map(|id| Some(Part::Value(Value::Node(id)))), met });
        }
        if met != [None; 2] {
            return None;
        }
        let index = self.places.len();
        self.places.push(place);
        for (side, id) in self.sides.iter_mut().zip(pair) {
            side.paired[id.0 as usize] = Some(index);
        }
        Some(index)
    }

    fn compare_objects(&mut self, place: usize, pair: [NodeId; 2]) {
        let [(left, left_rest), (right, right_rest)] = [0, 1].map(|side| self.sides[side].entries(pair[side]));
        join([left, right]).for_each(|entries| self.compare_entries(place, entries));
        if !left_rest.is_empty() || !right_rest.is_empty() {
            self.unordered.push_back((place, [left_rest, right_rest]));
        }
    }

    fn compare_entries(&mut self, parent: usize, entries: [Option<Entry>; 2]) {
        let side = usize::from(entries[0].is_none());
        let Some((_, label, _)) = entries[side] else { return };
        let place = Place { parent: Some((parent, side, label)), depth: self.places[parent].depth + 1 };
        if let [Some((_, Label::Key(a @ Value::Node(_)), _)), Some((_, Label::Key(b @ Value::Node(_)), _))] = entries {
            self.places.push(place);
            let key =
                Place { parent: Some((self.places.len() - 1, side, Label::Field("key"))), depth: place.depth + 1 };
            self.compare(key, [a, b].map(|key| Some(Part::Value(key))));
        }
        self.compare(place, entries.map(|entry| entry.map(|(_, _, part)| part)));
    }

    /// Matches object keys: those already paired and entries that look alike, then keys that do, then any.
    fn compare_unordered(&mut self, place: usize, mut entries: [Vec<Entry>; 2]) {
        for attempt in 0..3 {
            for (side, entries) in self.sides.iter().zip(&mut entries) {
                for (atom, label, part) in entries {
                    let key = side.atoms.label(*label);
                    let paired = key.node().and_then(|id| side.paired[id.0 as usize]);
                    let print = |hash| Atom::new(Tag::Coloured, side.print(key, hash).into());
                    *atom = match (paired, attempt) {
                        (Some(index), _) => Atom::new(Tag::Numbered, index as u128),
                        (None, 0) => print(side.print(side.atoms.part(*part), 0)),
                        (None, 1) => print(0),
                        (None, _) => Atom::new(Tag::Coloured, 0),
                    };
                }
            }
            for pair in join(std::mem::take(&mut entries)) {
                match pair {
                    [Some(alone), None] if attempt < 2 => entries[0].push(alone),
                    [None, Some(alone)] if attempt < 2 => entries[1].push(alone),
                    _ => self.compare_entries(place, pair),
                }
            }
        }
    }

    fn path(&self, mut place: Place) -> Vec<String> {
        let mut steps = Vec::new();
        while let Some((parent, side, label)) = place.parent {
            let side = &self.sides[side];
            let label = if let Label::Key(key) = label { Label::Key(side.as_entity(key)) } else { label };
            steps.push(text::step(side.atoms.graph, label));
            place = self.places[parent];
        }
        steps.reverse();
        steps
    }

    fn describe(&self, found: &Found) -> Difference {
        let [left, right] = [0, 1].map(|side| {
            let shown = self.sides[side].show(found.parts[side]);
            match found.met[side] {
                Some(index) => format!("{shown}, shared with {}", text::path(&self.path(self.places[index]))),
                None => shown,
            }
        });
        Difference { path: self.path(found.place), left, right }
    }
}
