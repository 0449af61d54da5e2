//! The fields of `weather`, which both realms read.

/// Declares `WEATHER_FIELDS` for a realm whose `read_weather` lends the weather and the time, with any setters.
macro_rules! weather_fields {
    ($realm:ty $(, $($setters:tt)*)?) => {
        $crate::declare::namespace!(
            /// The fields give the time of day, the sky and the wind as they are now.
            pub static WEATHER_FIELDS: Namespace<$realm> = Fields("weather");

            /// Hours since midnight, from 0 up to 24.
            fn get_time_of_day(realm: &$realm) -> Result<f64> {
                realm.read_weather(Weather::time_of_day)
            }

            /// Which day it is, from 1.
            fn get_day(realm: &$realm) -> Result<i64> {
                realm.read_weather(Weather::day)
            }

            /// Seconds from one midnight to the next; 0 while the clock stands still.
            fn get_day_length(realm: &$realm) -> Result<f64> {
                realm.read_weather(|weather, _| weather.day_length())
            }

            /// From 0 by night to 1 by day. It is 0.5 at sunrise and at sunset.
            fn get_daylight(realm: &$realm) -> Result<f64> {
                realm.read_weather(Weather::daylight).map(f64::from)
            }

            /// Toward the sun, which by night is below the horizon.
            fn get_sun_direction(realm: &$realm) -> Result<Vec3> {
                realm.read_weather(Weather::sun_direction)
            }

            /// The yaw by which the sun's path is turned.
            fn get_sun_heading(realm: &$realm) -> Result<f64> {
                realm.read_weather(Weather::sun_heading)
            }

            /// How much of the sky is cloud, from 0 to 1.
            fn get_clouds(realm: &$realm) -> Result<f64> {
                realm.read_weather(Weather::clouds)
            }

            /// From 0 to 1, a downpour.
            fn get_rain(realm: &$realm) -> Result<f64> {
                realm.read_weather(Weather::rain)
            }

            /// How wet things are, from 0 to 1. They soak in 10 seconds and dry in 60.
            fn get_wetness(realm: &$realm) -> Result<f64> {
                realm.read_weather(Weather::wetness)
            }

            /// Metres at which fog hides everything; 0 for no fog.
            fn get_fog_distance(realm: &$realm) -> Result<f64> {
                realm.read_weather(Weather::fog_distance)
            }

            /// Metres a second, without gusts.
            fn get_wind(realm: &$realm) -> Result<Vec3> {
                realm.read_weather(Weather::steady_wind)
            }

            /// The share of its speed by which the wind rises and falls.
            fn get_gusts(realm: &$realm) -> Result<f64> {
                realm.read_weather(Weather::gusts)
            }

            /// Metres a second at this moment, with gusts.
            fn get_current_wind(realm: &$realm) -> Result<Vec3> {
                realm.read_weather(Weather::wind)
            }

            /// Strikes a minute, on average.
            fn get_lightning(realm: &$realm) -> Result<f64> {
                realm.read_weather(Weather::lightning)
            }

            /// How bright lightning is at this moment, from 0 to 1.
            fn get_flash(realm: &$realm) -> Result<f64> {
                realm.read_weather(Weather::flash).map(f64::from)
            }

            /// The height of the sea, if there is one.
            fn get_sea_level(realm: &$realm) -> Result<Option<f64>> {
                realm.read_weather(Weather::sea_level)
            }

            $($($setters)*)?
        );
    };
}

pub(crate) use weather_fields;
