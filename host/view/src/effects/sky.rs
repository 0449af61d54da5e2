//! The colours of sun, sky and fog, by the time of day and the weather.

use glam::{Vec3, Vec3Swizzles};
use tidelock_sim::Color;

use super::{rgb, share};
use crate::Frame;
use crate::scene::{Lamp, Lights};

/// The height of the sun at which the moon takes over, with neither giving light.
const TWILIGHT: f32 = -0.1;

/// The height of the sun, and the colours of its light or the moon's, of the sky and of the horizon.
type Step = (f32, [u32; 3]);

const NIGHT: Step = (-0.3, [0x3c4e90, 0x0a1230, 0x1e2c54]);
const DAY: Step = (0.55, [0xffeed0, 0x4a86d4, 0xc8dae8]);

const MORNING: [Step; 6] = [
    NIGHT,
    (TWILIGHT, [0x000000, 0x1c2c5c, 0x5c6090]),
    (-0.01, [0xd8785c, 0x3c5894, 0xcc8888]),
    (0.1, [0xffb070, 0x4c78bc, 0xdcac98]),
    (0.28, [0xffe0b4, 0x4c84cc, 0xdcdcdc]),
    DAY,
];

const EVENING: [Step; 6] = [
    NIGHT,
    (TWILIGHT, [0x000000, 0x242c68, 0x745078]),
    (-0.01, [0xf07440, 0x38448c, 0xdc7858]),
    (0.1, [0xffa050, 0x4668b4, 0xe8a074]),
    (0.28, [0xffd69c, 0x487cc8, 0xe8d4bc]),
    DAY,
];

/// Metres after which the clouds' drift starts again, so that it stays exact.
const DRIFT_SPAN: f64 = 1_048_576.0;

fn from_hex(hex: u32) -> Vec3 {
    rgb(Color((hex << 8).to_be_bytes()))
}

fn palette(steps: &[Step; 6], height: f32) -> [Vec3; 3] {
    let next = steps.iter().position(|step| step.0 > height).unwrap_or(steps.len() - 1).max(1);
    let ((low, from), (high, to)) = (steps[next - 1], steps[next]);
    [0, 1, 2].map(|index| from_hex(from[index]).lerp(from_hex(to[index]), share(height, low, high)))
}

/// Sun, sky and fog. `extra_sight` is metres by which fog must recede, for an overview.
pub(crate) fn lights(frame: &Frame, extra_sight: f32) -> Lights {
    let (weather, time, chosen) = (&frame.replica.weather, frame.time(), &frame.presentation.drawing.environment);
    let (toward_sun, rain) = (weather.sun_direction(time), weather.rain(time) as f32);
    let steps = if weather.time_of_day(time) < 12.0 { &MORNING } else { &EVENING };
    let [sun, sky, horizon] = palette(steps, toward_sun.y);

    let clouds = (weather.clouds(time) as f32).max(share(rain, 0.0, 0.4));
    let overcast = share(clouds, 0.5, 1.0);
    let grey = Vec3::new(0.89, 1.0, 1.14) * horizon.dot(Vec3::new(0.3, 0.55, 0.15)) * (1.0 - rain * 0.3);
    let flash = Vec3::new(0.42, 0.44, 0.55) * weather.flash(time);
    let sun = sun.lerp(grey * 0.3, overcast * 0.92);
    let sky = (sky.lerp(grey * (0.8 - rain * 0.14), overcast * 0.95) + flash).min(Vec3::ONE);
    let horizon = (horizon.lerp(grey * 0.92, overcast * 0.88) + flash * 0.7).min(Vec3::ONE);

    let density = |distance: f32| if distance > 0.0 { (distance + extra_sight).max(1e-3).recip() } else { 0.0 };
    let natural_fog = density(weather.fog_distance(time) as f32) + density(400.0) * rain;
    let color = |chosen: Option<Color>, natural| chosen.map_or(natural, rgb);
    let disc = if toward_sun.y < TWILIGHT { -toward_sun } else { toward_sun };
    Lights {
        sun_direction: chosen.sun_direction.and_then(Vec3::try_normalize).unwrap_or(disc.normalize()),
        sun: color(chosen.sun_color, sun),
        sky: color(chosen.sky_color, sky),
        horizon: color(chosen.horizon_color, horizon),
        fog_density: chosen.fog_distance.map_or(natural_fog, density),
        clouds,
        // The wind is stronger at their height.
        cloud_drift: (weather.drift(time).xz() * 3.0 % DRIFT_SPAN).as_vec2(),
        night: share(toward_sun.y, TWILIGHT, TWILIGHT - 0.12),
        wetness: weather.wetness(time) as f32,
    }
}

/// What the colour of a speck in the air is multiplied by. It is lit from all sides, and never in shadow.
pub(super) fn light_at(point: Vec3, lights: &Lights, lamps: &[Lamp]) -> Vec3 {
    let sunlight = lights.sun * lights.sun * share(lights.sun_direction.y, TWILIGHT, 0.0);
    let lamplight = lamps.iter().map(|lamp| {
        let nearness = share(lamp.position.distance(point), lamp.radius, 0.0);
        lamp.color * lamp.color * (lamp.intensity * nearness * nearness * 0.3)
    });
    let light = lights.skylight() * 0.66 + sunlight * 0.7 + lamplight.sum::<Vec3>() + 0.01;
    light.min(Vec3::ONE).map(f32::sqrt)
}
