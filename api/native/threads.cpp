// Reading a thread's calls, and building a suspended thread from them.
#include "internals.h"

struct FrameView
{
    const TValue *function, *base, *end;
    size_t tag;
    uint32_t pc, line;
};

enum Link
{
    // Called by a Lua function's CALL instruction.
    PLAIN,
    // Called by C++: as a thread's first function, by `pcall`, or as a loop's iterator.
    FRESH_INTERPRETER = 1,
    // In the middle of a `pcall` or an `xpcall`.
    PROTECTS = 2,
    // In the middle of a call to a loop's iterator.
    ITERATES = 4,
};

extern "C" {

size_t tl_depth(lua_State* L) { return L->ci - L->base_ci; }

// Frames count from 0, the outermost.
void tl_view_frame(lua_State* L, size_t index, FrameView* view)
{
    CallInfo* ci = L->base_ci + 1 + index;
    *view = {ci->func, ci->base, ci == L->ci ? L->top : (ci + 1)->func, 0, 0, 0};
    if (isLua(ci))
    {
        Proto* proto = ci_func(ci)->l.p;
        view->tag = reinterpret_cast<size_t>(proto->userdata);
        view->pc = ci->savedpc ? uint32_t(ci->savedpc - proto->code) : 0;
        view->line = luaG_getline(proto, view->pc ? view->pc - 1 : 0);
    }
}

UpVal* tl_next_open(lua_State* L, UpVal* cell) { return cell ? cell->u.open.threadnext : L->openupval; }

// Adds a call to a thread that has been reset. `values` are the function, its varargs, and its registers below the
// next call.
void tl_push_frame(lua_State* L, const TValue* values, int varargs, int slots, int pc, int results, int link)
{
    Closure* closure = clvalue(values);
    Proto* proto = closure->isC ? nullptr : closure->l.p;
    int fixed = proto && proto->is_vararg ? proto->numparams : 0;
    int size = proto ? proto->maxstacksize : slots + LUA_MINSTACK;
    luaD_checkstack(L, 1 + fixed + varargs + size);
    luaC_threadbarrier(L);

    // A thread that has caught a stack overflow can go on in the room that was made for handling it.
    if (L->ci == L->end_ci && L->size_ci == LUAI_MAXCALLS)
        luaD_reallocCI(L, LUAI_MAXCALLS + (LUAI_MAXCALLS >> 3));
    CallInfo* ci = incr_ci(L);
    ci->func = L->top;
    ci->base = ci->func + 1 + fixed + varargs;
    ci->top = ci->base + size;
    ci->p = proto;
    ci->nresults = results;
    ci->flags = (proto && link & FRESH_INTERPRETER ? LUA_CALLINFO_RETURN : 0) |
                (link & PROTECTS ? LUA_CALLINFO_HANDLE : 0) | (link & ITERATES ? LUA_CALLINFO_OPYIELD : 0);
    ci->savedpc = proto ? proto->code + pc : nullptr;
    if (link & PROTECTS)
        ci->errfunc = slots;

    *ci->func = *values;
    memcpy(ci->base - varargs, values + 1, (varargs + slots) * sizeof(TValue));
    L->base = ci->base;
    L->top = ci->base + slots;
    L->status = LUA_YIELD;
}

// Moves a closed cell's value to a register of a suspended thread, which then shares it with the cell's closures.
bool tl_reopen(lua_State* L, size_t frame, size_t slot, UpVal* cell)
{
    StkId place = (L->base_ci + 1 + frame)->base + slot;
    UpVal** next = &L->openupval;
    while (*next && (*next)->v > place)
        next = &(*next)->u.open.threadnext;
    if (*next && (*next)->v == place)
        return false;
    *place = *cell->v;
    // After an edit, the variable may live in a coroutine that the new code made.
    if (upisopen(cell))
        return true;
    cell->v = place;
    cell->u.open.threadnext = *next;
    *next = cell;
    UpVal* head = &L->global->uvhead;
    cell->u.open.prev = head;
    cell->u.open.next = head->u.open.next;
    head->u.open.next->u.open.prev = cell;
    head->u.open.next = cell;
    return true;
}
}
