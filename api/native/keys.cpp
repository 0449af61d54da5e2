// The order of keys: what `pairs`, `next` and a loop can do with no sorting. `src/realm/order.rs` does the rest.
//
// Each function here stands in front of a host function, and hands it the calls that it cannot answer. It counts one
// interrupt, as that one does, so no replay depends on which of them answered.
#include "keys.h"

#include <initializer_list>

namespace
{

// The memo is a Lua list, so that the collector knows what it holds. These are its parts.
constexpr int NEXT = 0;
// A list with weak values: pairs of a table and its least key.
constexpr int FIRSTS = 1, FIRST_COUNT = 64;
// Counts the steps of `next`.
constexpr int CLOCK = 2;
constexpr int CURSORS = 3, CURSOR_COUNT = 16;
// Pairs of a shape and its list of keys, by the shape's signature.
constexpr int RECENT = CURSORS + 4 * CURSOR_COUNT, RECENT_COUNT = 256;
constexpr int MEMO_SIZE = RECENT + 2 * RECENT_COUNT;

// Where a `next` loop has come to.
struct Cursor
{
    TValue table, list, position, used;
};

// Luau clears `tmcache` at each write that may add a key, other than the few that `clear_stamp` sees to. It looks for
// `__namecall` only in the metatables of strings, vectors and userdata, so this bit alone is ours to set.
constexpr uint8_t STAMP = 1 << TM_NAMECALL;

// Which slots of a table hold which keys. It starts a buffer: then come the bits of each node's key, the third part
// of each if any is a vector, the type of each, and whether each element of the array part is there.
struct Shape
{
    int nodes, elements;
    int has_vectors;
    // No key of another type has the bits of a string's address, so these need not have their types compared.
    int has_only_strings;

    uint64_t* bits() { return reinterpret_cast<uint64_t*>(this + 1); }
    int* thirds() { return reinterpret_cast<int*>(bits() + nodes); }
    uint8_t* types() { return reinterpret_cast<uint8_t*>(thirds() + (has_vectors ? nodes : 0)); }
    uint8_t* present() { return types() + nodes; }
};

int type_of(const LuaNode* node) { return node->key.tt & -int(!ttisnil(gval(node))); }

// An empty node has all ones, as no key can.
uint64_t bits_of(const LuaNode* node)
{
    uint64_t bits;
    memcpy(&bits, &node->key.value, sizeof bits);
    return bits | -uint64_t(ttisnil(gval(node)));
}

int third_of(const LuaNode* node) { return type_of(node) == LUA_TVECTOR ? node->key.extra[0] : 0; }

// No branch depends on the table, as none could be predicted.
bool has_shape(const LuaTable* table, Buffer* buffer)
{
    Shape* shape = reinterpret_cast<Shape*>(buffer->data);
    const int nodes = shape->nodes, elements = shape->elements;
    if (nodes != sizenode(table) || elements != table->sizearray)
        return false;
    const uint64_t* bits = shape->bits();
    const uint8_t *types = shape->types(), *present = shape->present();
    uint64_t difference = 0;
#pragma GCC unroll 4
    for (int i = 0; i < nodes; i++)
        difference |= bits_of(table->node + i) ^ bits[i];
    for (int i = 0; !shape->has_only_strings && i < nodes; i++)
        difference |= type_of(table->node + i) ^ types[i];
    for (int i = 0; i < elements; i++)
        difference |= int(!ttisnil(table->array + i)) ^ present[i];
    for (int i = 0; shape->has_vectors && i < nodes; i++)
        difference |= third_of(table->node + i) ^ shape->thirds()[i];
    return difference == 0;
}

// A hash of the table's sizes, and of the keys in the first `most` slots of each part.
uint64_t signature(const LuaTable* table, int most)
{
    auto mix = [](uint64_t hash, uint64_t word) { return ((hash << 23 | hash >> 41) ^ word) * 0x9e3779b97f4a7c15; };
    uint64_t hash = mix(table->sizearray, table->lsizenode);
    for (int i = 0; i < sizenode(table) && i < most; i++)
        hash = mix(hash, bits_of(table->node + i));
    for (int i = 0; i < table->sizearray && i < most; i++)
        hash = mix(hash, 1 + ttisnil(table->array + i));
    return hash;
}

TValue* recent_place(LuaTable* memo, const LuaTable* table)
{
    return memo->array + RECENT + 2 * ((signature(table, 8) >> 40) % RECENT_COUNT);
}

LuaTable* recent_list(LuaTable* memo, const LuaTable* table)
{
    TValue* place = recent_place(memo, table);
    return ttisbuffer(place) && has_shape(table, bufvalue(place)) ? hvalue(place + 1) : nullptr;
}

TValue* first_place(LuaTable* memo, const LuaTable* table)
{
    return hvalue(memo->array + FIRSTS)->array + 2 * ((uintptr_t(table) * 0x9e3779b97f4a7c15 >> 40) % FIRST_COUNT);
}

bool holds(const TValue* value, const LuaTable* table) { return ttistable(value) && hvalue(value) == table; }

Cursor* cursors(LuaTable* memo) { return reinterpret_cast<Cursor*>(memo->array + CURSORS); }

Cursor* find_cursor(LuaTable* memo, const LuaTable* table)
{
    for (Cursor* cursor = cursors(memo); cursor < cursors(memo) + CURSOR_COUNT; cursor++)
        if (holds(&cursor->table, table))
            return cursor;
    return nullptr;
}

void close_cursor(Cursor* cursor)
{
    if (cursor)
    {
        setnilvalue(&cursor->table);
        setnilvalue(&cursor->list);
    }
}

// Takes a free cursor, or else the one that has rested longest.
Cursor* open_cursor(lua_State* L, LuaTable* memo, LuaTable* table, LuaTable* list)
{
    Cursor* cursor = cursors(memo);
    for (Cursor* other = cursor + 1; !ttisnil(&cursor->table) && other < cursors(memo) + CURSOR_COUNT; other++)
        if (ttisnil(&other->table) || nvalue(&other->used) < nvalue(&cursor->used))
            cursor = other;
    sethvalue(L, &cursor->table, table);
    sethvalue(L, &cursor->list, list);
    luaC_barrierfast(L, memo);
    return cursor;
}

// Moves a table's cursor to the first key from `position` on that it still has, and returns that key's value.
const TValue* advance(lua_State* L, LuaTable* memo, Cursor* cursor, LuaTable* table, LuaTable* list, int& position)
{
    for (; position < list->sizearray; position++)
    {
        const TValue *key = list->array + position, *hinted = follow_hint(table, key);
        if (const TValue* value = hinted ? hinted : luaH_get(table, key); !ttisnil(value))
        {
            cursor = cursor ? cursor : open_cursor(L, memo, table, list);
            setnvalue(&cursor->position, position);
            setnvalue(&cursor->used, ++memo->array[CLOCK].value.n);
            return value;
        }
    }
    close_cursor(cursor);
    return nullptr;
}

enum Role
{
    AS_NEXT,
    AS_PAIRS,
    AS_ITERATE,
    AS_INSERT,
    AS_MOVE,
    ROLES
};

// The code that each function stands in front of. It is the same in every VM.
std::atomic<lua_CFunction> behind[ROLES];

int hand_over(lua_State* L, Role role) { return behind[role].load(std::memory_order_relaxed)(L); }

LuaTable* memo_of(lua_State* L) { return hvalue(&curr_func(L)->c.upvals[1]); }

const TValue* argument(lua_State* L, int index) { return L->base + index < L->top ? L->base + index : luaO_nilobject; }

// A host function has room for these on its stack.
template<typename... Values>
int answer(lua_State* L, const Values*... values)
{
    luaC_threadbarrier(L);
    ((*L->top++ = *values), ...);
    L->global->cb.interrupt(L, -1);
    return sizeof...(values);
}

int first(lua_State* L, LuaTable* memo, LuaTable* table)
{
    if (table->node == &luaH_dummynode)
    {
        for (int i = 0; i < table->sizearray; i++)
            if (!ttisnil(table->array + i))
            {
                TValue key;
                setnvalue(&key, i + 1);
                return answer(L, &key, table->array + i);
            }
        return answer(L, luaO_nilobject);
    }
    if (TValue* place = first_place(memo, table); table->tmcache == STAMP && table->sizearray == 0 && holds(place, table))
        if (const TValue* value = luaH_get(table, place + 1); !ttisnil(value))
            return answer(L, place + 1, value);
    return hand_over(L, AS_NEXT);
}

int next(lua_State* L)
{
    if (!ttistable(argument(L, 0)))
        return hand_over(L, AS_NEXT);
    LuaTable *memo = memo_of(L), *table = hvalue(L->base);
    const TValue* key = argument(L, 1);
    Cursor* cursor = find_cursor(memo, table);
    if (ttisnil(key))
    {
        close_cursor(cursor);
        return first(L, memo, table);
    }
    LuaTable* list = cursor ? hvalue(&cursor->list) : recent_list(memo, table);
    int position = cursor ? int(nvalue(&cursor->position)) : 0;
    if (!list || position >= list->sizearray || !luaO_rawequalObj(list->array + position, key))
        return hand_over(L, AS_NEXT);
    const TValue* value = advance(L, memo, cursor, table, list, ++position);
    return value ? answer(L, list->array + position, value) : answer(L, luaO_nilobject);
}

int pairs(lua_State* L)
{
    if (!ttistable(argument(L, 0)))
        return hand_over(L, AS_PAIRS);
    return answer(L, memo_of(L)->array + NEXT, L->base, luaO_nilobject);
}

int iterate(lua_State* L)
{
    LuaTable* memo = memo_of(L);
    const TValue *subject = argument(L, 0), *next = memo->array + NEXT;
    if (ttisfunction(subject) && clvalue(subject) == clvalue(next) && ttisnil(argument(L, 2)))
        subject = argument(L, 1);
    else if (ttistable(subject) && hvalue(subject)->metatable)
        return hand_over(L, AS_ITERATE);
    LuaTable* list = ttistable(subject) ? recent_list(memo, hvalue(subject)) : nullptr;
    if (!list)
        return hand_over(L, AS_ITERATE);
    TValue keys;
    sethvalue(L, &keys, list);
    return answer(L, subject, &keys);
}

// `table.insert` and `table.move` can add a key without clearing `tmcache`.
template<Role role>
int clear_stamp(lua_State* L)
{
    for (int index : {0, 4})
        if (const TValue* target = argument(L, index); ttistable(target) && hvalue(target)->tmcache == STAMP)
            hvalue(target)->tmcache = 0;
    return hand_over(L, role);
}

} // namespace

extern "C" {

// `firsts` is an empty table with weak values.
void tl_prepare_memo(lua_State* L, LuaTable* memo, LuaTable* firsts)
{
    luaH_resizearray(L, memo, MEMO_SIZE);
    luaH_resizearray(L, firsts, 2 * FIRST_COUNT);
    sethvalue(L, memo->array + FIRSTS, firsts);
    setnvalue(memo->array + CLOCK, 0);
    luaC_barrierfast(L, memo);
}

// `functions` are by `Role`. The first three have the memo as their second upvalue.
void tl_hasten_keys(lua_State* L, LuaTable* memo, Closure* const functions[ROLES])
{
    const lua_CFunction fronts[ROLES] = {next, pairs, iterate, clear_stamp<AS_INSERT>, clear_stamp<AS_MOVE>};
    for (int role = 0; role < ROLES; role++)
    {
        behind[role].store(functions[role]->c.f, std::memory_order_relaxed);
        functions[role]->c.f = fronts[role];
    }
    setclvalue(L, memo->array + NEXT, functions[AS_NEXT]);
    luaC_barrierfast(L, memo);
}

uint64_t tl_shape_hash(const LuaTable* table) { return signature(table, INT32_MAX); }

bool tl_has_shape(const LuaTable* table, Buffer* shape) { return has_shape(table, shape); }

// Also tells each string in the list of the table's keys which node has it.
Buffer* tl_new_shape(lua_State* L, LuaTable* table, LuaTable* list)
{
    Shape sizes = {sizenode(table), table->sizearray, false, true};
    for (int i = 0; i < list->sizearray; i++)
    {
        TValue* key = list->array + i;
        sizes.has_vectors |= ttisvector(key);
        if (const TValue* value = luaH_get(table, key); ttisstring(key) && !ttisnil(value))
        {
            key->extra[0] = gval2slot(table, value);
            if (i >= HINT_LEAD && table->lsizenode <= HINT_BITS && ttisstring(key - HINT_LEAD))
                key[-HINT_LEAD].extra[0] |= unsigned(key->extra[0]) << HINT_BITS;
        }
    }
    Buffer* buffer = luaB_newbuffer(L, sizeof sizes + size_t(sizes.nodes) * (sizes.has_vectors ? 13 : 9) + sizes.elements);
    Shape* shape = reinterpret_cast<Shape*>(buffer->data);
    *shape = sizes;
    for (int i = 0; i < sizes.nodes; i++)
    {
        shape->bits()[i] = bits_of(table->node + i);
        shape->types()[i] = type_of(table->node + i);
        shape->has_only_strings &= shape->types()[i] == LUA_TNIL || shape->types()[i] == LUA_TSTRING;
        if (sizes.has_vectors)
            shape->thirds()[i] = third_of(table->node + i);
    }
    for (int i = 0; i < sizes.elements; i++)
        shape->present()[i] = !ttisnil(table->array + i);
    return buffer;
}

void tl_note_list(lua_State* L, LuaTable* memo, const LuaTable* table, Buffer* shape, LuaTable* list)
{
    TValue* place = recent_place(memo, table);
    setbufvalue(L, place, shape);
    sethvalue(L, place + 1, list);
    luaC_barrierfast(L, memo);
}

void tl_forget_lists(LuaTable* memo)
{
    for (int i = RECENT; i < MEMO_SIZE; i++)
        setnilvalue(memo->array + i);
}

void tl_note_first(lua_State* L, LuaTable* memo, LuaTable* table, const TValue* key)
{
    TValue* place = first_place(memo, table);
    sethvalue(L, place, table);
    place[1] = *key;
    luaC_barrierfast(L, hvalue(memo->array + FIRSTS));
    table->tmcache = STAMP;
}

LuaTable* tl_cursor_list(LuaTable* memo, const LuaTable* table)
{
    Cursor* cursor = find_cursor(memo, table);
    return cursor ? hvalue(&cursor->list) : nullptr;
}

// Returns the position that the cursor has come to, or -1 at the end.
int tl_advance_cursor(lua_State* L, LuaTable* memo, LuaTable* table, LuaTable* list, int position)
{
    return advance(L, memo, find_cursor(memo, table), table, list, position) ? position : -1;
}

void tl_forget_cursors(LuaTable* memo)
{
    for (int i = 0; i < CURSOR_COUNT; i++)
        close_cursor(cursors(memo) + i);
}
}
