// What a debugger needs of Luau: hooks, breakpoints, and the registers of any thread.
#include "internals.h"

#include "lbytecode.h"
#include "ldebug.h"

static_assert(LOP_BREAK == 1 && LOP_RETURN == 22 && LOP_PREPVARARGS == 65);

extern "C" {

// Only an interpreter that was entered in single steps calls `debugstep`, so that mode is on from the start.
void tl_watch(lua_State* L, lua_Hook on_break, void (*enter)(lua_State*), void (*leave)(lua_State*))
{
    L->singlestep = true;
    L->global->cb.debugbreak = on_break;
    L->global->cb.preresume = enter;
    L->global->cb.postresume = leave;
}

void tl_set_step_hook(lua_State* L, lua_Hook hook) { L->global->cb.debugstep = hook; }

// `lua_breakpoint` would choose the instruction itself, in every function inside this one too.
void tl_set_break(lua_State* L, Proto* p, uint32_t pc, bool is_on)
{
    if (!p->debuginsn)
    {
        p->debuginsn = luaM_newarray(L, p->sizecode, uint8_t, p->memcat);
        for (int i = 0; i < p->sizecode; i++)
            p->debuginsn[i] = LUAU_INSN_OP(p->code[i]);
    }
    p->code[pc] = p->code[pc] & ~0xffu | (is_on ? LOP_BREAK : p->debuginsn[pc]);
}

// Null for a function that has never had a breakpoint.
const uint8_t* tl_compiled_opcodes(const Proto* p) { return p->debuginsn; }

uint32_t tl_line_at(Proto* p, uint32_t pc) { return luaG_getline(p, pc); }

// The opcode that the innermost function is about to run, with or without a breakpoint on it.
uint8_t tl_opcode_at(lua_State* L, uint32_t pc, bool as_compiled)
{
    const Proto* p = L->ci->p;
    return as_compiled && p->debuginsn ? p->debuginsn[pc] : LUAU_INSN_OP(p->code[pc]);
}

void tl_set_register(lua_State* L, TValue* place, const TValue* value)
{
    luaC_threadbarrier(L);
    *place = *value;
}
}
