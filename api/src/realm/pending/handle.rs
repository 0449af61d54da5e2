//! What scripts can do with a timer, task or handler.

use std::rc::Rc;

use crate::declare::{FromLua, Result, ToLua, Typed, describe, namespace};
use crate::realm::Realm;
use crate::vm::{Table, Value, Vm};

/// A timer, task or handler, as a script holds it.
pub struct Handle(pub Table);

impl Typed for Handle {
    fn lua_type() -> String {
        "Handle".into()
    }
}

impl FromLua<Realm> for Handle {
    fn from_lua(realm: &Realm, value: Value) -> Result<Self> {
        let record = value.as_table().filter(|table| realm.pending.id_of(table).is_some()).cloned();
        record
            .map(Self)
            .ok_or_else(|| format!("expected a handle, got {}\nhelp: call it with a colon", describe(&value)))
    }
}

impl ToLua for Handle {
    fn to_lua(self, _: &Vm) -> Value {
        self.0.into()
    }
}

namespace!(
    /// A timer, a task or an event handler.
    pub static HANDLE: Namespace<Realm> = Methods("Handle");

    /// Ends it for good; a second call does nothing. A task that cancels itself goes on until it next waits.
    fn cancel(realm: &Realm, this: Handle) {
        realm.pending.cancel(&this.0);
    }

    /// Returns whether it has neither finished nor been cancelled.
    fn is_active(realm: &Realm, this: Handle) -> bool {
        !realm.pending.is_over(&this.0)
    }
);

pub(in crate::realm) fn install(realm: &Rc<Realm>) {
    let methods = realm.vm.table();
    HANDLE.fill(realm, &methods);
    realm.protect_metatable(&realm.pending.metatable, "handle", [("__index", methods.into())]);
}
