//! `weather`: time of day, weather and wind.

use glam::Vec3;
use tidelock_sim::{Weather, WeatherChange};

use super::Sim;
use crate::declare::{FromLua, Options, Record, Result, Typed, namespace};
use crate::effects::weather::weather_fields;
use crate::vm::Value;

/// The keys of `weather.set`.
pub static CHANGE: Record = Record {
    name: "WeatherChange",
    doc: "New values for some of the weather.",
    keys: &[
        ("time_of_day", "number?", "Hours since midnight; 9.5 in a new game. A gradual change goes forward."),
        (
            "day_length",
            "number?",
            "Seconds from one midnight to the next, from now on; 0, as in a new game, stops the clock.",
        ),
        ("sun_heading", "number?", "The yaw of the sun's path. At 0 it rises in +X, and leans to +Z at noon."),
        ("clouds", "number?", "How much of the sky is cloud, from 0 to 1."),
        ("rain", "number?", "From 0 to 1, a downpour. It brings its own clouds and haze."),
        ("fog_distance", "number?", "Metres at which fog hides everything; 300 in a new game, and 0 for no fog."),
        ("wind", "vector?", "Metres a second, up to 200."),
        ("gusts", "number?", "The share of its speed by which the wind rises and falls; 0.3 in a new game."),
        ("lightning", "number?", "Strikes a minute, up to 60."),
        ("sea_level", "number|false?", "The height of a sea that reaches the horizon; `false` for none."),
        ("sea_color", "string?", "The sea's colour where it is deep, from now on."),
    ],
};

impl Typed for WeatherChange {
    fn lua_type() -> String {
        CHANGE.name.into()
    }
}

impl<C> FromLua<C> for WeatherChange {
    fn from_lua(_: &C, value: Value) -> Result<Self> {
        let options = Options::new(&CHANGE, value)?;
        Ok(Self {
            time_of_day: options.get("time_of_day")?,
            day_length: options.get("day_length")?,
            sun_heading: options.get("sun_heading")?,
            clouds: options.get("clouds")?,
            rain: options.get("rain")?,
            fog_distance: options.get("fog_distance")?,
            steady_wind: options.get("wind")?,
            gusts: options.get("gusts")?,
            lightning: options.get("lightning")?,
            sea_level: match options.get("sea_level")? {
                Value::Nil => None,
                Value::Bool(false) => Some(None),
                _ => Some(options.get("sea_level")?),
            },
            sea_color: options.get("sea_color")?,
        })
    }
}

impl Sim {
    fn change_weather(&self, change: WeatherChange, seconds: f64) -> Result {
        self.in_play("`weather`")?;
        let changed = self.world.borrow_mut().weather.change(&change, self.time(), seconds);
        changed.map_err(|why| format!("the weather's {why}"))
    }

    fn read_weather<T>(&self, read: impl FnOnce(&Weather, f64) -> T) -> Result<T> {
        self.in_play("`weather`").map(|()| read(&self.world.borrow().weather, self.time()))
    }
}

namespace!(
    /// One weather for the whole world, which lasts through saves and changes of mode.
    pub static WEATHER: Namespace<Sim> = Functions("weather");

    /// Changes the keys that are given: at once, or evenly over some seconds.
    ///
    /// ```lua
    /// events.on("start", function()
    ///     weather.set({ time_of_day = 17, day_length = 1200 })
    ///     weather.set({ rain = 1, wind = vector.create(8, 0, 3) }, 30)
    /// end)
    /// ```
    fn set(sim: &Sim, change: WeatherChange, seconds: Option<f64>) -> Result {
        sim.change_weather(change, seconds.unwrap_or(0.0))
    }

    /// Brings back, at once, the fine and still morning of a new game.
    fn reset(sim: &Sim) -> Result {
        sim.in_play("`weather.reset`").map(|()| sim.world.borrow_mut().weather = Weather::default())
    }
);

weather_fields! {
    Sim,
    fn set_time_of_day(sim: &Sim, assigned: f64) -> Result {
        sim.change_weather(WeatherChange { time_of_day: Some(assigned), ..Default::default() }, 0.0)
    }

    fn set_day_length(sim: &Sim, assigned: f64) -> Result {
        sim.change_weather(WeatherChange { day_length: Some(assigned), ..Default::default() }, 0.0)
    }

    fn set_sun_heading(sim: &Sim, assigned: f64) -> Result {
        sim.change_weather(WeatherChange { sun_heading: Some(assigned), ..Default::default() }, 0.0)
    }

    fn set_clouds(sim: &Sim, assigned: f64) -> Result {
        sim.change_weather(WeatherChange { clouds: Some(assigned), ..Default::default() }, 0.0)
    }

    fn set_rain(sim: &Sim, assigned: f64) -> Result {
        sim.change_weather(WeatherChange { rain: Some(assigned), ..Default::default() }, 0.0)
    }

    fn set_fog_distance(sim: &Sim, assigned: f64) -> Result {
        sim.change_weather(WeatherChange { fog_distance: Some(assigned), ..Default::default() }, 0.0)
    }

    fn set_wind(sim: &Sim, assigned: Vec3) -> Result {
        sim.change_weather(WeatherChange { steady_wind: Some(assigned), ..Default::default() }, 0.0)
    }

    fn set_gusts(sim: &Sim, assigned: f64) -> Result {
        sim.change_weather(WeatherChange { gusts: Some(assigned), ..Default::default() }, 0.0)
    }

    fn set_lightning(sim: &Sim, assigned: f64) -> Result {
        sim.change_weather(WeatherChange { lightning: Some(assigned), ..Default::default() }, 0.0)
    }

    fn set_sea_level(sim: &Sim, assigned: Option<f64>) -> Result {
        sim.change_weather(WeatherChange { sea_level: Some(assigned), ..Default::default() }, 0.0)
    }
}
