//! From a password that both sides know to a key that only they know, by SPAKE2.
//!
//! A listener learns nothing to try passwords against, and either side can try one password in an exchange.

use chacha20poly1305::aead::Aead;
use chacha20poly1305::{ChaCha20Poly1305, KeyInit, Nonce};
use spake2::{Ed25519Group, Identity, Password, Spake2};

use super::wire::Purpose;

const REQUEST: &str = "tidelock handshake request";
const REPLY: &str = "tidelock handshake reply";

/// One side's half of an exchange.
pub struct Agreement(Spake2<Ed25519Group>);

impl Agreement {
    /// Also gives the share to send.
    pub fn as_client(purpose: Purpose, password: &str) -> (Self, Vec<u8>) {
        let (state, share) = Spake2::start_a(&Password::new(password), &asker(purpose), &server());
        (Self(state), share)
    }

    /// Also gives the share to send.
    pub fn as_server(purpose: Purpose, password: &str) -> (Self, Vec<u8>) {
        let (state, share) = Spake2::start_b(&Password::new(password), &asker(purpose), &server());
        (Self(state), share)
    }

    /// Both sides get the same secret if their passwords were the same.
    pub fn finish(self, their_share: &[u8]) -> Option<Secret> {
        self.0.finish(their_share).ok().map(Secret)
    }
}

fn asker(purpose: Purpose) -> Identity {
    Identity::new(match purpose {
        Purpose::Join => b"tidelock player",
        Purpose::Command => b"tidelock console",
    })
}

fn server() -> Identity {
    Identity::new(b"tidelock server")
}

/// The outcome of one exchange. It seals one request and one reply, each under a key of its own, so needs no nonces.
pub struct Secret(Vec<u8>);

impl Secret {
    /// Stands for the whole exchange: SPAKE2's key is a hash of both names, both shares and the password.
    pub fn transcript(&self) -> [u8; 32] {
        blake3::derive_key("tidelock handshake identity", &self.0)
    }

    pub fn seal_request(&self, request: &[u8]) -> Vec<u8> {
        self.seal(REQUEST, request)
    }

    pub fn open_request(&self, sealed: &[u8]) -> Option<Vec<u8>> {
        self.cipher(REQUEST).decrypt(&Nonce::default(), sealed).ok()
    }

    pub fn seal_reply(&self, reply: &[u8]) -> Vec<u8> {
        self.seal(REPLY, reply)
    }

    pub fn open_reply(&self, sealed: &[u8]) -> Option<Vec<u8>> {
        self.cipher(REPLY).decrypt(&Nonce::default(), sealed).ok()
    }

    fn seal(&self, context: &str, bytes: &[u8]) -> Vec<u8> {
        self.cipher(context).encrypt(&Nonce::default(), bytes).expect("a message is far below the cipher's limit")
    }

    fn cipher(&self, context: &str) -> ChaCha20Poly1305 {
        ChaCha20Poly1305::new(&blake3::derive_key(context, &self.0).into())
    }
}
