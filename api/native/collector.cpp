// Luau's collector, in steps of a bounded size. `src/vm/collector.rs` decides when they run.
//
// Luau marks a table in one go, however large. Here a large table turns black at once, and what it holds is marked in
// later steps. Luau knows nothing of that unfinished work, so it must take no step of its own meanwhile.
#include "internals.h"

#include "ltm.h"

#include <algorithm>
#include <vector>

// The threshold that keeps Luau from stepping. A full collection replaces it, and so does stopping the collector.
constexpr size_t PACED = SIZE_MAX - 1;
// Slots marked in a step, and the most that a table may have to be marked in one.
constexpr size_t STEP = 1024, LARGE = 4096;
// Objects taken at a time from unfinished work: few enough that they stay in the cache until they are traversed.
constexpr size_t BATCH = 64;
// How often what changed during marking is marked again, before the last time, which cannot be divided.
constexpr int ROUNDS = 3;

struct Marking
{
    // What large tables held as they turned black. It is a copy, because sorting and rehashing move values unseen.
    std::vector<GCObject*> waiting;
    size_t most_waiting = 0;
    // The slots of the list of roots that are yet to be marked. Nothing moves in that list, so it needs no copy.
    size_t next_root = 0, root_count = 0;
    int rounds = 0;
    // The names of the fields that an entity has only while it is updated. They are never collected.
    TString* lent[2] = {};
};

static void shade(lua_State* L, GCObject* object)
{
    if (!iswhite(object))
        return;
    // A barrier is Luau's only way in, and while marking it reads nothing of the holder but its colour.
    GCheader holder = {LUA_TTABLE, bitmask(BLACKBIT), 0};
    luaC_barrierf(L, reinterpret_cast<GCObject*>(&holder), object);
    if (object->gch.tt == LUA_TTABLE)
        __builtin_prefetch(gco2h(object)->node);
}

// Has Luau traverse one object, or sweep about a page.
static void luau_step(lua_State* L, int size)
{
    global_State* g = L->global;
    int usual = g->gcstepsize;
    g->gcstepsize = size;
    g->GCthreshold = g->totalbytes;
    luaC_step(L, false);
    g->gcstepsize = usual;
    g->GCthreshold = PACED;
}

// Visits all that a table holds, and strikes out the keys of emptied entries, which may be freed. Lent fields keep
// their places, or entities would be rehashed again and again.
template<typename Visit>
static void visit_contents(const Marking& marking, LuaTable* table, Visit visit)
{
    for (const TValue *value = table->array, *end = value + table->sizearray; value != end; value++)
        if (iscollectable(value))
            visit(gcvalue(value));
    for (LuaNode *node = table->node, *end = node + sizenode(table); node != end; node++)
    {
        if (iscollectable(gval(node)))
            visit(gcvalue(gval(node)));
        if (!iscollectable(gkey(node)) || ttype(gkey(node)) == LUA_TDEADKEY)
            continue;
        GCObject* key = gcvalue(gkey(node));
        if (!ttisnil(gval(node)))
            visit(key);
        else if (&key->ts != marking.lent[0] && &key->ts != marking.lent[1])
            setttype(gkey(node), LUA_TDEADKEY);
    }
}

// Each of these three does a little marking, and returns about how many slots' worth.
static size_t mark_gray(lua_State* L, Marking& marking, LuaTable* roots)
{
    global_State* g = L->global;
    GCObject* object = g->gray;
    if (object->gch.tt != LUA_TTABLE || gfasttm(g, gco2h(object)->metatable, TM_MODE))
    {
        uint8_t stage = g->gcstate;
        luau_step(L, 1);
        // Luau goes on to its next stage as the gray list empties, which is too soon.
        if (g->gcstate != stage && stage == GCSpropagate)
            std::swap(g->gray, g->grayagain);
        g->gcstate = stage;
        return 16;
    }
    LuaTable* table = gco2h(object);
    g->gray = table->gclist;
    gray2black(object);
    if (table->metatable)
        shade(L, obj2gco(table->metatable));
    size_t slots = size_t(table->sizearray) + sizenode(table);
    if (table == roots)
    {
        marking.next_root = 0;
        marking.root_count = table->sizearray;
        return 1;
    }
    if (slots <= LARGE)
        visit_contents(marking, table, [&](GCObject* held) { shade(L, held); });
    else
    {
        std::vector<GCObject*>& waiting = marking.waiting;
        size_t most = waiting.size() + slots + sizenode(table);
        if (most > waiting.capacity())
            waiting.reserve(most + most / 2);
        marking.most_waiting = std::max(marking.most_waiting, most);
        visit_contents(marking, table, [&](GCObject* held) { waiting.push_back(held); });
    }
    return 4 + slots;
}

static size_t mark_waiting(lua_State* L, Marking& marking)
{
    std::vector<GCObject*>& waiting = marking.waiting;
    size_t rest = waiting.size() - std::min(waiting.size(), BATCH);
    for (size_t i = rest; i < waiting.size(); i++)
        __builtin_prefetch(waiting[i]);
    for (size_t i = rest; i < waiting.size(); i++)
        shade(L, waiting[i]);
    waiting.resize(rest);
    return BATCH;
}

static size_t mark_roots(lua_State* L, Marking& marking, LuaTable* roots)
{
    const TValue* first = roots->array + marking.next_root;
    size_t count = std::min(marking.root_count - marking.next_root, BATCH);
    for (const TValue* value = first; value != first + count; value++)
        if (iscollectable(value))
            __builtin_prefetch(gcvalue(value));
    for (const TValue* value = first; value != first + count; value++)
        if (iscollectable(value))
            shade(L, gcvalue(value));
    marking.next_root += count;
    return count;
}

static void end_round(lua_State* L, Marking& marking)
{
    global_State* g = L->global;
    if (marking.rounds++ < ROUNDS)
    {
        std::swap(g->gray, g->grayagain);
        g->gcstate = GCSpropagateagain;
        return;
    }
    g->gcstate = GCSatomic;
    luau_step(L, 1);
    if (marking.most_waiting < marking.waiting.capacity() / 4)
        marking.waiting.shrink_to_fit();
    marking.most_waiting = 0;
}

extern "C" {

Marking* tl_new_marking() { return new Marking; }

void tl_free_marking(Marking* marking) { delete marking; }

// Takes the collector out of Luau's hands, unless it has been stopped, and returns whether steps may be taken.
bool tl_take_collector(lua_State* L, Marking* marking)
{
    global_State* g = L->global;
    if (g->GCthreshold == PACED || g->GCthreshold == SIZE_MAX)
        return g->GCthreshold == PACED;
    // There has been a full collection, which began its marking anew.
    *marking = {};
    marking->lent[0] = luaS_newliteral(L, "position");
    marking->lent[1] = luaS_newliteral(L, "velocity");
    for (TString* name : marking->lent)
        luaS_fix(name);
    g->GCthreshold = PACED;
    return true;
}

// Takes one step, and returns the stage that the collector is then in.
int tl_step_collector(lua_State* L, Marking* marking, LuaTable* roots)
{
    global_State* g = L->global;
    if (g->gcstate != GCSpropagate && g->gcstate != GCSpropagateagain)
    {
        marking->rounds = 0;
        luau_step(L, 2048);
        return g->gcstate;
    }
    for (size_t work = 0; work < STEP;)
    {
        if (g->gray)
            work += mark_gray(L, *marking, roots);
        else if (!marking->waiting.empty())
            work += mark_waiting(L, *marking);
        else if (marking->next_root < marking->root_count)
            work += mark_roots(L, *marking, roots);
        else
        {
            end_round(L, *marking);
            break;
        }
    }
    return g->gcstate;
}
}

static_assert(GCSpause == 0 && GCSpropagate == 1);
