// The interrupt, which counts the steps of scripts and rings for the watchdog. `src/vm/guard.rs` answers it.
#include "internals.h"

struct Meter
{
    uint64_t count, alarm, seen;
    const std::atomic<uint64_t>* beat;
    void (*ring)(lua_State*);
    const bool* stopped;
    size_t stopped_count;
};

// Whether the innermost Lua function, among four calls, may be a suspended mod's. `running_code` looks as far.
extern "C" bool tl_may_be_stopped(lua_State* L)
{
    const Meter* meter = static_cast<Meter*>(L->global->cb.userdata);
    for (CallInfo* call = L->ci; call > L->base_ci && L->ci - call < 4; call--)
        if (isLua(call))
        {
            size_t tag = reinterpret_cast<size_t>(ci_func(call)->l.p->userdata);
            return tag >= meter->stopped_count || meter->stopped[tag];
        }
    return false;
}

static void interrupt(lua_State* L, int collector_state)
{
    Meter* meter = static_cast<Meter*>(L->global->cb.userdata);
    if (collector_state >= 0)
        return;
    if (++meter->count >= meter->alarm || meter->beat->load(std::memory_order_relaxed) != meter->seen ||
             (meter->stopped_count && tl_may_be_stopped(L)))
        meter->ring(L);
}

// Native code may never write a register whose value it knows, even across a call, so its suspended frames cannot be
// saved. A thread in single steps runs no native code.
static void keep_interpreted(lua_State* parent, lua_State* thread)
{
    if (parent)
        thread->singlestep = true;
}

extern "C" {

void tl_prepare(lua_State* L, Meter* meter)
{
    // With no key, every address shows as zero, so none can leak into the game.
    memset(L->global->ptrenckey, 0, sizeof L->global->ptrenckey);
    L->global->cb.userdata = meter;
    L->global->cb.interrupt = interrupt;
    L->global->cb.userthread = keep_interpreted;
}

void* tl_host(lua_State* L) { return L->global->cb.userdata; }
}
