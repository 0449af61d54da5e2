//! The rigs of the models in use. A rig depends only on its model and the files, so dropping one changes nothing.

use std::sync::{Arc, Weak};

use rustc_hash::{FxHashMap, FxHashSet};
use tidelock_sim::Model;
use tidelock_vfs::Problem;

use super::Rig;
use crate::Library;
use crate::library::lock;

/// Bones and the like in all rigs, beyond which those of vanished models are dropped, and beyond which all are.
const TIDY_SIZE: usize = 1 << 14;
const MOST_SIZE: usize = 1 << 19;
/// So many different faults of models are reported.
const MOST_PROBLEMS: usize = 200;

#[derive(Default)]
pub(crate) struct Rigs {
    /// By the model's address, which the weak reference keeps from being used again.
    rigs: FxHashMap<usize, (Weak<Model>, Arc<Rig>)>,
    size: usize,
    /// The size after the last tidying.
    kept: usize,
    reported: FxHashSet<Problem>,
}

impl Rigs {
    fn keep(&mut self, model: &Arc<Model>, rig: Arc<Rig>) {
        if self.size > TIDY_SIZE.max(2 * self.kept).min(2 * MOST_SIZE) {
            self.rigs.retain(|_, (model, _)| model.strong_count() > 0);
            self.size = self.rigs.values().map(|(_, rig)| 1 + rig.size()).sum();
            if self.size > MOST_SIZE {
                (self.rigs, self.size) = Default::default();
            }
            self.kept = self.size;
        }
        self.size += 1 + rig.size();
        self.rigs.insert(Arc::as_ptr(model).addr(), (Arc::downgrade(model), rig));
    }
}

impl Library {
    /// The bones and clips of a model. What is wrong with them is reported once.
    pub fn rig(&self, model: &Arc<Model>) -> Arc<Rig> {
        if let Some((_, rig)) = lock(&self.rigs).rigs.get(&Arc::as_ptr(model).addr()) {
            return rig.clone();
        }
        let rig = Arc::new(Rig::new(self, model, &mut |problem| {
            let reported = &mut lock(&self.rigs).reported;
            if reported.len() < MOST_PROBLEMS && reported.insert(problem.clone()) {
                self.report(problem);
            }
        }));
        lock(&self.rigs).keep(model, rig.clone());
        rig
    }
}
