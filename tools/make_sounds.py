#!/usr/bin/env python3
"""Synthesises Outpost's sounds into mods/outpost/sounds, or the named ones alone. It needs `oggenc`.

A signal is a list of samples at RATE. Each sound has its own seed, so a change to one leaves the others as they were.
"""

import math
import random
import struct
import subprocess
import sys
import wave
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

Signal = list[float]
Curve = Callable[[float], float]
Maker = Callable[[], Signal]
# A start, a gain and a signal.
Layer = tuple[float, float, Signal]
Pass = Literal["low", "band", "high"]

RATE = 22050
FOLDER = Path(__file__).resolve().parent.parent / "mods/outpost/sounds"
# For each file: what makes it, its peak, and whether it loops.
SOUNDS: dict[str, tuple[Maker, float, bool]] = {}
uniform = random.uniform


def sound(*files: str, peak: float = 0.8, loop: bool = False) -> Callable[[Maker], None]:
    """Registers a function that makes these files."""
    return lambda make: SOUNDS.update({file: (make, peak, loop) for file in files})


# Sources. Where a frequency or a gain is asked for, a function of time will do.


def curve(value: float | Curve) -> Curve:
    return value if callable(value) else lambda _: value


def glide(start: float, end: float, seconds: float) -> Curve:
    return lambda t: end + (start - end) * math.exp(-t / seconds)


def wander(period: float, least: float, most: float, cycles: Sequence[int] = (1, 2, 3, 5)) -> Curve:
    """A slow, uneven swing that repeats after `period`."""
    phases = [(count, uniform(0, math.tau)) for count in cycles]

    def swing(t: float) -> float:
        return sum(math.sin(math.tau * count * t / period + phase) for count, phase in phases) / len(phases)

    return lambda t: least + (most - least) * (0.5 + 0.5 * swing(t))


def silence(seconds: float) -> Signal:
    return [0.0] * round(seconds * RATE)


def noise(seconds: float) -> Signal:
    return [uniform(-1, 1) for _ in silence(seconds)]


def tone(seconds: float, frequency: float | Curve, harmonics: Sequence[float] = (1,)) -> Signal:
    frequency, phase, out = curve(frequency), 0.0, []
    for index in range(round(seconds * RATE)):
        step = math.tau * frequency(index / RATE) / RATE
        phase += step
        out.append(sum(level * math.sin(phase * n) for n, level in enumerate(harmonics, 1) if step * n < 3))
    return out


def saw(count: int) -> list[float]:
    return [1 / n for n in range(1, count + 1)]


def note(number: int) -> float:
    return 440 * 2 ** ((number - 69) / 12)


# Treatments.


def filtered(signal: Signal, kind: Pass, frequency: float | Curve, q: float = 0.7) -> Signal:
    """A state-variable filter."""
    frequency, first, second, out = curve(frequency), 0.0, 0.0, []
    pick = ("low", "band", "high").index(kind)
    for index, sample in enumerate(signal):
        g = math.tan(math.pi * min(frequency(index / RATE) / RATE, 0.48))
        band = (first + g * (sample - second)) / (1 + g * (g + 1 / q))
        low = second + g * band
        first, second = 2 * band - first, 2 * low - second
        out.append((low, band / q, sample - band / q - low)[pick])
    return out


def shaped(signal: Signal, gain: float | Curve) -> Signal:
    gain = curve(gain)
    return [sample * gain(index / RATE) for index, sample in enumerate(signal)]


def scaled(signal: Signal, peak: float = 1.0) -> Signal:
    return shaped(signal, peak / max(map(abs, signal)))


def struck(signal: Signal, decay: float, attack: float = 0.001) -> Signal:
    """At a peak of 1, it rises over `attack`, dies away by `decay`, and ends in silence."""
    end = len(signal) / RATE
    return scaled(shaped(signal, lambda t: min(t / attack, 1) * math.exp(-t / decay) * min((end - t) / end * 5, 1)))


def swelled(signal: Signal, power: float = 2) -> Signal:
    return scaled(shaped(signal, lambda t: math.sin(math.pi * t * RATE / len(signal)) ** power))


def mix(*layers: Layer) -> Signal:
    out = [0.0] * max(round(start * RATE) + len(signal) for start, _, signal in layers)
    for start, gain, signal in layers:
        for index, sample in enumerate(signal, round(start * RATE)):
            out[index] += sample * gain
    return out


def driven(signal: Signal, drive: float) -> Signal:
    return [math.tanh(sample * drive) for sample in scaled(signal)]


def echoed(signal: Signal, seconds: float, wet: float) -> Signal:
    """With a dull reverberation that falls by 60 dB in `seconds`."""
    dry = signal + silence(seconds)
    tail = [0.0] * len(dry)
    for delay in (563, 709, 863, 1013, 1201, 1423):
        line, held, feedback = [0.0] * delay, 0.0, 0.001 ** (delay / RATE / seconds)
        for index, sample in enumerate(dry):
            held += 0.55 * (line[index % delay] - held)
            line[index % delay] = sample + held * feedback
            tail[index] += held / 3
    for delay in (241, 83):
        line = [0.0] * delay
        for index, sample in enumerate(tail):
            tail[index] = line[index % delay] - 0.6 * sample
            line[index % delay] = sample + 0.6 * tail[index]
    return mix((0, 1, dry), (0, wet, tail))


def wrapped(signal: Signal, seconds: float) -> Signal:
    """A loop of events: what rings on past its end is heard at its start."""
    length = round(seconds * RATE)
    return [sum(signal[index::length]) for index in range(length)]


def seamless(signal: Signal, seconds: float) -> Signal:
    """A loop of noise: what lies past its end fades into its start."""
    length = round(seconds * RATE)
    out, extra = signal[:length], signal[length:]
    for index, sample in enumerate(extra):
        turn = index / len(extra) * math.pi / 2
        out[index] = out[index] * math.sin(turn) + sample * math.cos(turn)
    return scaled(out)


# Parts that several sounds share.


def burst(decay: float, kind: Pass, frequency: float | Curve, q: float = 0.7, attack: float = 0.0005) -> Signal:
    return struck(filtered(noise(decay * 6 + attack), kind, frequency, q), decay, attack)


def thump(start: float, end: float, decay: float) -> Signal:
    return struck(tone(decay * 6, glide(start, end, decay / 2)), decay)


def ring(frequency: float, decay: float, ratios: Sequence[float] = (1, 1.59, 2.14, 2.92, 3.76)) -> Signal:
    modes = [(n, it) for n, it in enumerate(ratios, 1) if frequency * it < RATE * 0.45]
    return scaled(mix(*[(0, 1 / n, struck(tone(decay * 6, frequency * it), decay / n**0.6)) for n, it in modes]))


def clack(frequency: float, decay: float = 0.012) -> Signal:
    return mix((0, 0.8, burst(0.004, "high", 1500)), (0, 0.6, ring(frequency, decay)), (0, 0.3, thump(320, 180, 0.01)))


def bell(number: int, decay: float) -> Signal:
    return ring(note(number), decay, (1, 2, 3.01, 4.2))


def grains(seconds: float, count: int, make: Maker, gain: float | Curve = 1.0) -> Signal:
    starts = [uniform(0, seconds) for _ in range(count)]
    return scaled(mix(*[(start, curve(gain)(start) * uniform(0.3, 1) ** 2, make()) for start in starts]))


def bubble() -> Signal:
    pitch, decay = uniform(400, 1800), uniform(0.006, 0.02)
    return struck(tone(decay * 5, lambda t: pitch * (1 + 0.12 * t / decay)), decay)


def grit() -> Signal:
    return burst(uniform(0.001, 0.004), "band", uniform(1200, 5500), 1.5)


def shot(body: float, decay: float, brightness: float, tail: float) -> Signal:
    blast = burst(decay, "low", glide(brightness, 500, decay))
    dry = mix((0, 1, burst(0.005, "high", 1800)), (0, 1, blast), (0, 0.7, thump(body * 2.6, body, decay * 0.9)))
    roll = burst(tail / 5, "low", glide(1400, 250, tail / 4), attack=0.03)
    return echoed(mix((0, 1, driven(dry, 3.5)), (0.03, 0.16, roll), (0.05, 0.08, clack(1900))), tail, 0.22)


def groan(seconds: float, start: float, end: float, vowel: Sequence[tuple[float, float]]) -> Signal:
    tremor = wander(seconds, 0.95, 1.05, (7, 11, 17))
    throat = tone(seconds, lambda t: (start + (end - start) * t / seconds) * tremor(t), saw(28))
    throat = mix((0, 1, throat), (0, 0.5, noise(seconds)))
    formants = [(0, level, filtered(throat, "band", glide(it, it * 0.75, seconds), 6)) for it, level in vowel]
    return driven(struck(mix(*formants), seconds / 2, 0.025), 1.6)


def motor(firings: int, body: float, rasp: float) -> Signal:
    """Two seconds of a four-cylinder engine; no two cylinders are quite alike."""
    cylinders = [(uniform(0.65, 1), uniform(0.9, 1.1)) for _ in range(4)]
    layers = []
    for index in range(firings * 2):
        level, pitch = cylinders[index % 4]
        start = (index + uniform(0, 0.06)) / firings
        layers.append((start, level, ring(body * pitch, 0.018, (1, 1.9, 3.1, 4.7))))
        layers.append((start, level * rasp, burst(0.007, "band", 800)))
    return driven(wrapped(mix(*layers), 2), 1.8)


def horn(number: int, seconds: float) -> Signal:
    reed = tone(seconds + 0.15, lambda t: note(number) * (1 + 0.004 * min(t * 3, 1) * math.sin(34 * t)), saw(12))
    reed = filtered(reed, "low", lambda t: 500 + 2200 * min(t * 14, 1) * math.exp(-t * 1.2))
    return scaled(shaped(reed, lambda t: min(t / 0.03, 1, (seconds + 0.15 - t) / 0.15) * math.exp(-t * 0.7)))


def pluck(number: int, seconds: float) -> Signal:
    partials = [(0, 1 / n, struck(tone(seconds, note(number) * n), seconds / 3 / n, 0.003)) for n in range(1, 6)]
    return scaled(mix(*partials))


def fanfare(chords: Sequence[tuple[float, float, Sequence[int]]], drums: Sequence[float]) -> Signal:
    horns = [(start, 0.5, horn(number, seconds)) for start, seconds, numbers in chords for number in numbers]
    return echoed(mix(*horns, *[(start, 0.8, thump(130, 65, 0.16)) for start in drums]), 1.2, 0.35)


# Weapons and bodies.

sound("rifle.wav", peak=0.9)(lambda: shot(68, 0.04, 9000, 0.6))
sound("pistol.wav")(lambda: shot(105, 0.022, 8000, 0.4))
sound("shotgun.wav", peak=0.9)(lambda: shot(48, 0.075, 6000, 0.8))
sound("empty.wav", peak=0.4)(lambda: mix((0, 1, clack(2300, 0.007)), (0.045, 0.4, clack(3100, 0.005))))
sound("hurt.wav", peak=0.6)(lambda: groan(0.26, 175, 120, ((680, 1), (1150, 0.6), (2500, 0.2))))
sound("swing.wav", peak=0.5)(lambda: swelled(filtered(noise(0.28), "band", lambda t: 350 + 1500 * math.sin(t * 11) ** 2, 2.5), 3))


@sound("reload.ogg", peak=0.55)
def reload() -> Signal:
    def slide(seconds: float, pitch: float) -> Signal:
        return swelled(filtered(noise(seconds), "band", lambda t: pitch * (1 + 3 * t), 3))

    out = (0, 0.6, clack(1700)), (0.04, 0.25, slide(0.16, 1500))
    home = (0.5, 0.3, slide(0.12, 1100)), (0.61, 1, clack(900, 0.02)), (0.61, 0.5, thump(200, 110, 0.025))
    bolt = (0.92, 0.6, clack(2000)), (0.93, 0.3, slide(0.1, 2200)), (1.09, 1, clack(1350, 0.03))
    return mix(*out, *home, *bolt)


@sound("impact.wav", peak=0.6)
def impact() -> Signal:
    chips = grains(0.2, 16, grit, glide(1, 0, 0.08))
    return mix((0, 1, burst(0.012, "band", 2200)), (0, 0.7, thump(330, 130, 0.016)), (0.015, 0.3, chips))


@sound("hit.wav", peak=0.7)
def hit() -> Signal:
    slap = burst(0.022, "low", glide(3500, 500, 0.015), 1.5)
    return driven(mix((0, 1, thump(210, 75, 0.03)), (0, 0.9, slap)), 2)


@sound("death.ogg", peak=0.65)
def death() -> Signal:
    cry = groan(0.75, 165, 70, ((720, 1), (1100, 0.6), (2450, 0.15)))
    return mix((0, 1, cry), (0.62, 0.7, thump(120, 55, 0.05)), (0.62, 0.4, burst(0.05, "low", 900)))


@sound("step_1.wav", "step_2.wav", "step_3.wav", "step_4.wav", peak=0.35)
def step() -> Signal:
    heel, toe = burst(0.016, "low", uniform(450, 700), attack=0.003), burst(0.02, "band", uniform(800, 1200), attack=0.01)
    gravel = grains(0.15, 40, grit, glide(1, 0.1, 0.07))
    return mix((0, 1, heel), (0, 0.5, thump(uniform(120, 150), 70, 0.016)), (uniform(0.045, 0.07), 0.4, toe), (0, 0.35, gravel))


@sound("jump.wav", peak=0.3)
def jump() -> Signal:
    cloth = swelled(filtered(noise(0.2), "band", lambda t: 700 + 5000 * t))
    return mix((0, 1, burst(0.018, "low", 700)), (0, 0.4, grains(0.05, 12, grit)), (0.01, 0.5, cloth))


@sound("land.wav", peak=0.55)
def land() -> Signal:
    gravel = grains(0.2, 60, grit, glide(1, 0, 0.08))
    return mix((0, 1, thump(140, 55, 0.04)), (0, 0.8, burst(0.03, "low", 700)), (0, 0.35, gravel), (0.05, 0.1, clack(1500)))


@sound("bow.wav", peak=0.6)
def bow() -> Signal:
    string = struck(tone(0.35, glide(190, 128, 0.02), saw(9)), 0.055)
    flight = swelled(filtered(noise(0.3), "band", glide(4200, 1500, 0.15), 3))
    return mix((0, 1, string), (0, 0.6, burst(0.005, "band", 1400)), (0.01, 0.3, flight))


@sound("block.wav", peak=0.7)
def block() -> Signal:
    steel = ring(780, 0.085, (1, 1.47, 2.09, 2.76, 3.93, 5.4, 7.1))
    return driven(mix((0, 1, steel), (0, 0.9, burst(0.006, "high", 2000)), (0, 0.5, thump(260, 130, 0.02))), 1.5)


@sound("explosion.ogg", peak=0.9)
def explosion() -> Signal:
    roar = shaped(burst(0.42, "low", glide(5000, 170, 0.16)), wander(2, 0.5, 1, (13, 23, 37)))
    blast = driven(mix((0, 1, roar), (0, 0.7, thump(120, 36, 0.28)), (0, 0.6, burst(0.015, "high", 800))), 3)
    return echoed(mix((0, 1, blast), (0.25, 0.12, grains(1.6, 90, grit, glide(1, 0, 0.7)))), 1.0, 0.25)


@sound("splash.ogg", peak=0.6)
def splash() -> Signal:
    spray = shaped(burst(0.17, "band", glide(1200, 3800, 0.1), attack=0.02), wander(1, 0.3, 1, (17, 29, 43)))
    drops = grains(0.8, 50, bubble, glide(1, 0.1, 0.35))
    return mix((0, 0.7, thump(90, 190, 0.04)), (0, 1, spray), (0.06, 0.45, drops))


# Machines and surroundings.

sound("engine.ogg", peak=0.6, loop=True)(lambda: motor(44, 88, 0.4))


@sound("boat.ogg", peak=0.6, loop=True)
def boat() -> Signal:
    wash = seamless(filtered(noise(2.3), "band", wander(2, 600, 1500)), 2)
    return mix((0, 1, motor(22, 110, 0.7)), (0, 0.25, wash), (0, 0.12, wrapped(grains(2, 60, bubble), 2)))


@sound("alarm.ogg", peak=0.55, loop=True)
def alarm() -> Signal:
    # A mean of 620 Hz makes whole cycles in two seconds, so that the loop joins.
    siren = tone(2, lambda t: 620 - 170 * math.cos(math.tau * t), (1, 0.25, 0.45, 0.1, 0.2))
    return wrapped(echoed(siren, 0.7, 0.25), 2)


@sound("fire.ogg", peak=0.6, loop=True)
def fire() -> Signal:
    flames = seamless(shaped(filtered(noise(5.4), "low", 330), wander(5, 0.3, 1, (3, 7, 19, 31))), 5)
    hiss = seamless(shaped(filtered(noise(5.4), "high", 3000), wander(5, 0.2, 1, (4, 13, 29))), 5)
    pops = grains(5, 14, lambda: burst(0.006, "band", uniform(700, 2200), 3))
    return mix((0, 0.6, flames), (0, 0.05, hiss), (0, 0.5, wrapped(grains(5, 170, grit), 5)), (0, 0.9, wrapped(pops, 5)))


@sound("wind.ogg", peak=0.5, loop=True)
def wind() -> Signal:
    gust = wander(10, 0, 1)
    rush = filtered(noise(11), "low", lambda t: 180 + 750 * gust(t))
    whistle = filtered(noise(11), "band", lambda t: 380 + 600 * gust(t), 14)
    layers = (0, 1, shaped(rush, lambda t: 0.3 + gust(t))), (0, 1.6, shaped(whistle, lambda t: gust(t) ** 2))
    return seamless(mix(*layers), 10)


@sound("sea.ogg", peak=0.5, loop=True)
def sea() -> Signal:
    def breaker() -> Signal:
        surf = filtered(noise(7), "low", lambda t: 300 + 2600 * math.exp(-(((t - 2.3) / 1.2) ** 2)))
        foam = shaped(filtered(noise(5), "high", 2800), wander(5, 0.5, 1, (31, 47, 71)))
        swell: Curve = lambda t: (t / 2.2) ** 2 if t < 2.2 else math.exp((2.2 - t) / 1.1) * min(7 - t, 1)
        return mix((0, 1, shaped(surf, swell)), (2, 0.2, struck(foam, 1.2, 0.9)))

    waves = wrapped(mix((0, 1, breaker()), (4.3, 0.65, breaker()), (7.8, 0.85, breaker())), 12)
    return mix((0, 1, scaled(waves)), (0, 0.25, seamless(filtered(noise(13), "low", 260), 12)))


@sound("rain.ogg", peak=0.5, loop=True)
def rain() -> Signal:
    sheet = seamless(filtered(noise(5.5), "band", 3200, 0.4), 5)
    ground = seamless(filtered(noise(5.5), "low", 500), 5)
    drops, drips = wrapped(grains(5, 900, grit), 5), wrapped(grains(5, 40, bubble), 5)
    return mix((0, 0.5, sheet), (0, 0.25, ground), (0, 0.8, drops), (0, 0.12, drips))


@sound("thunder.ogg", peak=0.9)
def thunder() -> Signal:
    crack = grains(0.5, 40, lambda: burst(0.02, "low", uniform(900, 4000)), glide(1, 0.1, 0.25))
    peals = grains(3.2, 22, lambda: burst(uniform(0.1, 0.3), "low", uniform(110, 420), attack=0.04), glide(1, 0.1, 1.6))
    rumble = burst(0.9, "low", glide(400, 80, 0.8), attack=0.15)
    return echoed(driven(mix((0, 0.7, crack), (0.1, 1, peals), (0, 0.7, rumble)), 2), 1.0, 0.4)


@sound("birds.ogg", peak=0.35, loop=True)
def birds() -> Signal:
    def chirp(seconds: float, start: float, end: float, warble: float = 0) -> Signal:
        pitch: Curve = lambda t: start + (end - start) * t / seconds + warble * math.sin(math.tau * 55 * t)
        return swelled(tone(seconds, pitch, (1, 0.08)), 1)

    def trill() -> Signal:
        pitch, count = uniform(4200, 5200), random.randint(7, 12)
        return mix(*[(n * 0.07, math.sin(math.pi * (n + 1) / (count + 1)), chirp(0.04, pitch - n * 50, 3200)) for n in range(count)])

    def call() -> Signal:
        pitch = uniform(3300, 3900)
        return mix(*[(n * 0.36 + at, 1, chirp(0.11, it, it * 0.96)) for n in range(3) for at, it in ((0, pitch), (0.15, pitch * 0.78))])

    def song() -> Signal:
        return mix(*[(n * 0.19, uniform(0.5, 1), chirp(uniform(0.07, 0.17), uniform(1800, 3200), uniform(1800, 3400), uniform(0, 220))) for n in range(6)])

    singers = [song, trill, call, song, trill, song, call, trill, song]
    phrases = [(n * 1.33 + uniform(0, 0.7), uniform(0.25, 1), sing()) for n, sing in enumerate(singers)]
    return wrapped(echoed(mix(*phrases), 0.9, 0.5), 12)


@sound("crickets.ogg", peak=0.25, loop=True)
def crickets() -> Signal:
    layers = []
    for pitch, chirps, level in ((4400, 13, 1), (4750, 16, 0.5), (4100, 11, 0.3), (5100, 19, 0.2)):
        pulse, lead = swelled(tone(0.02, glide(pitch + 150, pitch, 0.008))), uniform(0, 0.4)
        for chirp in range(chirps):
            start = lead + chirp * 6 / chirps + uniform(0, 0.03)
            layers += [(start + n * 0.032, level * uniform(0.7, 1), pulse) for n in range(4)]
    return wrapped(echoed(mix(*layers), 0.4, 0.6), 6)


# The interface, and music.

sound("click.wav", peak=0.35)(lambda: mix((0, 1, thump(1900, 1100, 0.006)), (0, 0.3, burst(0.0015, "high", 3000))))
sound("pickup.wav", peak=0.45)(lambda: mix((0, 0.5, clack(1200)), (0.02, 0.8, bell(79, 0.03)), (0.09, 1, bell(86, 0.05))))


@sound("buy.ogg", peak=0.45)
def buy() -> Signal:
    coins = grains(0.16, 7, lambda: ring(uniform(2600, 3900), 0.025, (1, 1.53, 2.3)))
    return mix((0, 0.6, clack(800)), (0.02, 0.6, coins), (0.12, 0.8, bell(88, 0.1)), (0.2, 1, bell(93, 0.14)))


@sound("objective.ogg", peak=0.5)
def objective() -> Signal:
    return echoed(mix(*[(n * 0.11, 1, bell(number, 0.2)) for n, number in enumerate((74, 81, 86))]), 0.9, 0.4)


@sound("victory.ogg", peak=0.7)
def victory() -> Signal:
    lead_in = [(n * 0.14, 0.07, (57, 62)) for n in range(3)]
    chords = [(0.42, 0.36, (46, 58, 62, 65)), (0.84, 0.36, (48, 60, 64, 67)), (1.26, 1.3, (50, 62, 66, 69, 74))]
    return fanfare(lead_in + chords, (0.42, 0.84, 1.26))


@sound("defeat.ogg", peak=0.6)
def defeat() -> Signal:
    return fanfare([(0, 0.5, (50, 62, 65)), (0.6, 0.5, (43, 58, 64)), (1.2, 0.5, (45, 57, 61)), (1.8, 1.4, (38, 53, 57))], (0, 1.8))


@sound("music.ogg", peak=0.6, loop=True)
def music() -> Signal:
    """Eight bars in D minor."""
    beat = 0.625
    d, b, f, c, g, a = (38, 57, 62, 65), (34, 58, 62, 65), (41, 57, 60, 65), (36, 55, 60, 64), (43, 58, 62, 67), (33, 57, 61, 64)
    tune: list[tuple[float, float, int]] = [(0, 3, 69), (3, 1, 67), (4, 2, 65), (6, 2, 62), (8, 1.5, 65), (9.5, 0.5, 67), (10, 2, 69), (12, 3, 67)]
    tune += [(16, 3, 74), (19, 1, 72), (20, 2, 70), (22, 2, 65), (24, 1.5, 67), (25.5, 0.5, 69), (26, 2, 70), (28, 3, 69)]
    notes: list[Layer] = [(start * beat, 0.3, horn(number, beats * beat - 0.1)) for start, beats, number in tune]
    low: list[Layer] = []
    for bar, (root, *chord) in enumerate((d, b, f, c, d, b, g, a)):

        def at(beats: float) -> float:
            return (bar * 4 + beats) * beat

        for number in chord:
            notes += [(at(0), 0.06, swelled(tone(beat * 5, note(number) * detune, saw(4)), 1)) for detune in (0.997, 1.003)]
        notes += [(at(n / 2), 0.11 if n % 2 else 0.16, pluck(chord[pick] + 12, 0.7)) for n, pick in enumerate((0, 1, 2, 1, 0, 2, 1, 2))]
        low += [(at(beats), 0.35, pluck(root, 1.3)) for beats in (0, 1.5, 3)]
        low += [(at(beats), 0.35, thump(125, 52, 0.07)) for beats in (0, 2, 2.5)]
        notes += [(at(beats), 0.1, burst(0.035, "band", 2200)) for beats in (1, 3)]
        low += [(at(n / 2 + 0.5), 0.03, burst(0.012, "high", 6000)) for n in range(8)]
    return wrapped(mix((0, 1, echoed(mix(*notes), 1.8, 0.5)), (0, 1, mix(*low))), beat * 32)


def finished(signal: Signal, peak: float, loop: bool) -> Signal:
    """Without a steady offset, and unless it loops, without a click or a silent stretch at its end."""
    if loop:
        return scaled(filtered(signal * 2, "high", 25)[len(signal) :], peak)
    signal = scaled(filtered(signal, "high", 25), peak)
    signal = signal[: max(index for index, sample in enumerate(signal) if abs(sample) > 0.002) + 1]
    return shaped(signal, lambda t: min((len(signal) / RATE - t) / 0.005, 1))


def write(path: Path, signal: Signal) -> None:
    samples = struct.pack(f"<{len(signal)}h", *[round(sample * 32767) for sample in signal])
    if path.suffix == ".ogg":
        raw = ["--raw", "--raw-chan", "1", "--raw-rate", str(RATE)]
        subprocess.run(["oggenc", "--quiet", *raw, "-q", "2", "--serial", "1", "-o", path, "-"], input=samples, check=True)
    else:
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(samples)


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    for file in sys.argv[1:] or SOUNDS:
        if file not in SOUNDS:
            sys.exit(f"there is no sound {file}; choose from {', '.join(SOUNDS)}")
        make, peak, loop = SOUNDS[file]
        random.seed(file)
        write(FOLDER / file, finished(make(), peak, loop))


if __name__ == "__main__":
    main()
