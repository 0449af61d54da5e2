-- Days, changing weather, tides and floods: `local climate = require("@std/climate")`.

local common = require("@std/common")

local climate = {}

local v = vector.create
---Seconds between two looks at the sky and the sea.
local STEP = 0.5
local SECTION = "std_climate"

local CLIMATE = {
    day_length = 1200,
    time_of_day = 9,
    fog_distance = 300,
    weathers = { "clear", "cloudy", "fog", "rain" },
    weights = { 5, 3, 1, 1 },
    change_time = 25,
    wind_heading = 0,
    wind_wander = 0.6,
    tide = 0,
    tide_period = 600,
}
local WEATHER = {
    clouds = 0,
    rain = 0,
    visibility = 1,
    wind = 3,
    gusts = 0.3,
    lightning = 0,
    min_duration = 90,
    max_duration = 240,
}
local READY = {
    clear = { clouds = 0.15 },
    cloudy = { clouds = 0.6, wind = 6 },
    fog = { clouds = 0.5, visibility = 0.25, wind = 1, min_duration = 45, max_duration = 90 },
    rain = { clouds = 0.85, rain = 0.6, visibility = 0.7, wind = 7, min_duration = 45, max_duration = 120 },
    storm = {
        clouds = 1,
        rain = 1,
        visibility = 0.45,
        wind = 18,
        gusts = 0.6,
        lightning = 14,
        min_duration = 40,
        max_duration = 80,
    },
}

local shared = common.table("climate")

---The state is on an entity, so that it ends with the mode.
---@return Entity
local function keeper()
    if not (shared.keeper and shared.keeper.alive) then shared.keeper = world.spawn("std_climate") end
    return shared.keeper
end

---@param name string
---@return table
local function weather_named(name)
    if type(name) ~= "string" or not (READY[name] or data.get("weather_" .. name)) then
        error(("there is no weather `%s`: define the section [weather_%s]"):format(tostring(name), tostring(name)), 0)
    end
    local defaults = table.clone(WEATHER)
    for key, value in pairs(READY[name] or {}) do
        defaults[key] = value
    end
    return data.get("weather_" .. name, defaults) --[[@as table]]
end

---@param self Entity
---@return table
local function settings_of(self)
    return data.get(self.section or SECTION, CLIMATE) --[[@as table]]
end

---@param self Entity
---@return string
local function draw_weather(self)
    local settings, total = settings_of(self), 0
    for index in ipairs(settings.weathers) do
        total = total + (settings.weights[index] or 1)
    end
    local pick = math.random() * total
    for index, name in ipairs(settings.weathers) do
        pick = pick - (settings.weights[index] or 1)
        if pick < 0 then return name end
    end
    return settings.weathers[1]
end

---Changes to a named weather. While the cycle runs, another follows after `duration`.
---@param name string
---@param seconds? number How long the change takes; by default the climate's `change_time`.
---@param duration? number By default between the weather's `min_duration` and `max_duration`; `math.huge` keeps it.
function climate.set_weather(name, seconds, duration)
    local kind, self = weather_named(name), keeper()
    local settings = settings_of(self)
    local heading = settings.wind_heading + (math.random() * 2 - 1) * settings.wind_wander
    seconds = seconds or settings.change_time
    local is_set, why = pcall(weather.set, {
        clouds = kind.clouds,
        rain = kind.rain,
        fog_distance = (self.section and settings.fog_distance or self.fog_distance) * kind.visibility,
        wind = v(-math.sin(heading), 0, -math.cos(heading)) * kind.wind,
        gusts = kind.gusts,
        lightning = kind.lightning,
    }, seconds)
    if not is_set then error(("in the section `weather_%s`: %s"):format(name, tostring(why)), 0) end
    self.changes_at = game.time
        + seconds
        + (duration or kind.min_duration + math.random() * (kind.max_duration - kind.min_duration))
    if self.weather == name then return end
    self.weather = name
    events.emit("weather_changed", name)
end

---Returns the name of the weather that has come or is coming, if one was set.
---@return string?
function climate.current() return shared.keeper and shared.keeper.alive and shared.keeper.weather or nil end

---Starts the clock, the cycle of weathers and the tide, until the mode ends. The first weather listed comes at once.
---@param section? string Its data; `std_climate` by default, which need not exist.
function climate.start(section)
    if section and not data.get(section) then error(("there is no section `%s`"):format(section), 2) end
    local settings = data.get(section or SECTION, CLIMATE) --[[@as table]]
    if not settings.weathers[1] or not (settings.tide_period >= 1) then
        error(
            ("the section `%s` needs some `weathers`, and a `tide_period` of 1 or more"):format(section or SECTION),
            2
        )
    end
    for _, name in ipairs(settings.weathers) do
        weather_named(name)
    end
    weather.set({ time_of_day = settings.time_of_day, day_length = settings.day_length })
    local self = keeper()
    self.section, self.is_day = section or SECTION, weather.daylight >= 0.5
    self.tide, self.tide_period, self.tide_start = settings.tide, settings.tide_period, game.time
    climate.set_weather(settings.weathers[1], 0)
end

---Stops the clock, the cycle and the sea where they are.
function climate.stop()
    weather.day_length = 0
    if shared.keeper and shared.keeper.alive then shared.keeper:destroy() end
end

---Has the sea rise to some metres above its usual level, tide aside. With 0 it goes back.
---@param height number
---@param seconds? number
function climate.flood(height, seconds)
    if type(height) ~= "number" or not (math.abs(height) < 1e6) then
        error("expected metres, as in climate.flood(2, 30)", 2)
    end
    if not weather.sea_level then error("there is no sea to flood: set `weather.sea_level` first", 2) end
    local self = keeper()
    self.flood_goal, self.flood_step = height, math.abs(height - self.flood) * STEP / math.max(seconds or 0, STEP)
end

---@param self Entity
local function move_sea(self)
    local level = weather.sea_level
    if not level or self.tide == 0 and self.flood == self.flood_goal then return end
    self.flood = self.flood + math.clamp(self.flood_goal - self.flood, -self.flood_step, self.flood_step)
    local turns = (game.time + STEP - self.tide_start) / self.tide_period
    local rise = self.flood + self.tide * math.sin(turns * 2 * math.pi)
    -- Only the change is added, so that a script may set the sea's level meanwhile.
    weather.set({ sea_level = level + rise - self.rise }, STEP)
    self.rise = rise
end

---@param self Entity
local function step(self)
    move_sea(self)
    if self.section and game.time >= self.changes_at then climate.set_weather(draw_weather(self)) end
    if self.alive and self.is_day ~= (weather.daylight >= 0.5) then
        self.is_day = not self.is_day
        events.emit(self.is_day and "dawn" or "dusk", weather.day)
    end
end

world.class("std_climate", {
    properties = { tide = 0, tide_period = 1, tide_start = 0, flood = 0, flood_goal = 0, flood_step = 0, rise = 0 },
    on_spawn = function(self)
        self.is_day, self.fog_distance = weather.daylight >= 0.5, weather.fog_distance
        self:every(STEP, step, self)
    end,
})

return climate
