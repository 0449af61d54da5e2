-- The HUD's words.

-- What is shown where no mod translates these ids.
local ENGLISH = {
    ["std-hud-north"] = "N",
    ["std-hud-east"] = "E",
    ["std-hud-south"] = "S",
    ["std-hud-west"] = "W",
    ["std-hud-metres"] = "{ $count } m",
    ["std-hud-kilometres"] = "{ $count } km",
    ["std-hud-speed"] = "km/h",
    ["std-hud-money"] = "${ $count }",
    ["std-hud-picked-up"] = "{ $item } +{ $count }",
    ["std-hud-optional"] = "{ $text } (optional)",
    ["std-hud-more"] = "and { $count } more",
    ["std-hud-objective-active"] = "NEW OBJECTIVE",
    ["std-hud-objective-done"] = "OBJECTIVE COMPLETE",
    ["std-hud-objective-failed"] = "OBJECTIVE FAILED",
    ["std-hud-reloading"] = "Reloading",
    ["std-hud-empty"] = "Reload",
    ["std-hud-no-ammo"] = "Out of ammunition",
    ["std-hud-jammed"] = "Jammed",
    ["std-hud-broken"] = "Broken",
    ["std-hud-overheated"] = "Overheated",
    ["std-hud-condition"] = "Condition",
    ["std-hud-skip"] = "Hold to skip",
    ["std-hud-map"] = "MAP",
    ["std-hud-close"] = "Close",
    ["std-hud-zoom"] = "Zoom",
    ["std-hud-pan"] = "Move",
    ["std-hud-you"] = "You",
    ["std-hud-marker-objective"] = "Objective",
    ["std-hud-marker-shop"] = "Shop",
    ["std-hud-marker-medic"] = "Medic",
    ["std-hud-marker-house"] = "Safe house",
    ["std-hud-marker-vehicle"] = "Vehicle",
    ["std-hud-marker-boat"] = "Boat",
    ["std-hud-marker-flag"] = "Flag",
    ["std-hud-marker-camp"] = "Camp",
    ["std-hud-marker-place"] = "Place",
}

---Returns the translation of an id, or else the text itself, with any `{ $name }` filled from `args`.
---@param text any
---@param args? table
---@return string
return function(text, args)
    text = tostring(text)
    local words = locale.text(text, args)
    if words ~= text then return words end
    words = ENGLISH[text] or text
    if not args then return words end
    return (
        words:gsub("{ ?%$([%w_-]+) ?}", function(name) return args[name] ~= nil and tostring(args[name]) or nil end)
    )
end
