// The calls of entities' updates.
#include "internals.h"

#include <cmath>

// `luaH_getstr`, inline. It also finds a key whose value is nil.
static TValue* find_field(LuaTable* table, TString* key)
{
    for (LuaNode* node = gnode(table, lmod(key->hash, sizenode(table)));; node += gnext(node))
    {
        if (ttisstring(gkey(node)) && tsvalue(gkey(node)) == key)
            return gval(node);
        if (gnext(node) == 0)
            return nullptr;
    }
}

extern "C" {

// Runs `work` under `handler`, and leaves the handler and the error on the stack if there is one.
int tl_protect(lua_State* L, Closure* handler, Pfunc work, void* context)
{
    luaD_checkstack(L, 1);
    luaC_threadbarrier(L);
    ptrdiff_t start = savestack(L, L->top);
    setclvalue(L, L->top, handler);
    L->top++;
    expandstacklimit(L, L->top);
    int status = luaD_pcall(L, work, context, start + sizeof(TValue), start);
    if (status == LUA_OK)
        L->top = restorestack(L, start);
    return status;
}

// Gives a table two vector fields, and calls `function(table, number)`.
void tl_update(lua_State* L, Closure* function, LuaTable* table, TString* const keys[2], const float vectors[2][3],
    double number)
{
    for (int i = 0; i < 2; i++)
    {
        TValue* field = find_field(table, keys[i]);
        setvvalue(L, field ? field : luaH_setstr(L, table, keys[i]), vectors[i][0], vectors[i][1], vectors[i][2], 0);
    }
    luaD_checkstack(L, 3);
    luaC_threadbarrier(L);
    StkId top = L->top;
    setclvalue(L, top, function);
    sethvalue(L, top + 1, table);
    setnvalue(top + 2, number);
    L->top = top + 3;
    expandstacklimit(L, L->top);
    luaD_callny(L, top, 0);
}

// Takes the fields back. One that no longer holds a vector gives NaN.
void tl_reclaim(LuaTable* table, TString* const keys[2], float vectors[2][3])
{
    for (int i = 0; i < 2; i++)
    {
        TValue* field = find_field(table, keys[i]);
        if (field && ttisvector(field))
            memcpy(vectors[i], field, sizeof vectors[i]);
        else
            vectors[i][0] = vectors[i][1] = vectors[i][2] = NAN;
        if (field)
            setnilvalue(field);
    }
}
}
