-- Loops over a table of string keys that never changes. Tidelock and bare Luau both run this file.
local styles = {}

function styles.pairs(map)
    local sum = 0
    for _, value in pairs(map) do
        sum = sum + value
    end
    return sum
end

function styles.for_next(map)
    local sum = 0
    for _, value in next, map do
        sum = sum + value
    end
    return sum
end

function styles.next(map)
    local sum = 0
    local key, value = next(map)
    while key do
        sum = sum + value
        key, value = next(map, key)
    end
    return sum
end

---Returns a function that does one tick's loops.
---@param style string
---@param count integer|string
---@param loops integer|string
---@return function
return function(style, count, loops)
    local map, sum_of, size, rounds = {}, styles[style], tonumber(count), tonumber(loops)
    for index = 1, size do
        map["key_" .. index] = index
    end
    return function()
        for _ = 1, rounds do
            assert(sum_of(map) == size * (size + 1) / 2, "a loop missed a key")
        end
    end
end
