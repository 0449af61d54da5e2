// Finding the value of a key that came from a sorted list.
#pragma once

#include "internals.h"

#include <initializer_list>

// A string in such a list carries, in the word that only vectors use, the node where it was last seen. That spares
// reading the string and following its chain. Any other string has nonsense there, which costs one comparison.
inline const TValue* get_with_hint(LuaTable* table, const TValue* key)
{
    const LuaNode* node = gnode(table, key->extra[0] & (sizenode(table) - 1));
    if (ttisstring(key) && ttisstring(gkey(node)) && key->value.gc == node->key.value.gc)
        return gval(node);
    return luaH_get(table, key);
}
