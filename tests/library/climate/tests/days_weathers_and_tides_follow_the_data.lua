local notes = require("@notes")
local climate = require("@std/climate")

data.add("weather_haze", { visibility = 0.5, min_duration = 2, max_duration = 2 })
data.add("weather_rain", { rain = 0.9, min_duration = 100, max_duration = 100 })
data.add("isle", {
    day_length = 8,
    time_of_day = 12,
    change_time = 1,
    weathers = { "haze", "fog", "rain" },
    weights = { 0, 0, 1 },
    tide = 1,
    tide_period = 8,
})
data.add("broken", { weathers = { "hail" } })
for _, name in ipairs({ "dawn", "dusk", "weather_changed" }) do
    events.on(name, function(what) notes.add(name, what) end)
end

test("days weathers and tides follow the data", function()
    test.errors(function() climate.start("broken") end, "no weather `hail`")
    test.errors(function() climate.flood(1) end, "no sea")
    weather.sea_level = 5
    climate.start("isle")
    test.equal({ climate.current(), weather.fog_distance }, { "haze", 150 })
    task.wait(2)
    test.near(weather.sea_level, 6, 0.05)
    task.wait(2)
    climate.flood(3, 2)
    task.wait(4)
    test.near(weather.sea_level, 8, 0.05)
    test.near(weather.rain, 0.9)
    notes.expect("weather_changed haze, weather_changed rain, dusk 1, dawn 2")
    climate.stop()
    task.wait(4)
    notes.expect("")
end)
