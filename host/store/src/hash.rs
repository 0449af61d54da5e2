//! The canonical hash of a graph.
//!
//! A breadth-first walk in the order of the keys numbers the objects and hashes their parts. Entries with an object
//! for a key have no order, so the walk sets them aside. The objects that only they reach are then coloured by their
//! contents and surroundings; those with a colour of their own (an entity always has one) have an order after all,
//! and the walk goes on from them. What stays alike is hashed as a multiset. No step breaks a tie, so equal states
//! always hash the same; the price is that two different webs of look-alike keys may too.

use rustc_hash::FxHashMap;

use crate::atom::{Atom, Atoms, Tag, mix};
use crate::graph::{Graph, NodeId};
use crate::parts::each_part;

/// How many steps away a colour can see.
const ROUNDS: usize = 8;
/// How often the walk is taken up again. With [`ROUNDS`], it keeps the time near linear.
const PASSES: usize = 4;
const UNNUMBERED: u32 = u32::MAX;

/// An object, a label and the part under it.
type Link = [Atom; 3];

/// Hashes the state that the root reaches, whatever way it is stored.
///
/// Sharing, cycles and minus zero count. Numbering, entry order, the extent of list parts, NaN payloads, paths,
/// anchors, source text and line numbers do not.
pub fn hash_graph(graph: &Graph) -> [u8; 32] {
    let mut walk = Walk {
        atoms: Atoms::new(graph),
        numbers: vec![UNNUMBERED; graph.nodes.len()],
        order: Vec::new(),
        walked: 0,
        set_aside: Vec::new(),
        output: Output::default(),
    };
    let root = walk.number(walk.atoms.value(graph.root));
    walk.output.put(root);
    walk.advance();
    for pass in 1..=PASSES {
        if walk.set_aside.is_empty() {
            break;
        }
        let mut rest = walk.rest();
        let distinct = rest.refine();
        if distinct.is_empty() || pass == PASSES {
            let mut links: Vec<Link> = rest.links.iter().map(|link| link.map(|atom| rest.coloured(atom))).collect();
            links.sort_unstable();
            links.into_iter().flatten().for_each(|atom| walk.output.put(atom));
            break;
        }
        for id in distinct {
            walk.number(Atom::of_node(id));
        }
        walk.advance();
    }
    walk.output.finish()
}

/// Gathers atoms, since BLAKE3 is fast only on long inputs.
#[derive(Default)]
struct Output {
    pending: Vec<u8>,
    hasher: blake3::Hasher,
}

impl Output {
    fn put(&mut self, atom: Atom) {
        self.pending.extend_from_slice(&atom.0.to_le_bytes());
        if self.pending.len() >= 1 << 16 {
            self.hasher.update(&self.pending);
            self.pending.clear();
        }
    }

    fn finish(mut self) -> [u8; 32] {
        self.hasher.update(&self.pending).finalize().into()
    }
}

struct Walk<'a> {
    atoms: Atoms<'a>,
    numbers: Vec<u32>,
    order: Vec<NodeId>,
    walked: usize,
    set_aside: Vec<Link>,
    output: Output,
}

impl Walk<'_> {
    /// Replaces an object by its number, giving it the next one if it has none.
    fn number(&mut self, atom: Atom) -> Atom {
        let Some(id) = atom.node() else { return atom };
        let number = &mut self.numbers[id.0 as usize];
        if *number == UNNUMBERED {
            *number = self.order.len() as u32;
            self.order.push(id);
        }
        Atom::new(Tag::Numbered, (*number).into())
    }

    fn advance(&mut self) {
        let mut parts = Vec::new();
        while let Some(&id) = self.order.get(self.walked) {
            self.walked += 1;
            each_part(self.atoms.graph, id, |label, part| {
                let (label, part) = (self.atoms.label(label), self.atoms.part(part));
                match label.node() {
                    Some(_) => self.set_aside.push([Atom::of_node(id), label, part]),
                    None => parts.push((label, part)),
                }
            });
            parts.sort_by_key(|(label, _)| *label);
            self.output.put(Atom::new(Tag::Item, parts.len() as u128));
            for (label, part) in parts.drain(..) {
                let part = self.number(part);
                self.output.put(label);
                self.output.put(part);
            }
        }
    }

    /// The entries set aside, and all parts of the unnumbered objects that they reach.
    fn rest(&self) -> Rest {
        let mut rest = Rest { links: self.set_aside.clone(), objects: Vec::new(), colours: Vec::new() };
        let mut places = vec![UNNUMBERED; self.numbers.len()];
        let mut next = 0;
        while let Some(link) = rest.links.get(next).copied() {
            let link = link.map(|atom| {
                let Some(id) = atom.node() else { return atom };
                let (number, place) = (self.numbers[id.0 as usize], &mut places[id.0 as usize]);
                if number != UNNUMBERED {
                    return Atom::new(Tag::Numbered, number.into());
                }
                if *place == UNNUMBERED {
                    *place = rest.objects.len() as u32;
                    rest.objects.push(id);
                    each_part(self.atoms.graph, id, |label, part| {
                        rest.links.push([atom, self.atoms.label(label), self.atoms.part(part)]);
                    });
                }
                Atom::of_node(NodeId(*place))
            });
            rest.links[next] = link;
            next += 1;
        }
        rest.colours = vec![0; rest.objects.len()];
        rest
    }
}

/// What the walk could not put in order. The node atoms in `links` index `objects` and `colours`.
struct Rest {
    links: Vec<Link>,
    objects: Vec<NodeId>,
    colours: Vec<u64>,
}

impl Rest {
    fn coloured(&self, atom: Atom) -> Atom {
        atom.node().map_or(atom, |place| Atom::new(Tag::Coloured, self.colours[place.0 as usize].into()))
    }

    /// Colours the objects, and returns those that no other resembles, in the order of their colours.
    fn refine(&mut self) -> Vec<NodeId> {
        let mut counts = FxHashMap::<u64, u32>::default();
        for _ in 0..ROUNDS {
            let mut colours: Vec<u64> = self.colours.iter().map(|colour| mix(*colour)).collect();
            for link in &self.links {
                let hash = link.iter().fold(0, |hash, atom| self.coloured(*atom).mix_into(hash));
                for (role, atom) in (0..).zip(link) {
                    if let Some(place) = atom.node() {
                        let colour = &mut colours[place.0 as usize];
                        *colour = colour.wrapping_add(mix(hash ^ role));
                    }
                }
            }
            self.colours = colours;
            let before = counts.len();
            counts.clear();
            self.colours.iter().for_each(|colour| *counts.entry(*colour).or_default() += 1);
            if counts.len() == before || counts.len() == self.objects.len() {
                break;
            }
        }
        let coloured = self.colours.iter().zip(&self.objects);
        let mut distinct: Vec<_> = coloured.filter(|(colour, _)| counts[*colour] == 1).collect();
        distinct.sort_unstable();
        distinct.into_iter().map(|(_, id)| *id).collect()
    }
}
