// Luau's private headers. Only this folder uses them; `src/vm/ffi.rs` declares what it exports.
#pragma once

#include "lua.h"

#include "lbuffer.h"
#include "ldo.h"
#include "lfunc.h"
#include "lgc.h"
#include "lmem.h"
#include "lstate.h"
#include "lstring.h"
#include "ltable.h"

#include <atomic>
#include <cstddef>
#include <cstring>

// The layouts that `ffi.rs` repeats.
static_assert(sizeof(void*) == 8, "Tidelock needs a 64-bit machine");
static_assert(sizeof(TValue) == 16 && offsetof(TValue, tt) == 12 && sizeof(LuaNode) == 32);
static_assert(offsetof(LuaTable, readonly) == 4 && offsetof(LuaTable, lsizenode) == 6);
static_assert(offsetof(LuaTable, sizearray) == 8 && offsetof(LuaTable, aboundary) == 12);
static_assert(offsetof(LuaTable, metatable) == 16 && offsetof(LuaTable, array) == 24 && offsetof(LuaTable, node) == 32);
static_assert(offsetof(TString, hash) == 16 && offsetof(TString, len) == 20 && offsetof(TString, data) == 24);
static_assert(offsetof(Buffer, len) == 4 && offsetof(Buffer, data) == 8);
static_assert(offsetof(lua_State, top) == 8 && offsetof(lua_State, base) == 16 && offsetof(UpVal, v) == 8);
static_assert(LUA_TVECTOR == 5 && LUA_TSTRING == 6 && LUA_TBUFFER == 11 && LUA_TUPVAL == 16 && LU_TAG_ITERATOR == 128);
