//! The key by which servers know a player.

use std::fmt;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use renetcode::generate_random_bytes;
use serde::{Deserialize, Serialize};
use tidelock_vfs::{Problem, decode_text};

/// How many clients can run at once from one path.
const MOST_FILES: usize = 256;

/// The public half of an [`Identity`]. As text it is 64 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PublicKey(pub [u8; 32]);

impl PublicKey {
    pub(super) fn has_signed(&self, message: &[u8], signature: &[u8]) -> bool {
        let check = || VerifyingKey::from_bytes(&self.0)?.verify_strict(message, &Signature::from_slice(signature)?);
        check().is_ok()
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&to_hex(self.0))
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublicKey({self})")
    }
}

impl FromStr for PublicKey {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        from_hex(text).map(Self).ok_or_else(|| "a player's key is 64 hexadecimal digits".to_owned())
    }
}

/// A player's secret key. Whoever holds it is that player, on every server.
#[derive(Clone)]
pub struct Identity {
    secret: SigningKey,
    /// Locked for as long as any copy lives.
    _file: Option<Arc<File>>,
}

impl Identity {
    /// Reads the file, or makes it, for its owner's eyes only. If a running client uses it, this takes `PATH-2`, then
    /// `PATH-3` and so on, so that two windows on one machine are two players.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Problem> {
        let first = path.as_ref();
        for number in 1..=MOST_FILES {
            let mut path = first.as_os_str().to_owned();
            if number > 1 {
                path.push(format!("-{number}"));
            }
            let path = PathBuf::from(path);
            let claimed = Self::claim(&path).map_err(|error| {
                let help = match error.kind() {
                    io::ErrorKind::InvalidData => "restore it from a copy, or delete it to become a new player",
                    _ => "choose another file with --identity",
                };
                Problem::error(format!("cannot use the identity file {}: {error}", path.display())).help(help)
            })?;
            if let Some(identity) = claimed {
                return Ok(identity);
            }
        }
        Err(Problem::error(format!("{MOST_FILES} clients are using the identity file {}", first.display()))
            .help("choose another file with --identity"))
    }

    /// `None` if it is in use.
    fn claim(path: &Path) -> io::Result<Option<Self>> {
        let mut file = open_privately(path)?;
        // Where the file system has no locks, two clients are one player, and the later replaces the earlier.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        (&file).take(1024).read_to_end(&mut bytes)?;
        let secret = if bytes.is_empty() {
            let secret = generate_random_bytes();
            file.write_all(format!("{}\n", to_hex(secret)).as_bytes())?;
            file.sync_all()?;
            secret
        } else {
            from_hex(&decode_text(&bytes, None))
                .ok_or_else(|| io::Error::new(io::ErrorKind::InvalidData, "it should hold 64 hexadecimal digits"))?
        };
        Ok(Some(Self { secret: SigningKey::from_bytes(&secret), _file: Some(Arc::new(file)) }))
    }

    /// A new one, which is kept nowhere.
    pub fn random() -> Self {
        Self { secret: SigningKey::from_bytes(&generate_random_bytes()), _file: None }
    }

    /// What servers see of it.
    pub fn key(&self) -> PublicKey {
        PublicKey(self.secret.verifying_key().to_bytes())
    }

    pub(super) fn sign(&self, message: &[u8]) -> Vec<u8> {
        self.secret.sign(message).to_bytes().to_vec()
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Identity({})", self.key())
    }
}

fn open_privately(path: &Path) -> io::Result<File> {
    match fs::metadata(path) {
        Ok(found) if !found.is_file() => return Err(io::Error::other("it is not a file")),
        Ok(found) if found.len() > 0 => return File::open(path),
        _ => {}
    }
    path.parent().map(fs::create_dir_all).transpose()?;
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.open(path)?;
    // An empty file may have been there, with wider rights. Some file systems have no rights to set.
    #[cfg(unix)]
    let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600));
    Ok(file)
}

fn to_hex(bytes: [u8; 32]) -> String {
    blake3::Hash::from_bytes(bytes).to_string()
}

fn from_hex(text: &str) -> Option<[u8; 32]> {
    blake3::Hash::from_hex(text.trim()).ok().map(Into::into)
}
