-- Several mods may require one client module. Only the copy loaded last should draw.

---Returns a function that tells, once frames have begun, whether this copy of a module is that one.
---@param name string
---@return fun(): boolean
return function(name)
    local event, own, answer = "std:claim:" .. name, {}, nil
    ---@param claim table
    local function claim_it(claim) claim.leader = own end
    events.on(event, claim_it)
    return function()
        if answer == nil then
            local claim = {}
            events.emit(event, claim)
            answer = claim.leader == own
        end
        return answer
    end
end
