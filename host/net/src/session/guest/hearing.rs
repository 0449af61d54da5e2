//! What a client does with all that its server sends.

use std::fmt::Display;
use std::time::Duration;

use tidelock_sim::{ChatLine, Message};
use tidelock_vfs::Problem;

use super::{Guest, GuestEvent};
use crate::download::{Download, MOST_OFFER_BYTES, Offer};
use crate::session::Announcement;
use crate::session::limits::LONGEST_NAME;
use crate::session::stage::{HEAVIEST_MESSAGE, Stage};
use crate::session::wire::{Cargo, News, Notice, Request, decode};
use crate::transport::{Channel, plain_text};

/// Characters in a line from the server, whose scripts may say more than a player.
const LONGEST_LINE: usize = 1024;
/// More lines of chat than this in one frame could not be read anyway.
const MOST_EVENTS: usize = 256;
const MOST_SETTINGS_BYTES: usize = 1 << 20;

fn unreadable(why: impl Display) -> Problem {
    Problem::error(format!("the server sent something that this client cannot read: {why}"))
        .help("check that both run the same version of Tidelock; if they do, tell whoever runs the server")
}

fn malformed() -> Problem {
    unreadable("a message is malformed")
}

/// Decoding can make a notice many times larger, so its size is judged first.
fn decode_notice(bytes: &[u8]) -> Option<Notice> {
    let is_game = bytes.first() == Some(&0);
    let most = if is_game { MOST_OFFER_BYTES + MOST_SETTINGS_BYTES } else { HEAVIEST_MESSAGE };
    (bytes.len() <= most).then(|| decode(bytes))?
}

impl Guest {
    pub(super) fn hear(&mut self) -> Result<(), Problem> {
        // Only the newest of several games is fetched.
        let mut offered = None;
        for (channel, bytes) in self.link.poll() {
            match channel {
                Channel::Control => self.hear_notice(decode_notice(&bytes).ok_or_else(malformed)?, &mut offered)?,
                Channel::Bulk => self.hear_cargo(decode(&bytes).ok_or_else(malformed)?)?,
                Channel::State => self.hear_news(decode(&bytes).ok_or_else(malformed)?)?,
            }
        }
        if let Some((offer, announcement)) = offered {
            let fetching = &self.fetching;
            let download = Download::begin(offer, &fetching.cache_dir, &fetching.local, fetching.most_bytes)?;
            self.download = Some((download, announcement));
        }
        self.fetch()
    }

    fn hear_notice(&mut self, notice: Notice, offered: &mut Option<(Offer, Announcement)>) -> Result<(), Problem> {
        match notice {
            Notice::Game { epoch, offer, settings, server_name } => {
                if self.stage.as_ref().is_none_or(|stage| stage.epoch != epoch) {
                    self.stage = Some(Stage::new(epoch));
                    self.recorder.restart();
                }
                (self.announced, self.download) = (self.announced + 1, None);
                let (is_same_world, server_name) =
                    (self.handed_epoch == Some(epoch), plain_text(&server_name, LONGEST_NAME));
                *offered = Some((offer, Announcement { settings, is_same_world, server_name }));
            }
            Notice::Seat(player) => {
                self.player = Some(player);
                self.events.retain(|event| !matches!(event, GuestEvent::Seated(_)));
                self.events.push(GuestEvent::Seated(player));
            }
            Notice::Message { tick, name, args } => {
                let hear = |stage: &mut Stage| stage.hear_message(tick, self.announced, Message { name, args });
                self.stage.as_mut().and_then(hear).ok_or_else(|| {
                    Problem::error("the server sent more messages, or stranger ones, than this client can hold")
                        .help("tell whoever runs the server")
                })?;
            }
            Notice::Chat(_) if self.events.len() >= MOST_EVENTS => {}
            Notice::Chat(ChatLine { from, text }) => {
                let from = from.map(|name| plain_text(&name, LONGEST_NAME));
                self.events.push(GuestEvent::Chat(ChatLine { from, text: plain_text(&text, LONGEST_LINE) }));
            }
            Notice::Dropped(limit) => self.warn(limit),
        }
        Ok(())
    }

    fn hear_cargo(&mut self, cargo: Cargo) -> Result<(), Problem> {
        self.waited = Duration::ZERO;
        match cargo {
            Cargo::File(piece) => {
                self.downloaded_bytes += piece.len() as u64;
                let Some((download, _)) = &mut self.download else { return Ok(()) };
                download.hear(piece)
            }
            Cargo::Resource { epoch, bytes } => {
                self.stage_of(epoch).map_or(Ok(()), |stage| stage.mirror.hear_bulk(bytes).map_err(unreadable))
            }
        }
    }

    fn hear_news(&mut self, news: News) -> Result<(), Problem> {
        match news {
            News::Pulse(pulse) => {
                self.stage_of(pulse.epoch).map_or(Ok(()), |stage| stage.hear_pulse(pulse).ok_or_else(malformed))
            }
            News::State { epoch, bytes } => {
                self.stage_of(epoch).map_or(Ok(()), |stage| stage.mirror.hear_state(bytes).map_err(unreadable))
            }
        }
    }

    fn stage_of(&mut self, epoch: u64) -> Option<&mut Stage> {
        self.stage.as_mut().filter(|stage| stage.epoch == epoch)
    }

    /// Asks for the files that are due, and hands the game over once all are there.
    fn fetch(&mut self) -> Result<(), Problem> {
        if let Some(request) = self.download.as_mut().and_then(|(download, _)| download.take_request()) {
            self.request(&Request::Files(request));
        }
        if let Some((download, announcement)) = self.download.take_if(|(download, _)| download.is_done()) {
            self.events.push(GuestEvent::Game { plan: download.finish()?, announcement });
            (self.handed, self.handed_epoch) = (self.announced, self.stage.as_ref().map(|stage| stage.epoch));
        }
        Ok(())
    }
}
