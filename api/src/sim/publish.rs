//! What the simulation shows a client.

use rustc_hash::FxHashMap;
use tidelock_sim::{EntityId, Plain, PlayerId, PlayerView, Replica, ReplicaEntity, ReplicaPlayer};
use tidelock_vfs::Problem;

use super::Sim;
use super::class::Class;
use super::player::Player;
use super::replicate::Field;
use crate::realm::plain::entity_id;
use crate::vm::Value;

/// The most bytes of one class's `replicate` fields. Each of its entities could hold the same large table.
const MOST_REPLICATED: usize = 32 << 20;

impl Sim {
    /// A copy for clients. Any mod may write in `player.shared`, so that has no `owner`.
    fn shared(&self, value: &Value, owner: Option<usize>, holder: &str, copied: &mut usize) -> Plain {
        if *copied > MOST_REPLICATED {
            return Plain::Nil;
        }
        let copy = self.split_plain(value, copied);
        let is_too_much = *copied > MOST_REPLICATED;
        let copy = if is_too_much { Err("the `replicate` fields of one class are over 32 MiB".into()) } else { copy };
        match copy {
            Ok((copy, left_out)) => {
                left_out.into_iter().for_each(|left_out| self.warn_of_unshared(holder, owner, left_out));
                copy
            }
            Err(why) => {
                let problem = Problem::error(format!("`{holder}` cannot be shared with clients: {why}"));
                let mod_id = owner.map(|owner| self.mods[owner].id.clone());
                self.setup.output.problem(Problem { mod_id, ..problem });
                Plain::Nil
            }
        }
    }

    fn mistyped(&self, class: &Class, field: &Field, why: &str) -> Value {
        let problem = Problem::error(format!("the replicated field `{}` of `{}` {why}", field.name, class.name));
        let problem = problem.help("clients see `nil` meanwhile; store that type or `nil`, or declare it as \"any\"");
        self.setup.output.problem(problem.in_mod(&self.mods[field.owner].id));
        Value::Nil
    }

    pub(super) fn publish(&self, viewer: PlayerId) -> Replica {
        Replica {
            entities: self.publish_entities(),
            sounds: self.publish_sounds(viewer),
            ..self.publish_outline(viewer)
        }
    }

    pub(super) fn publish_entities(&self) -> Vec<ReplicaEntity> {
        let (world, classes, mut entities) = (self.world(), self.classes(), Vec::new());
        world.publish(&mut entities);
        if classes.by_name.values().any(|class| !class.replicate.is_empty()) {
            let mut copied = FxHashMap::default();
            for (entity, (_, slot)) in entities.iter_mut().zip(world.online()) {
                let Some(class) = classes.get(world.class(slot)).filter(|class| !class.replicate.is_empty()) else {
                    continue;
                };
                let (table, copied) = (self.table_at(slot), copied.entry(class.id).or_insert(0));
                let fields = class.replicate.iter().map(|field| {
                    let value =
                        field.shown(table.get(&field.key)).unwrap_or_else(|why| self.mistyped(class, field, &why));
                    (field.name.clone(), self.shared(&value, Some(class.owner), &field.name, copied))
                });
                entity.fields = fields.filter(|(_, value)| *value != Plain::Nil).collect();
            }
        }
        entities
    }

    /// A replica without its entities and sounds.
    pub(super) fn publish_outline(&self, viewer: PlayerId) -> Replica {
        let mut replica = Replica { controls: self.controls_of(viewer), ..self.common_outline() };
        replica.players.iter_mut().filter(|it| it.id == viewer).for_each(|it| it.shared = self.shared_with(viewer));
        replica
    }

    /// What is the same for all players, but for the entities.
    fn common_outline(&self) -> Replica {
        let (tick, mode) = (self.world().tick(), self.mode.borrow().clone());
        let (weather, kinds) = (self.world().weather.clone(), self.classes().kinds.clone());
        let mut replica = Replica { tick, mode, weather, gravity: self.world().gravity(), kinds, ..Replica::default() };
        for (owner, found) in self.mods.iter().enumerate().take(self.mods.len() - 1) {
            replica.shared.insert(
                found.id.clone(),
                self.shared(&found.table().field("shared"), Some(owner), "mod.shared", &mut 0),
            );
        }
        for (id, player) in self.players.borrow().iter() {
            replica.players.push(ReplicaPlayer {
                id: *id,
                name: player.name(),
                entity: self.possessed_by(*id),
                is_spectator: player.is_spectator(),
                score: player.0.field("score").as_number().filter(|score| score.is_finite()),
                ping: 0,
                shared: Plain::Nil,
            });
        }
        replica
    }

    fn possessed_by(&self, id: PlayerId) -> Option<EntityId> {
        self.player(id)?.record().field("entity").as_table().and_then(entity_id).filter(|id| self.is_alive(*id))
    }

    fn shared_with(&self, id: PlayerId) -> Plain {
        let copy = |player: Player| self.shared(&player.record().field("shared"), None, "player.shared", &mut 0);
        self.player(id).map(copy).unwrap_or_default()
    }

    pub(super) fn publish_common(&self) -> Replica {
        let relevance = self.classes().relevance.clone();
        Replica { entities: self.publish_entities(), relevance, ..self.common_outline() }
    }

    pub(super) fn view_of(&self, player: PlayerId) -> PlayerView {
        let center = self.watched_point(player).or_else(|| self.world().viewpoint(player));
        PlayerView {
            player,
            entity: self.possessed_by(player),
            center,
            shared: self.shared_with(player),
            controls: self.controls_of(player),
            sounds: self.publish_sounds(player),
            predicted: self.predicted_of(player),
        }
    }
}
