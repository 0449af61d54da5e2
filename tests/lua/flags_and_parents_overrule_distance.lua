local check = require("@check")

world.class("thing", {})
world.class("mast", { can_switch_offline = false })
world.class("ghost", { can_switch_online = false })
world.class("plain", { body = { kind = "static", size = vector.create(9000, 1, 9000) } })

local function at(x) return vector.create(x, 0, 0) end

check.play(function()
    local ghost, plain = world.spawn("ghost"), world.spawn("plain", { position = at(4000) })
    check.ticks(2)
    check.same(ghost.online, true)
    local hero = world.spawn("thing")
    game.players()[1]:possess(hero)
    local mast = world.spawn("mast", { position = at(5000) })
    local loose = world.spawn("mast", { position = at(5000), can_switch_offline = true })
    check.ticks(2)
    check.same({ ghost.online, mast.online, loose.online, plain.online }, { false, true, false, true })
    ghost.can_switch_online, mast.can_switch_offline, loose.can_switch_offline = true, true, nil
    check.ticks(2)
    check.same({ ghost.online, mast.online, loose.online, loose.can_switch_offline }, { true, false, true, false })

    local child, grandchild = world.spawn("thing"), world.spawn("thing")
    grandchild:attach(child)
    child:attach(mast)
    check.ticks(2)
    check.same({ child.online, grandchild.online }, { false, false })
    mast.position = at(0)
    check.ticks(2)
    check.same({ child.online, grandchild.online, grandchild.position }, { true, true, at(-5000) })
    child:attach(nil)
    check.ticks(2)
    check.same({ child.online, grandchild.online }, { false, false })

    -- The player goes on seeing from where their entity was.
    hero:destroy()
    check.ticks(2)
    check.same({ mast.online, world.observers() }, { true, { at(0) } })
end)
