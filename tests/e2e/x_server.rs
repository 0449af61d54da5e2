//! An X server of a test's own, for the real window. It needs `Xvfb` and `xdotool`.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use crate::support::{Live, Sandbox, eventually};

/// It ends when this is dropped.
pub struct XServer {
    child: Child,
    display: String,
    size: [u32; 2],
    screen: PathBuf,
}

impl XServer {
    /// Starts one that draws into the file `Xvfb_screen0` of the sandbox.
    pub fn start(sandbox: &Sandbox, size @ [width, height]: [u32; 2]) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", &format!("{width}x{height}x24")]);
        xvfb.arg("-fbdir").arg(sandbox.path("")).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Self {
            child: xvfb.spawn().expect("Xvfb should be installed"),
            display: String::new(),
            size,
            screen: sandbox.path("Xvfb_screen0"),
        };
        let mut number = String::new();
        BufReader::new(server.child.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        server.display = format!(":{}", number.trim().parse::<u32>().expect("Xvfb should name its display"));
        server
    }

    /// Starts the program in a window that fills the screen. It searches no network for games, unless `line` says where.
    pub fn play(&self, sandbox: &Sandbox, line: &str) -> Live {
        let [width, height] = self.size;
        let search = if line.contains("lan_search=") { "" } else { "--set lan_search=" };
        let size = format!("--set window_width={width} --set window_height={height}");
        let mut command = sandbox.command(&format!("{line} {search} {size}"));
        command.env("DISPLAY", &self.display);
        Live::start(command)
    }

    /// Waits for the program's window, and gives it the keyboard.
    #[track_caller]
    pub fn focus(&self) {
        assert!(eventually(|| self.try_xdotool("search --onlyvisible --name tidelock windowfocus")));
    }

    /// The XWD file that the server draws into.
    pub fn screen(&self) -> Vec<u8> {
        std::fs::read(&self.screen).unwrap()
    }

    /// The red, green and blue of a point of the screen.
    pub fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let file = self.screen();
        let field = |index: usize| u32::from_be_bytes(file[index * 4..][..4].try_into().unwrap()) as usize;
        let (header, is_big_endian, line, colors) = (field(0), field(7) == 1, field(12), field(19));
        let bytes = file[header + colors * 12 + y * line + x * 4..][..4].try_into().unwrap();
        let [_, red, green, blue] = if is_big_endian { bytes } else { u32::from_le_bytes(bytes).to_be_bytes() };
        [red, green, blue]
    }

    /// Runs `xdotool`, and says whether it succeeded.
    pub fn try_xdotool(&self, line: &str) -> bool {
        let output = Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display).output();
        output.expect("xdotool should be installed").status.success()
    }

    #[track_caller]
    pub fn xdotool(&self, line: &str) {
        assert!(self.try_xdotool(line), "xdotool {line}");
    }
}

impl Drop for XServer {
    fn drop(&mut self) {
        // Unlike a kill, this lets it remove its socket.
        let _ = Command::new("sh").args(["-c", &format!("kill {}", self.child.id())]).status();
        let _ = self.child.wait();
    }
}
