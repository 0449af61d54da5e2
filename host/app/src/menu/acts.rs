//! What the menus do. It is done between frames, since much of it replaces the game.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use tidelock_net::transport::PeerId;
use tidelock_store::{SaveError, delete_save, read_save};
use tidelock_vfs::Problem;

use super::home::list_modes;
use super::join::Join;
use super::mods::Manager;
use super::saves::{Entry, Saves};
use super::sheet::Dialog;
use super::{Menu, Page, plainly};
use crate::error::problem_from;
use crate::guest::JoinOptions;
use crate::{Error, Host};

/// A page to open.
#[derive(Clone)]
pub(super) enum Topic {
    Modes,
    Save,
    Load,
    Mods,
    /// One mod, by its id.
    Mod(String),
    Conflicts,
    Options,
    Controls,
    Join,
    Together,
}

#[derive(Clone)]
pub(super) enum Act {
    Nothing,
    Open(Topic),
    Ask(Dialog),
    Back,
    Resume,
    Play(Option<String>),
    Save(String),
    Load(PathBuf),
    Delete(PathBuf),
    ApplyMods,
    /// Leaves the mod manager, with its changes applied or not.
    LeaveMods(bool),
    Join {
        address: String,
        password: String,
        is_spectator: bool,
    },
    OpenGame(SocketAddr),
    CloseGame,
    Kick(PeerId),
    Ban(PeerId),
    Title,
    Quit,
    /// Something that ends the game, to be asked about if play would be lost.
    Risk(Box<Act>),
    /// The same, after an autosave.
    SaveThen(Box<Act>),
    /// Something that ends the game for those who have joined it, to be asked about if there are any.
    SendAway(Box<Act>),
}

impl Act {
    pub fn unless_unsaved(self) -> Self {
        Self::Risk(Box::new(self))
    }

    pub fn unless_it_sends_away(self) -> Self {
        Self::SendAway(Box::new(self))
    }
}

impl Menu {
    pub(super) fn perform(&mut self, act: Act, host: &mut Host) {
        let was_asked = self.pages.pop_if(|(page, _)| matches!(page, Page::Dialog(_))).is_some();
        let words = host.words();
        match act {
            Act::Nothing => {}
            Act::Open(topic) => self.open_topic(topic, host),
            Act::Ask(dialog) => self.push(Page::Dialog(dialog)),
            Act::Back if was_asked => {}
            Act::Back => match self.pages.last() {
                Some((Page::Home, _)) if host.is_at_title => {}
                Some((Page::Mods, _)) if self.manager.as_ref().is_some_and(Manager::is_changed) => {
                    let answers = vec![
                        ("mods-apply-changes", Act::LeaveMods(true)),
                        ("mods-discard", Act::LeaveMods(false)),
                        ("menu-cancel", Act::Nothing),
                    ];
                    self.push(Page::Dialog(Dialog {
                        title: words.get("mods-leave-title"),
                        text: words.get("mods-leave-text"),
                        answers,
                    }));
                }
                _ => self.pop(host),
            },
            Act::Resume => self.pages.clear(),
            Act::Play(mode) => self.conclude(host.play_mode(mode), "menu-start-failed", host),
            Act::Title => self.conclude(host.return_to_title(), "menu-start-failed", host),
            Act::Save(name) => {
                // A name from the menu is never a path.
                let slot = host.slots().path_of_slot(&name).map_err(|error| host.voice.fail(problem_from(error)));
                self.conclude(slot.and_then(|_| host.save(&name)), "saves-save-failed", host);
            }
            Act::Load(path) => self.load(&path, host),
            Act::Delete(path) => {
                match delete_save(&path) {
                    Ok(()) => host.voice.reply(&format!("deleted {}", path.display())),
                    Err(error) => self.tell("saves-delete-failed", &[problem_from(error)], host),
                }
                for (page, _) in &mut self.pages {
                    if let Page::Saves(saves) = page {
                        saves.refresh(host);
                    }
                }
            }
            Act::ApplyMods => drop(self.apply_mods(host)),
            Act::LeaveMods(applies) => {
                if !applies || self.apply_mods(host) {
                    self.pop(host);
                }
            }
            Act::Join { address, password, is_spectator } => {
                let outcome = host.join(&address, JoinOptions { password, is_spectator });
                self.stay(outcome, "join-failed", host);
            }
            Act::OpenGame(address) => self.stay(host.open_server(address).map(drop), "together-failed", host),
            Act::CloseGame => host.close_server(),
            Act::Kick(peer) => host.kick(peer, ""),
            Act::Ban(peer) => self.stay(host.ban(peer, ""), "together-refused", host),
            Act::SendAway(act) if host.peers().is_empty() => self.perform(*act, host),
            Act::SendAway(act) => self.push(Page::Dialog(Dialog {
                title: words.get("together-end-title"),
                text: words.get("together-end-text"),
                answers: vec![("menu-cancel", Act::Nothing), ("together-end", *act)],
            })),
            Act::Quit => host.is_running = false,
            Act::Risk(act) if host.has_unsaved_play() => {
                // An autosave could replace the very save that is about to be loaded.
                let keep = (!matches!(*act, Act::Load(_))).then(|| ("menu-save-first", Act::SaveThen(act.clone())));
                let answers =
                    keep.into_iter().chain([("menu-do-not-save", *act), ("menu-cancel", Act::Nothing)]).collect();
                self.push(Page::Dialog(Dialog {
                    title: words.get("menu-unsaved-title"),
                    text: words.get("menu-unsaved-text"),
                    answers,
                }));
            }
            Act::Risk(act) => self.perform(*act, host),
            Act::SaveThen(act) => {
                host.autosave();
                match host.await_saves() {
                    Ok(()) => self.perform(*act, host),
                    Err(error) => self.tell("saves-save-failed", &error.problems, host),
                }
            }
        }
    }

    pub(super) fn open_topic(&mut self, topic: Topic, host: &mut Host) {
        let page = match topic {
            Topic::Modes => match list_modes(host) {
                _ if host.game.plan.vfs.mods().is_empty() => {
                    let (words, answers) =
                        (host.words(), vec![("menu-mods", Act::Open(Topic::Mods)), ("menu-cancel", Act::Nothing)]);
                    Page::Dialog(Dialog {
                        title: words.get("menu-no-mods-title"),
                        text: words.get("menu-no-mods-text"),
                        answers,
                    })
                }
                modes if modes.is_empty() => return self.perform(Act::Play(None).unless_unsaved(), host),
                modes => Page::Modes(modes),
            },
            Topic::Save => Page::Saves(Saves::new(host, true)),
            Topic::Load => Page::Saves(Saves::new(host, false)),
            Topic::Mods => {
                self.manager = Some(Manager::new(host));
                Page::Mods
            }
            Topic::Mod(id) => Page::Mod(id),
            Topic::Conflicts => Page::Conflicts,
            Topic::Join => Page::Join(Join::new(host)),
            Topic::Together => Page::Together(Default::default()),
            Topic::Options => Page::Options,
            Topic::Controls => Page::Controls(Default::default()),
        };
        self.push(page);
    }

    /// Opens the first page.
    pub(super) fn open_home(&mut self, host: &mut Host) {
        self.push(Page::Home);
        self.find_latest(host);
    }

    fn find_latest(&mut self, host: &mut Host) {
        let saves = if host.is_at_title { Entry::list(host) } else { Vec::new() };
        self.latest = saves.into_iter().find(|save| save.slot.meta.is_ok());
    }

    fn push(&mut self, page: Page) {
        self.pages.push((page, Default::default()));
    }

    fn pop(&mut self, host: &mut Host) {
        self.pages.pop();
        if self.pages.len() == 1 {
            self.manager = None;
            self.find_latest(host);
        }
    }

    /// Closes the menus, or says why not.
    fn conclude(&mut self, outcome: Result<(), Error>, failure: &str, host: &Host) {
        match outcome {
            Ok(()) => self.pages.clear(),
            Err(error) => self.tell(failure, &error.problems, host),
        }
    }

    /// Leaves the page open, and says what has failed, if anything has.
    fn stay(&mut self, outcome: Result<(), Error>, failure: &str, host: &Host) {
        if let Err(error) = outcome {
            self.tell(failure, &error.problems, host);
        }
    }

    /// Shows problems, in place of the notices that would cover them.
    pub(super) fn tell(&mut self, title: &str, problems: &[Problem], host: &Host) {
        host.voice.board().clear_errors();
        let text = problems.iter().take(5).map(plainly).collect::<Vec<_>>().join("\n\n");
        self.push(Page::Dialog(Dialog::news(host.words().get(title), text)));
    }

    fn load(&mut self, path: &Path, host: &mut Host) {
        let outcome = host.load_file(path);
        let cause = outcome.is_err().then(|| read_save(path).err()).flatten();
        self.conclude(outcome, "saves-load-failed", host);
        if let Some(SaveError::Damaged { previous: Some(previous), .. }) = cause
            && let Some((Page::Dialog(dialog), _)) = self.pages.last_mut()
        {
            dialog.answers =
                vec![("saves-load-previous", Act::Load(previous).unless_unsaved()), ("menu-cancel", Act::Nothing)];
        }
    }

    /// Returns whether it worked.
    fn apply_mods(&mut self, host: &mut Host) -> bool {
        let Some(manager) = &mut self.manager else { return true };
        let outcome = manager.apply(host);
        match &outcome {
            Ok(()) => host.voice.reply(&format!("the mods are now: {}", host.game.mod_ids().join(", "))),
            Err(problems) => self.tell("mods-apply-failed", problems, host),
        }
        outcome.is_ok()
    }
}
