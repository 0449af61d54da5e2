-- Marks the first server step of a game with N other mods.
local bench = ...

minetest.after(0, function()
    io.write("\nmark first\n")
    io.flush()
    assert(minetest.registered_entities["mod" .. bench.n .. ":npc"], "the last mod did not run")
    assert(#minetest.get_modnames() == bench.n + 1, "some mods were not loaded")
    bench.finish({ mods = bench.n })
end)
