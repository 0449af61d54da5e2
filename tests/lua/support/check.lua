-- What the cases share. It is loaded, as the mod `check`, before each of them.
local check = {}

---@param value any
---@return string
local function show(value)
    if type(value) == "string" then return string.format("%q", value) end
    if type(value) ~= "table" or getmetatable(value) then return tostring(value) end
    local parts = {}
    for key, item in pairs(value) do
        parts[#parts + 1] = tostring(key) .. " = " .. show(item)
    end
    return "{ " .. table.concat(parts, ", ") .. " }"
end

---Insists on equal values. Tables with no metatable are compared by their contents.
---@param actual any
---@param expected any
function check.same(actual, expected)
    if show(actual) ~= show(expected) then error("expected " .. show(expected) .. ", got " .. show(actual), 2) end
end

---Insists on close numbers or vectors.
---@param actual any
---@param expected any
---@param margin? number
function check.near(actual, expected, margin)
    local gap = type(expected) == "number" and math.abs(actual - expected) or vector.magnitude(actual - expected)
    local is_close = gap <= (margin or 1e-3)
    if not is_close then error("expected about " .. show(expected) .. ", got " .. show(actual), 2) end
end

---Insists on an error that has some text.
---@param text string
---@param callback function
function check.fails(text, callback)
    local ok, message = pcall(callback)
    -- The name of the file must not pass for the text.
    if ok or not string.find(string.gsub(message, "^%S+:%d+: ", ""), text, 1, true) then
        error("expected an error with " .. show(text) .. ", got " .. (ok and "none" or show(message)), 2)
    end
end

local notes = {}

---Notes that something happened.
---@param ... any
function check.note(...)
    local words = {}
    for index = 1, select("#", ...) do
        words[index] = tostring((select(index, ...)))
    end
    notes[#notes + 1] = table.concat(words, " ")
end

---Returns a callback that notes a word.
---@param word string
---@return function
function check.noting(word)
    return function() check.note(word) end
end

---Insists on what was noted since the last call, with commas between the notes.
---@param expected string
function check.noted(expected)
    local actual = table.concat(notes, ", ")
    notes = {}
    if actual ~= expected then error("expected the notes " .. show(expected) .. ", got " .. show(actual), 2) end
end

---@param count integer
function check.ticks(count) task.wait(count / 60) end

---Runs a case as a task from the start of the game, and prints `passed` a tick after it reaches its end.
---@param case function
function check.play(case)
    events.on("start", function()
        task.spawn(function()
            case()
            task.wait()
            print("passed")
            game.quit()
        end)
    end)
end

return check
