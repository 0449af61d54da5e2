//! Translations, from Fluent files.
