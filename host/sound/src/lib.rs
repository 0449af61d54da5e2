//! Tidelock's sound: voices, mixing and the device.
