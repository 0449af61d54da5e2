world.class("thing", {})

test("bad wheels and buoyancy are refused", function()
    local thing = world.spawn("thing")
    local function refused(text, body)
        body.kind = body.kind or "dynamic"
        test.errors(function() thing:set_body(body) end, text)
    end
    refused("only a `dynamic` body", { kind = "static", buoyancy = {} })
    refused("wheel 1: `offset`", { wheels = { {} } })
    refused("wheel 1: `travel` must be from", { wheels = { { offset = vector.zero, travel = 0 } } })
    refused("16 wheels", { wheels = table.create(17, { offset = vector.zero }) })
    refused("did you mean `draft`", { buoyancy = { drafts = 1 } })
    refused("`draft` must be from", { buoyancy = { draft = 0 } })
    test.errors(function() thing:drive_wheels(1, 0) end, "it has no wheels")
    thing:set_body({ kind = "dynamic", wheels = { { offset = vector.zero } } })
    test.errors(function() thing:drive_wheels(1, 9) end, "`steer` must be from")
end)
