//! All of the simulation's own API, in the order of the reference.

use super::{
    Sim, animation, chat, class, console, contacts, controls, effects, entity, explosions, game, input, jobs, joints,
    life, migration, nav, net, offline, physics, pieces, player, predict, replicate, sectors, senses, slots, sound,
    task, timer, vehicles, weather, world,
};
use crate::actions;
use crate::declare::{Namespace, Record};

/// The global API, each namespace's functions before its fields.
pub fn namespaces() -> Vec<&'static Namespace<Sim>> {
    vec![
        &world::WORLD,
        &offline::OBSERVERS,
        &sectors::SECTORS,
        &timer::TIMER,
        &task::TASK,
        &jobs::JOBS,
        &game::GAME,
        &game::GAME_FIELDS,
        &physics::PHYSICS,
        &vehicles::WATER,
        &explosions::FUNCTIONS,
        &joints::FUNCTIONS,
        &physics::PHYSICS_FIELDS,
        &nav::NAV,
        &senses::SENSES,
        &input::INPUT,
        &net::NET,
        &chat::CHAT,
        &console::CONSOLE,
        &effects::EFFECTS,
        &weather::WEATHER,
        &weather::WEATHER_FIELDS,
        &sound::SOUND,
    ]
}

/// The API of `mod`, entities and players.
pub fn members() -> Vec<&'static Namespace<Sim>> {
    let first =
        [&migration::MOD, &entity::FIELDS, &entity::METHODS, &slots::METHODS, &player::FIELDS, &player::METHODS];
    let of_bodies = [&physics::METHODS, &pieces::METHODS, &joints::OF_ENTITIES, &joints::METHODS];
    let last = [&vehicles::METHODS, &predict::METHODS, &sound::METHODS, &controls::METHODS];
    [&first[..], &of_bodies, animation::MEMBERS, &last].concat()
}

/// The option tables and results of the API.
pub fn records() -> Vec<&'static Record> {
    let own = [
        &class::CLASS,
        &class::STATE,
        &replicate::REPLICATED,
        &game::MODE,
        &life::SPAWN,
        &physics::FILTER,
        &physics::HIT,
        &contacts::CONTACT,
        &physics::RAY,
        &world::NEAR,
        &vehicles::WHEEL_STATE,
        &jobs::OPTIONS,
        &nav::AGENT,
        &nav::OPTIONS,
        &senses::VIEW,
        &senses::HEARING,
        &console::VARIABLE,
        &net::OPTIONS,
        &net::ARGUMENT,
        &chat::LINE,
        &pieces::BREAK,
        &pieces::SHATTER,
        &joints::OPTIONS,
        &joints::CHANGE,
        &explosions::EXPLOSION,
        &explosions::EXPOSURE,
        &actions::ACTION,
        &actions::CONTEXT,
    ];
    [&own, animation::RECORDS, &[&weather::CHANGE]].concat()
}
