-- What all mods' copies of the library share: `local common = require("@std/common")`.

local common = {}

if not game.service then
    error("this module is for init.lua\nhelp: where it has a half for client.lua, that is `@std/NAME/client`", 0)
end

---Returns the game's one table of that name. The first mod to ask makes it, so ask from top-level code.
---@param name string
---@return table
function common.table(name)
    local key = "std:" .. name
    if not game.service(key) then game.provide(key, mod.keep(key, {})) end
    return game.service(key)
end

---Returns true the first time that any mod asks, so that only one copy of a module sets up its handlers and timers.
---Ask from top-level code.
---@param name string
---@return boolean
function common.is_first(name)
    local key = "std:first:" .. name
    if game.service(key) then return false end
    game.provide(key, true)
    return true
end

return common
