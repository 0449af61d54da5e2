//! Turns the API's declarations into the stubs, the linter's library and the reference.

pub mod events;
mod luau;
mod model;
mod reference;
mod selene;
mod stubs;

use model::{Api, Function, Item};

use crate::{client, realm, sim};

/// Starts each file, in its kind of comment.
const NOTICE: &str = "Generated from api/src. To write it again: TIDELOCK_BLESS=1 cargo test generated";

/// The path in the repository, and the text, of each file that is made from the declarations.
#[doc(hidden)]
pub fn generated_files() -> Vec<(String, String)> {
    let mut common = Api::new(&realm::NAMESPACES, &[&realm::mods::MOD, &realm::pending::HANDLE]);
    common.section("").doc = "Those that differ from Lua 5.1, or that it lacks.".into();
    common.add_records(&[&realm::mods::MOD_INFO, &realm::data::ORIGIN]);
    common.add_records(&[crate::parts::RECORDS, crate::effects::RECORDS, crate::sound::RECORDS].concat());
    common.add_fields_of(&realm::mods::MOD_INFO, "mod");

    let mut simulation = Api::new(&[sim::namespaces(), vec![&sim::test::TEST]].concat(), &sim::members());
    let others = sim::test::OTHER_FUNCTIONS.map(|(name, parameters, returns, doc)| Function {
        name: name.into(),
        doc: doc.into(),
        parameters: Item::list(parameters),
        returns: returns.into(),
    });
    simulation.section("test").functions.splice(..0, others);
    simulation.add_records(&sim::records());
    simulation.add_records(&[&sim::test::OPTIONS]);
    simulation.events = events::SIMULATION;
    let mut client = Api::new(&client::namespaces(), &client::members());
    client.add_records(&client::records());
    client.events = events::CLIENT;
    let luau = luau::api();

    let files = [
        ("stubs/luau.lua", stubs::write(luau::TYPES, &luau)),
        ("stubs/simulation.lua", stubs::write("", &simulation.with(&common))),
        ("stubs/client.lua", stubs::write("", &client.with(&common))),
        ("stubs/selene.yml", selene::write(&[&luau, &common, &client, &simulation])),
        ("docs/reference.md", reference::simulation(&simulation.with(&common), &luau)),
        ("docs/reference-client.md", reference::client(&client, &common)),
    ];
    files.into_iter().map(|(path, text)| (path.into(), text)).collect()
}
