//! What the simulation shows a client.

use tidelock_sim::{Plain, PlayerId, Replica, ReplicaPlayer};
use tidelock_vfs::Problem;

use super::Sim;
use super::player::Player;
use crate::realm::plain::entity_id;
use crate::vm::Value;

impl Sim {
    fn shared(&self, value: &Value, owner: usize, what: &str) -> Plain {
        self.plain_part(value).unwrap_or_else(|why| {
            let problem = Problem::error(format!("{what} cannot be shared with clients: {why}"));
            self.setup.output.problem(problem.in_mod(&self.mods[owner].id));
            Plain::Nil
        })
    }

    pub(super) fn publish(&self, viewer: PlayerId) -> Replica {
        let (world, classes) = (self.world(), self.classes());
        let mut replica = Replica {
            tick: world.tick(),
            mode: self.mode.borrow().clone(),
            kinds: classes.kinds.clone(),
            ..Replica::default()
        };
        world.publish(&mut replica.entities);
        if classes.by_name.values().any(|class| !class.replicate.is_empty()) {
            for (entity, (_, slot)) in replica.entities.iter_mut().zip(world.all()) {
                let Some(class) = classes.get(world.class(slot)).filter(|class| !class.replicate.is_empty()) else {
                    continue;
                };
                let table = self.table_at(slot);
                let fields = class
                    .replicate
                    .iter()
                    .map(|(name, key)| (name.clone(), self.shared(&table.get(key), class.owner, name)));
                entity.fields = fields.filter(|(_, value)| *value != Plain::Nil).collect();
            }
        }
        for (owner, found) in self.mods.iter().enumerate().take(self.mods.len() - 1) {
            replica.shared.insert(found.id.clone(), self.shared(&found.table().field("shared"), owner, "`mod.shared`"));
        }
        for (id, player) in self.players.borrow().iter() {
            let record = Player(player.clone()).record();
            let entity = record.field("entity").as_table().and_then(entity_id).filter(|id| self.living(*id).is_some());
            let shared =
                if *id == viewer { self.shared(&record.field("shared"), 0, "`player.shared`") } else { Plain::Nil };
            replica.players.push(ReplicaPlayer {
                id: *id,
                name: record.field("name").to_text().unwrap_or_default(),
                entity,
                shared,
            });
        }
        replica
    }
}
