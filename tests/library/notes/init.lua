-- Lets a test see which callbacks ran, and in what order.
local notes = {}

local taken = {}

---Notes that something happened.
---@param ... any
function notes.add(...)
    local words = {}
    for index = 1, select("#", ...) do
        words[index] = tostring((select(index, ...)))
    end
    taken[#taken + 1] = table.concat(words, " ")
end

---Returns a callback that notes a word.
---@param word string
---@return function
function notes.adding(word)
    return function() notes.add(word) end
end

---Insists on what was noted since the last call, with commas between the notes.
---@param expected string
function notes.expect(expected)
    local actual = table.concat(taken, ", ")
    taken = {}
    if actual ~= expected then error(string.format("expected the notes %q, got %q", expected, actual), 2) end
end

return notes
