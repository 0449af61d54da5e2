---Counts the primes in a range by trial division.
---@param range { from: integer, below: integer }
---@return integer
return function(range)
    local found = 0
    for number = math.max(range.from, 2), range.below - 1 do
        local is_prime = number == 2 or number % 2 == 1
        for divisor = 3, is_prime and math.sqrt(number) or 0, 2 do
            if number % divisor == 0 then
                is_prime = false
                break
            end
        end
        if is_prime then found = found + 1 end
    end
    return found
end
