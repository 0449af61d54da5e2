local match = require("@std/match")
require("./_arena")

test("bots give way to players and teams stay even", function()
    -- Stand-ins for players who come over a network.
    local guests = {}
    for index = 1, 5 do
        guests[index] = {
            name = "Guest " .. index,
            shared = {},
            possess = function(self, entity) self.entity = entity end,
            in_context = function() return true end,
            set_context = function() end,
            send = function() end,
        }
    end
    local function line_up()
        task.wait(0.2)
        local words = {}
        for _, team in ipairs({ "red", "blue" }) do
            local players, members = 0, match.members(team)
            for _, member in ipairs(members) do
                players = players + (member.player and 1 or 0)
            end
            words[#words + 1] = players .. "+" .. #members - players
        end
        test.equal(world.count("pawn"), #match.members())
        return table.concat(words, " ")
    end

    match.start({ class = "pawn", teams = { "red", "blue" }, size = 4, warm_up = 0, pause = 0 })
    test.equal(line_up(), "0+2 0+2")
    for index, expected in ipairs({ "1+1 0+2", "1+1 1+1", "2+0 1+1", "2+0 2+0", "3+0 2+0" }) do
        assert(match.join(guests[index]) == match.join(guests[index]))
        test.equal(line_up(), expected)
    end
    test.equal({ guests[1].shared.match.team, guests[2].shared.match.team }, { "red", "blue" })
    test.equal(#guests[5].shared.match.board, 5)
    assert(match.member(guests[2].entity).player == guests[2])

    match.leave(guests[2])
    match.leave(guests[4])
    test.equal({ line_up(), guests[2].shared.match }, { "3+0 0+1" })
    match.end_round()
    test.equal({ line_up(), guests[5].entity.team }, { "2+0 1+1", "blue" })
end)
