//! The encryption of one connection, by netcode, and what it takes to use renetcode 2.0 on hostile packets.
//!
//! - It panics on a packet whose sequence number is said to be longer than 8 bytes, or leaves no room for the tag, and
//!   does so before it authenticates. So no packet reaches it unchecked.
//! - A client goes to whatever addresses its token names, and trusts the token's times. So a [`Ticket`] has neither.
//! - A server numbers its challenges and its other packets separately, both from 0, under one key, which repeats nonces.
//!   So the first numbers are set aside for challenges, and a client takes no data under them.
//! - Forged requests put off its time-out. So that is off, and the connection keeps its own.
//!
//! Each connection has a netcode server and a key to itself, so that nothing done to one can touch another.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

use renetcode::{
    ClientAuthentication, ConnectToken, NetcodeClient, NetcodeServer, ServerAuthentication, ServerConfig, ServerResult,
};
use serde::{Deserialize, Serialize};

use super::PROTOCOL;

/// Stands for both ends. Nothing is sent to it: whoever holds the tunnel knows where its packets go.
const NOWHERE: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 0);
const CLIENT: u64 = 0;
const TICKET_SECONDS: u64 = 600;
const NO_TIMEOUT: i32 = -1;
const MOST_CHALLENGES: u64 = 64;
const TAG_BYTES: usize = 16;

const REQUEST: u8 = 0;
const PAYLOAD: u8 = 5;
const DISCONNECT: u8 = 6;

/// What a client needs of a connect token.
#[derive(Clone, Serialize, Deserialize)]
pub struct Ticket {
    nonce: [u8; 24],
    to_server: [u8; 32],
    to_client: [u8; 32],
    private: Vec<u8>,
}

/// What a packet came to.
#[derive(Debug, PartialEq)]
pub enum Heard {
    /// It was forged, damaged, repeated or of no consequence.
    Nothing,
    /// Send this back.
    Reply(Vec<u8>),
    /// Data, which is authentic and new.
    Payload(Vec<u8>),
    /// The other side has gone.
    Goodbye,
}

/// One end.
pub enum Tunnel {
    Server { netcode: Box<NetcodeServer>, challenges: u64 },
    Client(Box<NetcodeClient>),
}

impl Tunnel {
    /// A server's end, and the ticket for the other.
    pub fn listen() -> (Self, Ticket) {
        let private_key = renetcode::generate_random_bytes();
        let (start, protocol_id) = (Duration::ZERO, PROTOCOL.into());
        let token = ConnectToken::generate(
            start,
            protocol_id,
            TICKET_SECONDS,
            CLIENT,
            NO_TIMEOUT,
            vec![NOWHERE],
            None,
            &private_key,
        )
        .expect("a token can hold one address");
        let netcode = Box::new(NetcodeServer::new(ServerConfig {
            current_time: start,
            max_clients: 1,
            protocol_id,
            public_addresses: vec![NOWHERE],
            authentication: ServerAuthentication::Secure { private_key },
        }));
        let ticket = Ticket {
            nonce: token.xnonce,
            to_server: token.client_to_server_key,
            to_client: token.server_to_client_key,
            private: token.private_data.to_vec(),
        };
        (Self::Server { netcode, challenges: 0 }, ticket)
    }

    /// A client's end.
    pub fn enter(ticket: Ticket) -> Option<Self> {
        let connect_token = ConnectToken {
            client_id: CLIENT,
            version_info: *b"NETCODE 1.02\0",
            protocol_id: PROTOCOL.into(),
            create_timestamp: 0,
            expire_timestamp: TICKET_SECONDS,
            xnonce: ticket.nonce,
            server_addresses: std::array::from_fn(|index| (index == 0).then_some(NOWHERE)),
            client_to_server_key: ticket.to_server,
            server_to_client_key: ticket.to_client,
            private_data: ticket.private.try_into().ok()?,
            timeout_seconds: NO_TIMEOUT,
        };
        let netcode = NetcodeClient::new(Duration::ZERO, ClientAuthentication::Secure { connect_token }).ok()?;
        Some(Self::Client(Box::new(netcode)))
    }

    /// Whether netcode's own handshake is over at this end.
    pub fn is_open(&self) -> bool {
        match self {
            Self::Server { netcode, .. } => netcode.is_client_connected(CLIENT),
            Self::Client(netcode) => netcode.is_connected(),
        }
    }

    pub fn hear(&mut self, packet: &mut [u8]) -> Heard {
        let Some((kind, sequence)) = read_header(packet) else { return Heard::Nothing };
        let was_open = self.is_open();
        if was_open != matches!(kind, PAYLOAD | DISCONNECT) {
            return Heard::Nothing;
        }
        match self {
            Self::Server { challenges, .. } if kind == REQUEST && *challenges >= MOST_CHALLENGES => Heard::Nothing,
            Self::Server { netcode, challenges } => match netcode.process_packet(NOWHERE, packet) {
                ServerResult::None => Heard::Nothing,
                ServerResult::Payload { payload, .. } => Heard::Payload(payload.to_vec()),
                ServerResult::ClientDisconnected { .. } => Heard::Goodbye,
                ServerResult::PacketToSend { payload, .. } => {
                    *challenges += 1;
                    Heard::Reply(payload.to_vec())
                }
                ServerResult::ClientConnected { payload, .. } => {
                    let reply = payload.to_vec();
                    for _ in 0..MOST_CHALLENGES {
                        let _ = netcode.generate_payload_packet(CLIENT, &[]);
                    }
                    Heard::Reply(reply)
                }
            },
            Self::Client(_) if was_open && sequence < MOST_CHALLENGES => Heard::Nothing,
            Self::Client(netcode) => match netcode.process_packet(packet) {
                Some(payload) => Heard::Payload(payload.to_vec()),
                None if was_open && netcode.is_disconnected() => Heard::Goodbye,
                None => self.advance(Duration::ZERO).map_or(Heard::Nothing, Heard::Reply),
            },
        }
    }

    /// Lets time pass, and gives any packet of the handshake that is due.
    pub fn advance(&mut self, elapsed: Duration) -> Option<Vec<u8>> {
        match self {
            Self::Server { netcode, .. } => {
                netcode.update(elapsed);
                match netcode.update_client(CLIENT) {
                    ServerResult::PacketToSend { payload, .. } => Some(payload.to_vec()),
                    _ => None,
                }
            }
            Self::Client(netcode) => netcode.update(elapsed).map(|(packet, _)| packet.to_vec()),
        }
    }

    /// The packet that carries `payload`, unless the tunnel is shut or that is too long.
    pub fn seal(&mut self, payload: &[u8]) -> Option<&[u8]> {
        let sealed = match self {
            Self::Server { netcode, .. } => netcode.generate_payload_packet(CLIENT, payload),
            Self::Client(netcode) => netcode.generate_payload_packet(payload),
        };
        sealed.ok().map(|(_, packet)| &*packet)
    }

    /// Shuts the tunnel, and gives the packet that says so.
    pub fn shut(&mut self) -> Option<Vec<u8>> {
        match self {
            Self::Server { netcode, .. } => match netcode.disconnect(CLIENT) {
                ServerResult::ClientDisconnected { payload, .. } => payload.map(|packet| packet.to_vec()),
                _ => None,
            },
            Self::Client(netcode) => netcode.disconnect().ok().map(|(_, packet)| packet.to_vec()),
        }
    }
}

/// The kind and the sequence number. No connection lasts long enough to need 7 bytes for that.
fn read_header(packet: &[u8]) -> Option<(u8, u64)> {
    let (&prefix, rest) = packet.split_first()?;
    let (digits, body) = rest.split_at_checked(usize::from(prefix >> 4))?;
    let is_sound = digits.len() < 7 && body.len() >= TAG_BYTES;
    is_sound.then(|| (prefix & 15, digits.iter().rfold(0, |number, &digit| number << 8 | u64::from(digit))))
}
