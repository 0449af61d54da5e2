// Tables, closures and prototypes, reached without the Lua stack. Nothing here starts the collector.
#include "internals.h"

struct ClosureView
{
    Proto* proto;
    lua_CFunction host;
    lua_Continuation continuation;
    LuaTable* env;
    TValue* upvalues;
    size_t upvalue_count;
};

struct ProtoView
{
    const uint32_t* code;
    size_t code_size;
    const TValue* constants;
    size_t constant_count;
    Proto** children;
    size_t child_count;
    TString** upvalue_names;
    size_t upvalue_count;
    const LocVar* locals;
    size_t local_count;
    TString* name;
    size_t* tag;
    uint32_t index, line, parameters, is_vararg;
};

static_assert(sizeof(LocVar) == 24 && offsetof(LocVar, reg) == 16);

extern "C" {

void tl_collect_if_due(lua_State* L) { luaC_checkGC(L); }

void tl_push(lua_State* L, const TValue* value)
{
    luaD_checkstack(L, 1);
    luaC_threadbarrier(L);
    *L->top++ = *value;
    expandstacklimit(L, L->top);
}

// The forward barrier keeps the collector from going over the whole table of roots again.
void tl_root(lua_State* L, LuaTable* roots, int slot, const TValue* value)
{
    roots->array[slot] = *value;
    luaC_barrier(L, roots, value);
}

TString* tl_new_string(lua_State* L, const char* bytes, size_t size) { return luaS_newlstr(L, bytes, size); }

void tl_expect_strings(lua_State* L, size_t count)
{
    size_t size = L->global->strt.size;
    while (size < L->global->strt.nuse + count && size < 1 << 28)
        size *= 2;
    luaS_resize(L, int(size));
}

Buffer* tl_new_buffer(lua_State* L, size_t size) { return luaB_newbuffer(L, size); }

LuaTable* tl_new_table(lua_State* L, int list, int entries) { return luaH_new(L, list, entries); }

const TValue* tl_get(LuaTable* table, const TValue* key) { return luaH_get(table, key); }

// Writes to frozen tables too.
void tl_set(lua_State* L, LuaTable* table, const TValue* key, const TValue* value)
{
    if (ttisnil(value) && ttisnil(luaH_get(table, key)))
        return;
    *luaH_set(L, table, key) = *value;
    luaC_barriert(L, table, value);
}

int tl_length(LuaTable* table) { return luaH_getn(table); }

void tl_resize_list(lua_State* L, LuaTable* table, int size) { luaH_resizearray(L, table, size); }

// Not `luaH_setreadonly`: that moves the list behind a cache of metamethods, which this build of Luau frees wrongly.
void tl_freeze(LuaTable* table, bool frozen) { table->readonly = frozen; }

void tl_set_metatable(lua_State* L, LuaTable* table, LuaTable* metatable)
{
    table->metatable = metatable;
    if (metatable)
        luaC_objbarrier(L, table, metatable);
}

// Frees the room of entries that are gone. A table with a list is left alone, since `#` could tell.
void tl_trim(lua_State* L, LuaTable* table)
{
    int used = 0, size = sizenode(table);
    if (table->sizearray > 0 || size > 64)
        return;
    for (int i = 0; i < size; i++)
        used += !ttisnil(gval(gnode(table, i)));
    if (used <= size / 2)
        luaH_resizehash(L, table, used);
}

UpVal* tl_new_cell(lua_State* L)
{
    UpVal* cell = luaM_newgco(L, UpVal, sizeof(UpVal), L->activememcat, LUA_TUPVAL);
    luaC_init(L, cell, LUA_TUPVAL);
    cell->markedopen = 0;
    cell->v = &cell->u.value;
    setnilvalue(cell->v);
    return cell;
}

// Writes a cell's content or a closure's upvalue.
void tl_store(lua_State* L, GCheader* holder, TValue* place, const TValue* value)
{
    *place = *value;
    luaC_barrier(L, holder, value);
}

Closure* tl_new_closure(lua_State* L, Proto* proto, LuaTable* env) { return luaF_newLclosure(L, proto->nups, env, proto); }

Closure* tl_new_host_closure(lua_State* L, const Closure* model, int upvalues)
{
    Closure* closure = luaF_newCclosure(L, upvalues, model->env);
    closure->c.f = model->c.f;
    closure->c.cont = model->c.cont;
    closure->c.debugname = model->c.debugname;
    for (int i = 0; i < upvalues; i++)
        setnilvalue(&closure->c.upvals[i]);
    return closure;
}

void tl_view_closure(Closure* closure, ClosureView* view)
{
    if (closure->isC)
        *view = {nullptr, closure->c.f, closure->c.cont, closure->env, closure->c.upvals, closure->nupvalues};
    else
        *view = {closure->l.p, nullptr, nullptr, closure->env, closure->l.uprefs, closure->nupvalues};
}

void tl_view_proto(Proto* p, ProtoView* view)
{
    *view = {p->code, size_t(p->sizecode), p->k, size_t(p->sizek), p->p, size_t(p->sizep), p->upvalues,
        size_t(p->sizeupvalues), p->locvars, size_t(p->sizelocvars), p->debugname, reinterpret_cast<size_t*>(&p->userdata),
        uint32_t(p->bytecodeid), uint32_t(p->linedefined), p->numparams, p->is_vararg};
}

// The number that the running host function was made with.
size_t tl_binding(lua_State* L) { return size_t(nvalue(&curr_func(L)->c.upvals[0])); }
}
