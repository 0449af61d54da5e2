local check = require("@check")

local function state(name)
    local function noting(word)
        return function(self) check.note(word, name, self.state) end
    end
    return { on_enter = noting("enter"), on_exit = noting("exit"), run = noting("run") }
end

world.class(
    "guard",
    { initial_state = "a", states = { a = state("a"), b = state("b") }, on_spawn = check.noting("spawn") }
)
events.on("state_left", function(_, name) check.note("left", name) end)
events.on("state_entered", function(_, name) check.note("entered", name) end)

check.play(function()
    local guard = world.spawn("guard")
    check.noted("spawn, enter a a, entered a, run a a")
    check.ticks(1)
    guard:goto_state("a")
    check.noted("")
    guard:goto_state("b")
    check.noted("exit a a, left a, enter b b, entered b, run b b")
    check.same({ guard:is_in_state("b"), guard:is_in_state("a") }, { true, false })
    check.fails("unknown state `c` of class", function() guard:goto_state("c") end)
    world.spawn("guard", { state = "b" })
    check.noted("spawn, enter b b, entered b, run b b")
end)
