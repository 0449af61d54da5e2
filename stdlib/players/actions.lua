-- The default actions. A mod changes one by declaring it again, after it has required `@std/players`.

if not require("@std/common").is_first("player_actions") then return end

-- It is on from a player's first tick in a mode. A change of mode turns it off, which is how that is noticed.
input.context("playing", { label = "Playing", priority = 0 })
input.context("on_foot", { label = "On foot", active = true, priority = 0 })
input.context("driving", { label = "Driving", priority = 2 })
input.context("top_view", { label = "Top view", priority = 2 })
input.context("locked", { label = "Locked", priority = 10, exclusive = true })

input.action("move", {
    label = "Move",
    labels = { up = "Forward", down = "Back", left = "Left", right = "Right" },
    left = "a",
    right = "d",
    down = "s",
    up = "w",
    stick = "left",
})
input.action("look", { label = "Look", mouse = true, stick = "right", scale = 0.0022, key_speed = 1200 })
input.action("turn", { label = "Look by keys", left = "left", right = "right", down = "down", up = "up" })
input.action("fire", { label = "Fire", keys = { "mouse_left", "f", "pad_right_trigger" } })
input.action("alt_fire", { label = "Aim or block", keys = { "mouse_right", "q", "pad_left_trigger" } })
input.action("reload", { label = "Reload", keys = { "r", "pad_x" } })
input.action("use", { label = "Use", keys = { "e", "pad_y" } })
input.action("view", { label = "Change view", keys = { "v", "pad_right_thumb" } })

input.action("sprint", { label = "Sprint", keys = { "left_shift", "pad_left_thumb" }, context = "on_foot" })
input.action("crouch", { label = "Crouch", keys = { "left_ctrl", "c", "pad_b" }, context = "on_foot" })
input.action("jump", { label = "Jump", keys = { "space", "pad_a" }, context = "on_foot" })

input.action("handbrake", { label = "Handbrake", keys = { "space", "pad_a" }, context = "driving" })
input.action("throttle", {
    label = "Throttle",
    negative = "pad_left_trigger",
    positive = "pad_right_trigger",
    context = "driving",
})

input.action("select", { label = "Go to, use or attack", keys = "mouse_left", context = "top_view" })
input.action("distance", { label = "Camera distance", wheel = true, context = "top_view" })
