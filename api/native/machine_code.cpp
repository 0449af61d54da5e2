// Native code, shared by the VMs of a thread. A reload starts while the old VM is alive, so it generates code only for
// the files that changed.
#include "lua.h"

#include "Luau/CodeGen.h"

#include <cstring>

using namespace Luau::CodeGen;

// Compiles the chunk on top of the stack. Chunks with the same id must have the same bytecode.
extern "C" void tl_compile_native(lua_State* L, const uint8_t id[16], bool is_first)
{
    if (!isSupported())
        return;
    // It is never freed, so it outlives every VM.
    static thread_local SharedCodeGenContext* context = createSharedCodeGenContext().release();
    if (!context)
        return;
    if (is_first)
        create(lua_mainthread(L), context);
    ModuleId module;
    memcpy(module.data(), id, module.size());
    compile(module, L, -1, 0u);
}
