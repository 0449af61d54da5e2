-- Gathers the mistakes in items' data, so that one error can list them all.

local problems = {}

local MOST = 20
local noted = {}

---Notes a mistake in a section, with its place.
---@param name string
---@param key string
---@param problem string
function problems.note(name, key, problem)
    local origin = data.origin(name, key)
    local place = origin and ("%s:%d: "):format(origin.file, origin.line) or ""
    noted[#noted + 1] = ("%s`%s` of the item `%s` %s"):format(place, key, name, problem)
end

---Raises the noted mistakes as one error, which `tidelock check` and `--strict` count. Call it last in a handler.
function problems.report()
    local text = table.concat(noted, "\n", 1, math.min(#noted, MOST))
    if #noted > MOST then text = ("%s\nand %d more"):format(text, #noted - MOST) end
    table.clear(noted)
    if text ~= "" then error("mistakes in items' data:\n" .. text, 0) end
end

return problems
