-- The helpers of `test` that call a function which may wait. `mod.rs` documents them.
local helpers = {}

---@param callback function
---@param text? string
---@return string
function helpers.errors(callback, text)
    if type(callback) ~= "function" or (text ~= nil and type(text) ~= "string") then
        error("`test.errors` takes a function, and then any text that its error must have", 2)
    end
    local wanted = text and string.format("an error with %q", text) or "an error"
    local ok, thrown = pcall(callback)
    if ok then error("expected " .. wanted .. ", got none", 2) end
    if type(thrown) == "table" and type(thrown.message) == "string" then thrown = thrown.message end
    -- The name of the file must not pass for the text.
    local message = string.gsub(tostring(thrown), "^[^\n:]+:%d+: ", "")
    if text and not string.find(message, text, 1, true) then
        error(string.format('expected %s, got "%s"', wanted, string.match(message, "[^\n]*")), 2)
    end
    return message
end

---@param condition function
---@param seconds? number
---@return any
function helpers.wait_until(condition, seconds)
    seconds = seconds or 10
    if type(condition) ~= "function" or type(seconds) ~= "number" then
        error("`test.wait_until` takes a function, and then any number of seconds", 2)
    end
    local deadline = game.time + seconds
    local result = condition()
    while not result do
        if game.time > deadline - 1e-6 then error("the condition did not come true within " .. seconds .. " s", 2) end
        task.wait()
        result = condition()
    end
    return result
end

return helpers
