local check = require("@check")

local function bracket(word)
    return function(inner, ...) return word .. "(" .. tostring((inner(...))) .. ")", "more" end
end

world.class("guard", {
    on_hit = function(_, damage) return "guard " .. damage end,
    states = {
        dead = { on_hit = function() return "dead" end },
        waiting = {
            run = function()
                check.ticks(1)
                check.note("ran")
            end,
        },
    },
    title = function() return "guard" end,
})
world.class("captain", { extends = "guard", on_hit = function() return "captain" end })
world.patch("guard", { wrap = { on_hit = bracket("a"), on_poke = bracket("poke"), title = bracket("title") } })
world.patch("guard", {
    wrap = {
        on_hit = bracket("b"),
        run = function(inner, self)
            inner(self)
            check.note("after")
        end,
    },
})

check.play(function()
    local guard, captain = world.spawn("guard"), world.spawn("captain")
    check.same({ guard:send("hit", 5) }, { "b(a(guard 5))", "more" })
    check.same(captain:send("hit"), "b(a(captain))")
    check.same(guard:send("poke"), "poke(nil)")
    check.same(guard:title(), "title(guard)")
    guard:goto_state("dead")
    captain:goto_state("waiting")
    check.ticks(2)
    check.same(guard:send("hit"), "b(a(dead))")
    check.noted("ran, after")
end)
