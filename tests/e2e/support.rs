//! A temporary folder of mods, and three ways to play them: the program to its end ([`Sandbox::run`]), the program
//! while it runs ([`Sandbox::spawn`]), and a [`Host`] in this process ([`Sandbox::host`]).

use std::cell::RefCell;
use std::fs;
use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use tidelock::{Config, Error, Host, Level, Listener, Problem, Severity};

/// Only a test that has failed waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);
/// The same for a whole run, which may play many games.
const LONGEST_RUN: Duration = Duration::from_secs(300);
/// The option with which a loaded machine suspends no mod. [`Sandbox::play`] and hosts have it unless they set their own.
pub const PATIENT: &str = "--set script_timeout_ms=20000";

/// A working folder with `mods/` in it, so that the program also keeps its saves there, in `savegames/`.
/// It lasts as long as any [`Game`] that was started in it.
pub struct Sandbox(Arc<TempDir>);

impl Sandbox {
    /// Takes paths below `mods/`, such as `patrol/init.lua`, with their contents.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(Arc::new(tempfile::tempdir().unwrap()));
        fs::create_dir(sandbox.path("mods")).unwrap();
        files.iter().for_each(|(path, text)| sandbox.write(path, text));
        sandbox
    }

    /// One mod, `m`, with this `init.lua`.
    pub fn script(source: &str) -> Self {
        Self::new(&[("m/init.lua", source)])
    }

    /// A place in the working folder.
    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    /// Writes a file in the working folder.
    pub fn put(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Writes a file below `mods/`.
    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        self.put(&format!("mods/{path}"), contents);
    }

    /// Replaces text, which must be there, in a file below `mods/`.
    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(&format!("mods/{path}"));
        assert_has(&text, from);
        self.write(path, text.replace(from, to));
    }

    /// Removes a file or folder below `mods/`.
    pub fn remove(&self, path: &str) {
        let path = self.path("mods").join(path);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
    }

    /// Reads a text file from the working folder.
    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Reads a JSON file, such as a report, from the working folder.
    #[track_caller]
    pub fn json(&self, path: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    /// The `state_hash` of a report, which must have one.
    #[track_caller]
    pub fn hash_in(&self, report: &str) -> String {
        self.json(report)["state_hash"].as_str().unwrap().to_owned()
    }

    /// The program, with no display. `line` is split at spaces, except within 'single quotes'.
    pub fn command(&self, line: &str) -> Command {
        let mut command = program(self.0.path());
        for (index, part) in line.split('\'').enumerate() {
            if index % 2 == 0 {
                command.args(part.split_whitespace())
            } else {
                command.arg(part)
            };
        }
        command
    }

    /// Runs the program to its end.
    pub fn run(&self, line: &str) -> Run {
        self.spawn(line).finish()
    }

    /// Runs the program headless for some ticks, and insists that no script fails.
    #[track_caller]
    pub fn play(&self, line: &str, ticks: u64) -> Run {
        let patient = if line.contains("script_timeout_ms") { "" } else { PATIENT };
        self.run(&format!("{line} --headless --strict --ticks {ticks} {patient}")).exits(0)
    }

    /// The `state_hash` at the end of [`Self::play`].
    #[track_caller]
    pub fn hash_after(&self, line: &str, ticks: u64) -> String {
        self.play(&format!("{line} --report hash.json"), ticks);
        self.hash_in("hash.json")
    }

    /// Starts the program.
    pub fn spawn(&self, line: &str) -> Live {
        self.start(self.command(line))
    }

    /// Starts a command, for which the folder lasts.
    pub fn start(&self, command: Command) -> Live {
        let mut live = Live::start(command);
        live._folder = Some(self.0.clone());
        live
    }

    /// Starts a new game in this process.
    #[track_caller]
    pub fn host(&self, mods: &[&str]) -> Game {
        self.try_host(mods, |_| {}).unwrap()
    }

    /// The same with a variable or a setting, as `--set` gives it.
    #[track_caller]
    pub fn host_with(&self, mods: &[&str], name: &str, value: &str) -> Game {
        self.try_host(mods, |config| config.set.push((name.into(), value.into()))).unwrap()
    }

    /// Loads a slot in a fresh host in this process.
    #[track_caller]
    pub fn load(&self, mods: &[&str], slot: &str) -> Game {
        self.try_host(mods, |config| config.load = Some(slot.to_owned())).unwrap()
    }

    /// Starts a host in this process, with any options.
    pub fn try_host(&self, mods: &[&str], adjust: impl FnOnce(&mut Config)) -> Result<Game, Error> {
        let heard = Rc::new(Heard::default());
        let mut config = Config::new(mods.iter().copied());
        config.mods_dirs = vec![self.path("mods")];
        config.saves_dir = self.path("savegames");
        config.listener = heard.clone();
        let (name, value) = PATIENT.trim_start_matches("--set ").split_once('=').unwrap();
        config.set.push((name.into(), value.into()));
        adjust(&mut config);
        Ok(Game { host: Host::new(config)?, heard, _folder: self.0.clone() })
    }
}

/// The built program, to be run in `folder`, which is also its home.
pub fn program(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tidelock"));
    command.current_dir(folder).env("HOME", folder);
    for name in ["XDG_DATA_HOME", "DISPLAY", "WAYLAND_DISPLAY", "TIDELOCK_PASSWORD", "TIDELOCK_RCON_PASSWORD"] {
        command.env_remove(name);
    }
    command
}

/// The folder of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// What a folder holds, in the order of the names.
pub fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The files in a folder, and in those within it.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    paths_in(folder).into_iter().flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

/// A zip file of some paths and their contents. Nothing is compressed, so a test can find the bytes to damage.
pub fn zip(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::STORE);
    for (path, contents) in files {
        zip.start_file(path.as_ref(), options).unwrap();
        zip.write_all(contents.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// How many times their usual number of cases the random tests try.
pub fn fuzz_scale() -> u64 {
    std::env::var("TIDELOCK_FUZZ").map_or(1, |scale| scale.parse().expect("TIDELOCK_FUZZ is a whole number"))
}

/// Fails unless `text` contains `part`, and shows all of `text`.
#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected `{part}` in:\n{text}");
}

/// Waits until `is_done` holds, and says whether it came to.
pub fn eventually(is_done: impl FnMut() -> bool) -> bool {
    within(PATIENCE, is_done)
}

fn within(patience: Duration, mut is_done: impl FnMut() -> bool) -> bool {
    let began = Instant::now();
    while !is_done() {
        if began.elapsed() > patience {
            return false;
        }
        thread::sleep(Duration::from_millis(5));
    }
    true
}

/// How a run of the program ended.
#[derive(Debug)]
pub struct Run {
    /// `None` if a signal killed it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Insists on an exit status, and that nothing panicked.
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        let is_sound = self.status == Some(status) && !self.stderr.contains("panicked");
        assert!(is_sound, "expected status {status}, got {:?}\n{}\n{}", self.status, self.stdout, self.stderr);
        self
    }

    /// Insists on some text on standard error.
    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert_has(&self.stderr, part);
        self
    }

    /// The lines of standard output.
    pub fn lines(&self) -> Vec<&str> {
        self.stdout.lines().collect()
    }
}

/// The program while it runs. It is killed when this is dropped.
pub struct Live {
    child: Child,
    stdout: Stream,
    stderr: Stream,
    _folder: Option<Arc<TempDir>>,
}

impl Live {
    /// Starts a command, with pipes for all three streams.
    pub fn start(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stdout, stderr) = (Stream::of(child.stdout.take().unwrap()), Stream::of(child.stderr.take().unwrap()));
        Self { child, stdout, stderr, _folder: None }
    }

    /// Types a line at the console.
    pub fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// Ends its standard input.
    pub fn close_stdin(&mut self) {
        self.child.stdin = None;
    }

    /// Waits for text on standard output, later than the last that was waited for, and returns the rest of its line.
    #[track_caller]
    pub fn prints(&mut self, part: &str) -> String {
        let Some(rest) = self.stdout.wait_for(part) else { self.give_up(part) };
        rest
    }

    /// Takes the lines of standard output that have come since the last that was taken or waited for.
    pub fn new_lines(&mut self) -> Vec<String> {
        let text = self.stdout.text.lock().unwrap();
        let from = std::mem::replace(&mut self.stdout.seen, text.len());
        text[from..].lines().map(str::to_owned).collect()
    }

    /// The same as [`Self::prints`], for standard error.
    #[track_caller]
    pub fn says(&mut self, part: &str) -> String {
        let Some(rest) = self.stderr.wait_for(part) else { self.give_up(part) };
        rest
    }

    /// Sends a signal, by a name such as `TERM`.
    pub fn signal(&self, name: &str) {
        let script = format!("kill -s {name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    /// Types `quit`, and insists on a clean exit.
    #[track_caller]
    pub fn quit(mut self) -> Run {
        self.send("quit");
        self.finish().exits(0)
    }

    /// Sends `TERM`, and insists on a clean exit.
    #[track_caller]
    pub fn terminate(self) -> Run {
        self.signal("TERM");
        self.finish().exits(0)
    }

    /// Waits for the program to end.
    #[track_caller]
    pub fn finish(mut self) -> Run {
        self.close_stdin();
        if !within(LONGEST_RUN, || self.child.try_wait().unwrap().is_some()) {
            self.give_up("the program to end");
        }
        Run { status: self.child.wait().unwrap().code(), stdout: self.stdout.whole(), stderr: self.stderr.whole() }
    }

    #[track_caller]
    fn give_up(&mut self, awaited: &str) -> ! {
        let _ = self.child.kill();
        panic!("waited in vain for `{awaited}`\n{}\n{}", self.stdout.whole(), self.stderr.whole());
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

struct Stream {
    text: Arc<Mutex<String>>,
    reader: Option<JoinHandle<()>>,
    seen: usize,
}

impl Stream {
    fn of(pipe: impl Read + Send + 'static) -> Self {
        let text = Arc::<Mutex<String>>::default();
        let shared = text.clone();
        let reader = thread::spawn(move || {
            for line in BufReader::new(pipe).split(b'\n').map_while(Result::ok) {
                shared.lock().unwrap().extend([&*String::from_utf8_lossy(&line), "\n"]);
            }
        });
        Self { text, reader: Some(reader), seen: 0 }
    }

    fn wait_for(&mut self, part: &str) -> Option<String> {
        let find = |text: &str| text[self.seen..].find(part).map(|at| self.seen + at + part.len());
        let has_ended = || self.reader.as_ref().is_none_or(JoinHandle::is_finished);
        eventually(|| has_ended() || find(&self.text.lock().unwrap()).is_some());
        let text = self.text.lock().unwrap();
        self.seen = find(&text)?;
        Some(text[self.seen..].lines().next().unwrap_or_default().to_owned())
    }

    fn whole(&mut self) -> String {
        self.reader.take().into_iter().for_each(|reader| reader.join().unwrap());
        self.text.lock().unwrap().clone()
    }
}

/// A [`Host`] in this process, with what it has said.
pub struct Game {
    pub host: Host,
    heard: Rc<Heard>,
    _folder: Arc<TempDir>,
}

impl Game {
    /// Plays some ticks.
    pub fn ticks(&mut self, count: u64) -> &mut Self {
        (0..count).for_each(|_| self.host.tick().unwrap());
        self
    }

    /// Runs console commands.
    pub fn command(&mut self, line: &str) -> &mut Self {
        self.host.command(line);
        self
    }

    /// What `print` shows of some Lua expressions, with spaces between them.
    #[track_caller]
    pub fn ask(&mut self, expressions: &str) -> String {
        self.command(&format!("lua print({expressions})")).prints().join("\n").replace('\t', " ")
    }

    /// Takes the lines printed since the last call. Fails if there was an error that [`Self::problems`] has not taken.
    #[track_caller]
    pub fn prints(&mut self) -> Vec<String> {
        let is_sound = self.heard.problems.borrow().iter().all(|problem| problem.severity != Severity::Error);
        assert!(is_sound, "{}", self.said());
        self.heard.prints.take()
    }

    /// Takes the errors, warnings and notes since the last call. A repeated one is there only once; its count is in
    /// the report.
    pub fn problems(&mut self) -> Vec<Problem> {
        self.heard.problems.take()
    }

    /// Takes all that would have gone to standard error since the last call, and with it the problems.
    pub fn said(&mut self) -> String {
        self.problems();
        self.heard.said.take()
    }
}

#[derive(Default)]
struct Heard {
    prints: RefCell<Vec<String>>,
    problems: RefCell<Vec<Problem>>,
    said: RefCell<String>,
}

impl Listener for Heard {
    fn print(&self, line: &[u8]) {
        self.prints.borrow_mut().push(String::from_utf8_lossy(line).into_owned());
    }

    fn log(&self, level: Level, source: &str, text: &str) {
        *self.said.borrow_mut() += &format!("{level} [{source}] {text}\n");
    }

    fn problem(&self, problem: &Problem, rendered: &str) {
        self.problems.borrow_mut().push(problem.clone());
        self.said.borrow_mut().extend([rendered, "\n"]);
    }
}
