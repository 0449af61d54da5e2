//! Which of the chosen mods can run together, and in what order.

use std::collections::HashMap;
use std::sync::Arc;

use crate::listing::Listing;
use crate::naming::spell_list;
use crate::version::satisfies;
use crate::{Catalog, Found, Problem, Severity, order};

/// A mod that was chosen, or that one of those needs.
pub(crate) struct Candidate {
    pub found: Found,
    pub named: bool,
    pub listing: Arc<Listing>,
    /// Why it is skipped, if it is.
    pub skipped: Option<String>,
}

/// Drops the mods that cannot run, with one message for each cause.
pub(crate) struct Resolver<'a> {
    catalog: &'a Catalog,
    /// The chosen mods in the order given, and then their dependencies.
    pub mods: Vec<Candidate>,
    /// A cause that stops a named mod is an error, and any other a warning.
    pub problems: Vec<Problem>,
    chosen: usize,
    by_id: HashMap<String, usize>,
    needs: Vec<Vec<usize>>,
    needed_by: Vec<Vec<usize>>,
}

impl<'a> Resolver<'a> {
    /// `chosen` has no id twice, and says for each mod whether it was named.
    pub fn new(catalog: &'a Catalog, chosen: Vec<(Found, bool)>) -> Self {
        let candidate = |(found, named)| Candidate { found, named, listing: Arc::default(), skipped: None };
        let mut mods: Vec<Candidate> = chosen.into_iter().map(candidate).collect();
        let chosen = mods.len();
        let mut by_id: HashMap<_, _> =
            mods.iter().enumerate().map(|(index, it)| (it.found.id.clone(), index)).collect();
        let mut needs: Vec<Vec<usize>> = Vec::new();
        while let Some(next) = mods.get(needs.len()) {
            let ids: Vec<String> = next.found.manifest.dependencies.keys().cloned().collect();
            for id in &ids {
                if let Some(found) = catalog.get(id).filter(|_| !by_id.contains_key(id)) {
                    by_id.insert(id.clone(), mods.len());
                    mods.push(candidate((found.clone(), false)));
                }
            }
            needs.push(ids.iter().filter_map(|id| by_id.get(id).copied()).collect());
        }
        let mut needed_by = vec![Vec::new(); mods.len()];
        for (index, needs) in needs.iter().enumerate() {
            needs.iter().for_each(|&need| needed_by[need].push(index));
        }
        Self { catalog, mods, problems: Vec::new(), chosen, by_id, needs, needed_by }
    }

    /// Returns the positions in `mods` of those that run, in load order.
    pub fn resolve(&mut self, excluded: &[(String, String)]) -> Vec<usize> {
        let needs = self.needs.clone();
        // Dependencies go first, so that a fault is reported where it lies and not again by each dependant.
        for index in order::sort(&needs, |_| {}) {
            let listing = self.mods[index].found.list(&self.catalog.mods_dirs);
            let unlisted = listing.map(|listing| self.mods[index].listing = listing).err();
            if self.mods[index].skipped.is_none()
                && let Some(problem) = self.fault(index, excluded).or(unlisted)
            {
                self.skip(&[index], problem);
            }
        }
        order::sort(&needs, |ring| self.skip_ring(ring));
        let running = self.settle_conflicts();
        self.load_order(&running)
    }

    fn id(&self, index: usize) -> &str {
        &self.mods[index].found.id
    }

    fn fault(&self, index: usize, excluded: &[(String, String)]) -> Option<Problem> {
        let Found { id, manifest, fault, .. } = &self.mods[index].found;
        if let Some((_, reason)) = excluded.iter().find(|(excluded, _)| excluded.eq_ignore_ascii_case(id)) {
            return Some(Problem::error(reason));
        }
        if fault.is_some() {
            return fault.clone();
        }
        let (mut unmet, mut help) = (Vec::new(), None);
        for (need, requirement) in &manifest.dependencies {
            match self.by_id.get(need).map(|&need| &self.mods[need].found) {
                None => {
                    unmet.push(format!("`{need}`, which is not installed"));
                    help = help.or_else(|| self.catalog.missing(need, String::new()).help);
                }
                Some(found) if !satisfies(&found.manifest.version, requirement) => {
                    unmet.push(format!("`{need}` {requirement}, but version {} is installed", found.manifest.version));
                    help = help.or_else(|| Some(format!("install a version of `{need}` that matches {requirement}")));
                }
                Some(_) => {}
            }
        }
        help.map(|help| Problem::error(format!("`{id}` needs {}", unmet.join(", and "))).help(help))
    }

    fn skip_ring(&mut self, ring: &[usize]) {
        if ring.iter().all(|&index| self.mods[index].skipped.is_none()) {
            let ids: Vec<&str> = ring.iter().chain(&ring[..1]).map(|&index| self.id(index)).collect();
            let problem = Problem::error(format!("the dependencies form a cycle: {}", ids.join(" -> ")));
            self.skip(ring, problem.help("move one of them to `[optional_dependencies]`"));
        }
    }

    /// Skips `culprits` and all that need them.
    fn skip(&mut self, culprits: &[usize], mut problem: Problem) {
        let mut fallen = culprits.to_vec();
        culprits.iter().for_each(|&index| self.mods[index].skipped = Some(problem.message.clone()));
        let mut next = 0;
        while let Some(&cause) = fallen.get(next) {
            next += 1;
            for &dependant in &self.needed_by[cause] {
                if self.mods[dependant].skipped.is_none() {
                    self.mods[dependant].skipped = Some(format!("it needs `{}`, which is skipped", self.id(cause)));
                    fallen.push(dependant);
                }
            }
        }
        let ids: Vec<&str> = fallen.iter().map(|&index| self.id(index)).collect();
        let (culprits, dependants) = ids.split_at(culprits.len());
        let stops_named = fallen.iter().any(|&index| self.mods[index].named);
        problem.mod_id = Some(culprits[0].to_owned());
        problem.severity = if stops_named { Severity::Error } else { Severity::Warning };
        if !stops_named {
            problem.message = format!("skipping {}: {}", spell_list(culprits), problem.message);
        }
        if !dependants.is_empty() {
            problem.message += &format!("; {} cannot load without it", spell_list(dependants));
        }
        self.problems.push(problem);
    }

    /// The chosen mods that are not skipped and pass `filter`, with all that they need.
    fn closure(&self, filter: impl Fn(&Candidate) -> bool) -> Vec<bool> {
        let stands = |&index: &usize| self.mods[index].skipped.is_none() && filter(&self.mods[index]);
        order::reach(&self.needs, (0..self.chosen).filter(stands))
    }

    /// The mod that declares a conflict gives way, unless only the other can be spared. Returns which mods run.
    fn settle_conflicts(&mut self) -> Vec<bool> {
        let required = self.closure(|candidate| candidate.named);
        let mut running = self.closure(|_| true);
        for index in (0..self.mods.len()).rev() {
            for other in self.mods[index].found.manifest.conflicts.clone() {
                let Some(&other) = self.by_id.get(&other) else { continue };
                if other != index && running[index] && running[other] {
                    let problem = Problem::error(format!("`{}` conflicts with `{}`", self.id(index), self.id(other)));
                    let loser = if required[index] && !required[other] { other } else { index };
                    self.skip(&[loser], problem.help("load only one of them"));
                    running = self.closure(|_| true);
                }
            }
        }
        running
    }

    fn load_order(&mut self, running: &[bool]) -> Vec<usize> {
        let edges_of = |(needs, &runs): (&Vec<usize>, &bool)| if runs { needs.clone() } else { Vec::new() };
        let mut edges: Vec<Vec<usize>> = self.needs.iter().zip(running).map(edges_of).collect();
        // From the last, so that mods which each ask to follow the other stay in the order given.
        for index in (0..self.mods.len()).rev().filter(|&index| running[index]) {
            let Found { id, manifest, .. } = &self.mods[index].found;
            for (wish, requirement) in &manifest.optional_dependencies {
                let Some(&other) = self.by_id.get(wish).filter(|&&other| running[other]) else { continue };
                let version = &self.mods[other].found.manifest.version;
                if !satisfies(version, requirement) {
                    let message = format!("`{id}` is made for `{wish}` {requirement}, but version {version} is loaded");
                    self.problems.push(Problem::warning(message).in_mod(id));
                }
                if !order::reach(&edges, [other])[index] {
                    edges[index].push(other);
                }
            }
        }
        edges.iter_mut().for_each(|edges| edges.sort_unstable());
        order::sort(&edges, |_| {}).into_iter().filter(|&index| running[index]).collect()
    }
}
