// Native code, shared by the VMs of a thread. A reload starts while the old VM is alive, so it generates code only for
// the files that changed.
#include "keys.h"

#include "CodeGenContext.h"
#include "Luau/Bytecode.h"
#include "Luau/CodeGen.h"

#include <mutex>
#include <vector>

using namespace Luau::CodeGen;

namespace
{

// Apart, so that `rawget` needs no frame.
LUAU_NOINLINE int search(StkId result, LuaTable* table, const TValue* key)
{
    *result = *luaH_get(table, key);
    return 1;
}

// Each step of a loop over a table's keys calls this.
int rawget(lua_State*, StkId result, TValue* table, int results, StkId key, int arguments)
{
    if (arguments < 2 || results > 1 || !ttistable(table))
        return -1;
    const TValue* value = follow_hint(hvalue(table), key);
    if (!value)
        return search(result, hvalue(table), key);
    *result = *value;
    return 1;
}

// A context is never freed, so it outlives every VM. When its thread ends, the next new thread takes it.
struct Lease
{
    SharedCodeGenContext* context = nullptr;

    struct Spares
    {
        std::mutex mutex;
        std::vector<SharedCodeGenContext*> contexts;
    };

    static Spares& spares()
    {
        static Spares* spares = new Spares;
        return *spares;
    }

    Lease()
    {
        std::lock_guard lock(spares().mutex);
        if (!spares().contexts.empty())
        {
            context = spares().contexts.back();
            spares().contexts.pop_back();
        }
        else if (isSupported() && (context = createSharedCodeGenContext().release()))
            context->context.luauF_table[LBF_RAWGET] = rawget;
    }

    ~Lease()
    {
        std::lock_guard lock(spares().mutex);
        if (context)
            spares().contexts.push_back(context);
    }
};

} // namespace

// Compiles the chunk on top of the stack, but for its `unused` function. Chunks with the same id must have the same
// bytecode.
extern "C" void tl_compile_native(lua_State* L, const uint8_t id[16], int unused, bool is_first)
{
    static thread_local Lease lease;
    if (!lease.context)
        return;
    if (is_first)
        create(lua_mainthread(L), lease.context);
    const Proto* chunk = clvalue(L->top - 1)->l.p;
    for (int i = 0; i < chunk->sizep; i++)
        if (chunk->p[i]->bytecodeid == unused)
            chunk->p[i]->flags |= LPF_NATIVE_COLD;
    ModuleId module;
    memcpy(module.data(), id, module.size());
    compile(module, L, -1, 0u);
}
