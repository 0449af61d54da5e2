//! Sounds, from WAV and Ogg files.
