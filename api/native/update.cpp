// The calls of entities' updates.
#include "internals.h"

#include "lvm.h"

LUAU_FASTFLAG(LuauFastpcall)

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

// Adds a field whose value is nil, for the caller to fill with one that needs no barrier.
TValue* tl_add_field(lua_State* L, LuaTable* table, TString* key) { return luaH_setstr(L, table, key); }

// Calls `function(table, number)`.
void tl_update(lua_State* L, Closure* function, LuaTable* table, double number)
{
    luaD_checkstack(L, 3 + function->stacksize);
    luaC_threadbarrier(L);
    StkId top = L->top;
    setclvalue(L, top, function);
    sethvalue(L, top + 1, table);
    setnvalue(top + 2, number);
    L->top = top + 3;
    expandstacklimit(L, L->top);

    Proto* p = function->isC ? nullptr : function->l.p;
    if (!p || !p->exectarget || !p->execdata || p->is_vararg || p->numparams > 2 || L->singlestep || L->ci == L->end_ci ||
        L->nCcalls >= LUAI_MAXCCALLS - 1 || FFlag::LuauFastpcall)
        return luaD_callny(L, top, 0);

    // What `luaD_callny` comes to for a plain function with native code, without the three calls on the way there.
    ptrdiff_t start = savestack(L, top);
    CallInfo* ci = ++L->ci;
    ci->func = top;
    ci->p = p;
    L->base = ci->base = top + 1;
    L->top = ci->top = top + 3 + function->stacksize;
    ci->savedpc = p->code;
    ci->nresults = 0;
    ci->flags = LUA_CALLINFO_NATIVE | LUA_CALLINFO_RETURN;
    bool was_active = L->isactive;
    L->isactive = true;
    L->nCcalls++;
    if (L->global->ecb.enter(L, p))
    {
        // Native code has left the rest to the interpreter.
        L->ci->flags &= ~LUA_CALLINFO_NATIVE;
        luau_execute(L);
    }
    L->nCcalls--;
    L->isactive = was_active;
    L->top = restorestack(L, start);
    luaC_checkGC(L);
}
}
