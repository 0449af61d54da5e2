-- As much of TOML as levels use: all but dates, and strings of several lines.

local toml = {}

local MOST_DEPTH = 32
local ESCAPES = { b = "\b", t = "\t", n = "\n", f = "\f", r = "\r", ['"'] = '"', ["\\"] = "\\" }
local FIRST_KEYS = { "class", "archetype", "id", "name", "position", "rotation" }

---Raises an error that names the line.
---@param text string
---@return table
function toml.read(text)
    local at, root = text:sub(1, 3) == "\239\187\191" and 4 or 1, {}
    ---@return any # It never returns.
    local function fail(wanted)
        local _, lines = text:sub(1, at - 1):gsub("\n", "")
        error(("line %d: expected %s"):format(lines + 1, wanted), 0)
    end
    ---@return any
    local function take(pattern)
        local _, last, found = text:find("^(" .. pattern .. ")", at)
        if last then at = last + 1 end
        return found
    end
    local function skip()
        repeat
            take("%s*")
        until not take("#[^\n]*")
        return true
    end
    local function quoted()
        if text:find("^'''", at) or text:find('^"""', at) then fail("a string of one line") end
        local plain = take("'[^'\n]*'")
        if plain then return plain:sub(2, -2) end
        if not take('"') then return nil end
        local parts = {}
        while not take('"') do
            local code = take("\\u%x%x%x%x") or take("\\U00%x%x%x%x%x%x")
            local escape = not code and take("\\.")
            local part = code and utf8.char(tonumber(code:sub(3), 16)) or escape and ESCAPES[escape:sub(2)]
            parts[#parts + 1] = part or not escape and take('[^"\\\n]+') or fail("the end of the string")
        end
        return table.concat(parts)
    end
    -- Follows a dotted key, and returns the table that holds its last word, and that word.
    ---@return table, any
    local function descend(into)
        for _ = 1, MOST_DEPTH do
            local key = take("[ \t]*") and (quoted() or take("[%w_%-]+")) or fail("a key")
            if not (take("[ \t]*") and take("%.")) then return into, key end
            into[key] = into[key] or {}
            if type(into[key]) ~= "table" then break end
            into = into[key][#into[key]] or into[key]
        end
        return fail("the key of a table"), nil
    end
    local function value(depth)
        local words = quoted()
        if words then return words end
        local closer = take("%[") and "%]" or take("{") and "}"
        if not closer then
            local word = take("[%w_%.%+%-]+") or ""
            if word == "true" or word == "false" then return word == "true" end
            return tonumber((word:gsub("_", ""))) or fail("a value")
        end
        if depth > MOST_DEPTH then fail("less nesting") end
        local made = {}
        while skip() and not take(closer) do
            local into, key = made, #made + 1
            if closer == "}" then
                into, key = descend(made)
                if not take("=[ \t]*") then fail("`=`") end
            end
            into[key] = value(depth + 1)
            skip()
            take(",")
        end
        return made
    end

    local section = root
    while skip() and at <= #text do
        local header = take("%[%[?")
        local into, key = descend(header and root or section)
        if not take(header and "%]%]?" or "=[ \t]*") then fail(header and "`]`" or "`=`") end
        if header then
            into[key] = into[key] or {}
            section = type(into[key]) == "table" and into[key] or fail("the key of a table")
            if header == "[[" then
                section = {}
                table.insert(into[key], section)
            end
        else
            into[key] = value(1)
        end
    end
    return root
end

---@param text string
---@return string
local function quote(text)
    local function escape(letter) return letter:find("%c") and ("\\u%04X"):format(letter:byte()) or "\\" .. letter end
    return '"' .. text:gsub('[%c"\\]', escape) .. '"'
end

---@param keys table
---@return string[]
local function assignments(keys)
    local lines = {}
    local function add(key)
        lines[#lines + 1] = (key:find("^[%w_%-]+$") and key or quote(key)) .. " = " .. toml.value(keys[key])
    end
    for _, key in ipairs(FIRST_KEYS) do
        if keys[key] ~= nil then add(key) end
    end
    for key in pairs(keys) do
        if not table.find(FIRST_KEYS, key) then add(key) end
    end
    return lines
end

---@param value any
---@return string
function toml.value(value)
    if type(value) == "string" then return quote(value) end
    if type(value) ~= "table" then return tostring(value) end
    if #value == 0 and next(value) then return "{ " .. table.concat(assignments(value), ", ") .. " }" end
    local items = {}
    for index, item in ipairs(value) do
        items[index] = toml.value(item)
    end
    return "[" .. table.concat(items, ", ") .. "]"
end

---@param header string Such as `[[entity]]`.
---@param keys table
---@return string
function toml.section(header, keys) return header .. "\n" .. table.concat(assignments(keys), "\n") .. "\n" end

return toml
