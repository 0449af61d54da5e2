//! What a player sees of the others, frame by frame.

use egui::{Align2, Painter, Rect, pos2};
use tidelock_api::{FrameTime, WATCH_MESSAGE};
use tidelock_net::transport::plain_text;
use tidelock_sim::{ActionPart, Input, ReplicaPlayer};
use tidelock_view::Camera;

use super::Words;
use super::actions::{FLY, NEXT, PREVIOUS, SCOREBOARD};
use super::chat::LONGEST_NAME;
use super::chat_box::show_lines;
use super::notices::pill;
use super::scoreboard::show_scoreboard;
use crate::Host;
use crate::game::Role;

impl Host {
    /// Whether the game is open to others, or is another machine's.
    pub(crate) fn is_shared(&self) -> bool {
        self.is_guest() || self.server_address().is_some()
    }

    pub(crate) fn is_spectating(&self) -> bool {
        self.interface.spectator.is_some()
    }

    /// Keeps up with the other players, before the client's frame. Returns the camera, if the player only watches.
    pub(crate) fn follow_company(&mut self, time: FrameTime) -> Option<Camera> {
        self.interface.chat.age(time.real_dt);
        if !self.is_shared() || self.game.role == Role::Server {
            self.tell_of_comings_and_goings(None);
            self.interface.spectator = None;
            return None;
        }
        // A server with no window publishes nothing for its own player, and need not just for this.
        let replica = self.game.replica.clone()?;
        self.tell_of_comings_and_goings(Some(&replica.players));
        let player = self.game.player;
        if let Some(own) = replica.players.iter().find(|it| it.id == player) {
            self.interface.spectator = own.is_spectator.then(|| self.interface.spectator.take().unwrap_or_default());
        }
        let spectator = self.interface.spectator.as_mut()?;
        let camera = spectator.steer(&replica, &mut self.interface.actions, time);
        if let Some(place) = spectator.word_for_server(time.real_dt).filter(|_| !time.paused) {
            self.inputs.push(Input::Message { player, name: WATCH_MESSAGE.to_owned(), args: vec![place] });
        }
        self.game.client.place_camera(camera?);
        camera
    }

    /// A spectator's camera overrules the scripts', which may have hidden what they took to be in its way.
    pub(crate) fn overrule_camera(&mut self, camera: Camera) {
        let shown = self.game.presentation.get_or_insert_default();
        shown.camera = Some(camera);
        shown.hidden.clear();
    }

    /// Whether [`Self::show_company`] would paint anything.
    pub(super) fn has_company_to_show(&self) -> bool {
        self.is_shared() || !self.interface.chat.lines.is_empty()
    }

    /// Paints recent chat, a spectator's caption and the scoreboard.
    pub(super) fn show_company(&self, painter: &Painter, screen: Rect, words: &Words, is_typing: bool) {
        show_lines(painter, screen, &self.interface.chat, is_typing);
        let Some(replica) = self.game.replica.as_ref().filter(|_| self.is_shared()) else { return };
        if let Some(spectator) = &self.interface.spectator {
            let followed = replica.players.iter().find(|player| Some(player.id) == spectator.followed());
            let at = pos2(screen.center().x, screen.bottom() - 104.0);
            pill(painter, Align2::CENTER_BOTTOM, at, &self.spectator_caption(followed, words), 17.0);
        }
        if self.interface.actions.is_held(SCOREBOARD) {
            let players = self.players_with_pings(&replica.players);
            show_scoreboard(painter, screen, &self.shared_game_name(), &players, self.game.player, words);
        }
    }

    fn spectator_caption(&self, followed: Option<&ReplicaPlayer>, words: &Words) -> String {
        let key = |name, part| self.own_keys(name, part).first().map_or_else(|| "–".to_owned(), |key| key.label());
        let arguments = [
            ("name", followed.map(|player| plain_text(&player.name, LONGEST_NAME)).unwrap_or_default().into()),
            ("previous", key(PREVIOUS, ActionPart::Keys).into()),
            ("next", key(NEXT, ActionPart::Keys).into()),
            ("fly", key(FLY, ActionPart::Up).into()),
        ];
        words.with(if followed.is_some() { "spectator-following" } else { "spectator-flying" }, &arguments)
    }

    pub(crate) fn shared_game_name(&self) -> String {
        self.server_name().map_or_else(|| self.own_server_name(), |name| plain_text(name, LONGEST_NAME))
    }

    /// The simulation knows no pings, so a server's own player gets them from its connections.
    fn players_with_pings<'a>(&self, players: &'a [ReplicaPlayer]) -> Vec<(&'a ReplicaPlayer, u128)> {
        let peers = self.peers();
        let ping = |player: &ReplicaPlayer| {
            let peer = peers.iter().find(|peer| peer.player == Some(player.id));
            peer.map_or(player.ping.into(), |peer| peer.stats.round_trip.as_millis())
        };
        players.iter().map(|player| (player, ping(player))).collect()
    }
}
