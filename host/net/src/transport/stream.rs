//! A reliable channel's messages, of any length, as pieces that each fit a packet.

use std::collections::VecDeque;

use super::MOST_STATE_BYTES;

pub(super) const PIECE_BYTES: usize = MOST_STATE_BYTES;

/// Both directions of one channel. Each message follows its length, in four bytes.
#[derive(Default)]
pub(super) struct Stream {
    unsent: VecDeque<u8>,
    /// The pieces cut so far.
    pub cut: u64,
    /// How many of those the other side has taken in.
    pub credited: u64,
    /// The beginning of a message.
    unfinished: Vec<u8>,
    /// The pieces taken in so far.
    pub joined: u64,
}

impl Stream {
    pub fn write(&mut self, message: &[u8]) {
        self.unsent.extend(&(message.len() as u32).to_le_bytes());
        self.unsent.extend(message);
    }

    pub fn unsent_bytes(&self) -> usize {
        self.unsent.len()
    }

    pub fn cut_piece(&mut self) -> Vec<u8> {
        self.cut += 1;
        let piece = self.unsent.drain(..self.unsent.len().min(PIECE_BYTES)).collect();
        if self.unsent.is_empty() {
            self.unsent.shrink_to(64 << 10);
        }
        piece
    }

    /// The messages that this piece completes; `None` if one is said to be longer than `most_bytes`.
    pub fn join_piece(&mut self, piece: &[u8], most_bytes: usize) -> Option<Vec<Vec<u8>>> {
        self.joined += 1;
        self.unfinished.extend_from_slice(piece);
        let (mut messages, mut rest) = (Vec::new(), &self.unfinished[..]);
        while let Some((length, body)) = rest.split_first_chunk() {
            let length = Some(u32::from_le_bytes(*length) as usize).filter(|length| *length <= most_bytes)?;
            let Some((message, after)) = body.split_at_checked(length) else { break };
            messages.push(message.to_vec());
            rest = after;
        }
        if !messages.is_empty() {
            self.unfinished = rest.to_vec();
        }
        Some(messages)
    }
}
