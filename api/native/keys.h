// Finding the value of a key that came from a sorted list.
#pragma once

#include "internals.h"

// A string in such a list carries a hint, in the word that only vectors use: the node where it was last seen. That
// spares reading the string and following its chain. If there is room, the upper half is the node of a later key, to be
// fetched meanwhile. Any other string has nonsense there, which costs one comparison.
constexpr int HINT_BITS = 16, HINT_LEAD = 8;

// Null if the hint is no help.
inline const TValue* follow_hint(const LuaTable* table, const TValue* key)
{
    const unsigned hint = key->extra[0], mask = sizenode(table) - 1;
    const LuaNode* node = table->node + (hint & mask);
    __builtin_prefetch(table->node + (hint >> HINT_BITS & mask));
    const bool is_right = ttisstring(key) && ttisstring(gkey(node)) && key->value.gc == node->key.value.gc;
    return LUAU_LIKELY(is_right) ? gval(node) : nullptr;
}
