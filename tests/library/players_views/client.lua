require("@std/players/client")

events.on("view_placed", function(view)
    local expected, eye = mod.shared.expected, assert(camera.position)
    if not expected then return end
    assert(view.mode == expected.mode, view.mode)
    assert(vector.magnitude(eye - expected.eye) < 0.05, "the camera is at " .. tostring(eye))
    net.send("checked")
end)
