//! The words of the sounds that can be heard.

use std::sync::Arc;

use tidelock_sim::SoundSource;

const MOST_LINES: usize = 4;
/// Seconds for which the words of even the shortest sound stay.
const LEAST_SECONDS: f64 = 1.5;

/// One line.
#[derive(Clone, Debug)]
pub struct Subtitle {
    /// Its words, or the key of a message.
    pub text: Arc<str>,
    age: f64,
    is_heard: bool,
}

#[derive(Default)]
pub(crate) struct Subtitles(pub Vec<Subtitle>);

impl Subtitles {
    /// Lets seconds pass, in which these sounds are heard. Earlier ones come first when there is no room for all.
    pub fn update<'a>(&mut self, seconds: f64, heard: impl Iterator<Item = &'a SoundSource>) {
        let mut texts: Vec<&Arc<str>> = Vec::new();
        for text in heard.filter_map(|source| source.subtitle.as_ref()) {
            if texts.len() < MOST_LINES && !texts.contains(&text) {
                texts.push(text);
            }
        }
        self.0.retain_mut(|line| {
            (line.age, line.is_heard) = (line.age + seconds, texts.contains(&&line.text));
            line.is_heard || line.age < LEAST_SECONDS
        });
        for text in texts {
            if self.0.iter().all(|line| line.text != *text) {
                self.0.push(Subtitle { text: text.clone(), age: 0.0, is_heard: true });
            }
        }
        while self.0.len() > MOST_LINES {
            self.0.remove(self.0.iter().position(|line| !line.is_heard).unwrap_or(0));
        }
    }
}
