//! Addresses as people write them, and the sockets that reach them.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::time::Duration;

use tidelock_vfs::Problem;

use super::wire::MOST_PACKET_BYTES;
use super::{NAP, plain_text};

/// Where a server listens unless it is told otherwise.
pub const DEFAULT_PORT: u16 = 7777;
/// Where to look for servers, in the form that [`search_targets`] reads: the local network, and this machine.
pub const DEFAULT_SEARCH: &str = "255.255.255.255 127.0.0.1";
/// How many ports, from the default, a search tries at an address that names none.
const SEARCHED_PORTS: u16 = 4;

const FORMS: &str = "write HOST, HOST:PORT or [IPV6]:PORT, such as 192.168.1.20:7777";

/// Reads `HOST`, `HOST:PORT` or `[IPV6]:PORT`. It blocks while a name is looked up, and prefers IPv4.
pub fn resolve(text: &str) -> Result<SocketAddr, Problem> {
    let text = text.trim();
    if let Ok(address) = text.parse() {
        return Ok(address);
    }
    if let Some(ip) = bare_ip(text) {
        return Ok(SocketAddr::new(ip, DEFAULT_PORT));
    }
    let shown = plain_text(text, 80);
    let (host, port) = text.rsplit_once(':').map_or((text, Ok(DEFAULT_PORT)), |(host, port)| (host, port.parse()));
    // The system would take `7777` and `10.1` for addresses.
    let is_name = host.chars().all(|it| it.is_alphanumeric() || "-._".contains(it))
        && !host.chars().all(|it| it.is_ascii_digit() || it == '.');
    if !is_name && bare_ip(host).is_none() {
        return Err(Problem::error(format!("`{shown}` is not an address")).help(FORMS));
    }
    let port =
        port.map_err(|_| Problem::error(format!("the port of `{shown}` is not a number up to 65535")).help(FORMS))?;
    let found = (host, port).to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| {
        Problem::error(format!("cannot find the host `{}`", plain_text(host, 80)))
            .help("check its spelling and your connection, or give its IP address")
    })
}

/// Reads where to look for servers: IP addresses, with spaces or commas between them. One without a port stands for the
/// default port and the next three.
pub fn search_targets(text: &str) -> Result<Vec<SocketAddr>, Problem> {
    let mut targets = Vec::new();
    for word in text.split(|it: char| it == ',' || it.is_whitespace()).filter(|word| !word.is_empty()) {
        match (word.parse(), bare_ip(word)) {
            (Ok(address), _) => targets.push(address),
            (_, Some(ip)) => targets.extend((0..SEARCHED_PORTS).map(|step| SocketAddr::new(ip, DEFAULT_PORT + step))),
            _ => {
                let problem = Problem::error(format!("`{}` is not an IP address", plain_text(word, 80)));
                return Err(problem.help("list addresses such as 192.168.1.255 or 192.168.1.20:7777"));
            }
        }
    }
    Ok(targets)
}

fn bare_ip(text: &str) -> Option<IpAddr> {
    text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text).parse().ok()
}

/// A socket that never holds its thread for long.
pub(super) fn bind(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = UdpSocket::bind(address)?;
    socket.set_read_timeout(Some(NAP))?;
    socket.set_write_timeout(Some(Duration::from_millis(1)))?;
    Ok(socket)
}

/// A socket on a free port, which other machines can reach only if it has to reach them.
pub(super) fn bind_any_port(is_ipv6: bool, is_local: bool) -> io::Result<UdpSocket> {
    let ip: IpAddr = match (is_ipv6, is_local) {
        (false, true) => Ipv4Addr::LOCALHOST.into(),
        (false, false) => Ipv4Addr::UNSPECIFIED.into(),
        (true, true) => Ipv6Addr::LOCALHOST.into(),
        (true, false) => Ipv6Addr::UNSPECIFIED.into(),
    };
    bind(SocketAddr::new(ip, 0))
}

/// A socket that talks to `server` alone. The address of a server that listens everywhere means this machine.
pub(super) fn dial(mut server: SocketAddr) -> io::Result<UdpSocket> {
    let socket = bind_any_port(server.is_ipv6(), server.ip().is_loopback() || server.ip().is_unspecified())?;
    if server.ip().is_unspecified() {
        server.set_ip(socket.local_addr()?.ip());
    }
    socket.connect(server)?;
    Ok(socket)
}

/// Room for a packet, and for the byte that shows one to be too long.
pub(super) struct Tray([u8; MOST_PACKET_BYTES + 1]);

impl Tray {
    pub fn new() -> Self {
        Self([0; MOST_PACKET_BYTES + 1])
    }

    /// Waits a moment for a packet. Errors count as silence, since anybody can cause one with an ICMP message.
    pub fn receive(&mut self, socket: &UdpSocket) -> Option<(&mut [u8], SocketAddr)> {
        let (length, from) = socket.recv_from(&mut self.0).ok()?;
        (length <= MOST_PACKET_BYTES).then(|| (&mut self.0[..length], from))
    }
}
