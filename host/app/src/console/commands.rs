//! The host's own console commands.

use std::ops::RangeInclusive;
use std::path::Path;

use tidelock_api::ConsoleEntry;
use tidelock_sim::Input;
use tidelock_vfs::Problem;

use super::Variable;
use super::syntax::words;
use crate::files::read_text;
use crate::frame::parse_action;
use crate::guest::JoinOptions;
use crate::host::QUICK_SLOT;
use crate::{Error, Host, ModReport, server};

type Action = fn(&mut Host, &[String]) -> Result<(), Error>;

pub(super) struct Command {
    /// The name, and then the arguments: `[OPTIONAL]`, `MANY...`, or `CODE` for the rest of the command as it is.
    usage: &'static str,
    help: &'static str,
    /// Whether it changes or captures the simulation, which nothing but the recording may do in a replay.
    touches_game: bool,
    action: Action,
}

const fn looks(usage: &'static str, help: &'static str, action: Action) -> Command {
    Command { usage, help, touches_game: false, action }
}

const fn touches(usage: &'static str, help: &'static str, action: Action) -> Command {
    Command { usage, help, touches_game: true, action }
}

pub(super) const COMMANDS: &[Command] = &[
    looks("action NAME VALUE...", "gives an action a value, as a line of `--input` does", action),
    touches("ban WHO [REASON...]", "bans a player, a key or an address", server::ban),
    looks("bans", "lists the bans", server::bans),
    looks("bind [ACTION] [KEY...]", "shows or sets the keys of an action; `default` resets them", super::bind::bind),
    touches("close", "sends away the players at other machines", server::close),
    looks("crash_worker", "has a worker panic in the next tick, to try out what follows", crash_worker),
    looks("echo [TEXT...]", "writes to the log", echo),
    looks("exec FILE", "runs the commands in a file", exec),
    looks("help [NAME]", "lists commands, variables and settings", help),
    looks("inspect ENTITY", "shows an entity, by its id or name", |host, words| host.inspect(&words[0])),
    looks("join ADDRESS [spectate]", "joins a server, with the variable `password` if it needs one", join),
    touches("kick PLAYER [REASON...]", "sends a player away, by their id or name", server::kick),
    looks("leave", "leaves the server, or stops joining it", leave),
    touches("load [SAVE]", "loads a slot or a .save file", |host, words| host.load(slot(words))),
    touches("lua CODE", "runs Lua in the simulation, as the mod in `lua_mod`, or else the last one", super::lua::run),
    looks("mods", "lists the mods, with their time and memory", mods),
    touches("open [ADDRESS]", "lets players at other machines join", server::open),
    looks("pause", "stops game time, or lets it go on", pause),
    touches("players", "lists who is connected", server::players),
    looks("profile [ROWS|reset]", "shows where time and memory go, or starts counting anew", profile),
    looks("quit", "ends the game", quit),
    touches("reload", "reads the mods' files again, and keeps the game", |host, _| host.reload()),
    looks("report FILE", "writes figures and errors as JSON", |host, words| host.write_report(Path::new(&words[0]))),
    touches("restart", "starts a new game", |host, _| host.restart()),
    touches("save [SAVE]", "saves to a slot or a .save file", |host, words| host.save_in_background(slot(words))),
    looks("say TEXT...", "says something in the chat", say),
    looks("screenshot FILE", "writes a PNG picture", |host, words| host.screenshot(&words[0])),
    looks("set NAME VALUE...", "sets a variable or a setting", |host, words| {
        host.set(&words[0], &words[1..].join(" "))
    }),
    looks("status", "shows the tick and the frame rate", status),
    looks("step [TICKS]", "pauses, and plays one tick or more", step),
    touches("task [restart]", "lists tasks; `task restart` restarts those on old source", task),
    touches("unban WHO...", "lifts the bans of a name, a key or an address", server::unban),
    looks("unbind ACTION", "takes all keys from an action", super::bind::unbind),
    looks("wait [TICKS]", "holds back the commands that follow", wait),
];

/// Beside those that take a file.
const ONLY_LOCAL: [&str; 8] = ["bind", "close", "crash_worker", "join", "leave", "open", "unbind", "wait"];

impl Command {
    pub fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }

    pub fn entry(&self) -> ConsoleEntry {
        let arguments = &self.usage[self.name().len()..];
        let help =
            if arguments.is_empty() { self.help.to_owned() } else { format!("{}: {}", &arguments[1..], self.help) };
        ConsoleEntry { name: self.name().to_owned(), help, value: None }
    }

    pub fn run(&self, host: &mut Host, arguments: &str) -> Result<(), Error> {
        let is_code = self.usage.ends_with("CODE") && !arguments.is_empty();
        let words = if is_code { vec![arguments.to_owned()] } else { words(arguments) };
        if !self.arity().contains(&words.len()) {
            let problem = Problem::error(format!("wrong arguments to `{}`", self.name()));
            return Err(host
                .voice
                .fail(problem.help(format!("write `{}`, with \"quotes\" around spaces", self.usage))));
        }
        if host.buffer.is_remote {
            self.refuse_if_local(host, &words)?;
        }
        if self.touches_game {
            host.refuse_unless_in_charge()?;
        }
        (self.action)(host, &words)
    }

    /// The remote console rules the game, but not the machine: it names no file, since one may hold the passwords.
    fn refuse_if_local(&self, host: &Host, words: &[String]) -> Result<(), Error> {
        let help = match self.name() {
            "save" | "load" if host.slots().path_of_slot(slot(words)).is_err() => "give the name of a slot",
            _ if self.usage.contains("FILE") || ONLY_LOCAL.contains(&self.name()) => "use the server's own console",
            _ => return Ok(()),
        };
        Err(host
            .voice
            .fail(Problem::error(format!("the remote console may not run this `{}`", self.name())).help(help)))
    }

    fn arity(&self) -> RangeInclusive<usize> {
        let arguments = self.usage.split(' ').skip(1);
        let least = arguments.clone().filter(|argument| !argument.starts_with('[')).count();
        least..=if self.usage.contains("...") { usize::MAX } else { arguments.count() }
    }
}

fn slot(words: &[String]) -> &str {
    words.first().map_or(QUICK_SLOT, String::as_str)
}

fn ticks(host: &Host, words: &[String]) -> Result<u64, Error> {
    let Some(word) = words.first() else { return Ok(1) };
    word.parse().map_err(|_| host.voice.fail(Problem::error(format!("expected a number of ticks, found `{word}`"))))
}

fn action(host: &mut Host, words: &[String]) -> Result<(), Error> {
    if host.game.role == crate::game::Role::Server {
        return Err(host.voice.fail(Problem::error("a dedicated server has no player of its own")));
    }
    if !host.is_guest() {
        host.refuse_unless_in_charge()?;
    }
    let value: Vec<&str> = words[1..].iter().map(String::as_str).collect();
    let parsed = parse_action(&words[0], &value, &host.scheme().actions);
    let (name, value) = parsed.map_err(|problem| host.voice.fail(problem))?;
    host.drive_action(&name, value);
    Ok(())
}

fn crash_worker(host: &mut Host, _: &[String]) -> Result<(), Error> {
    host.is_doomed = true;
    Ok(())
}

fn echo(host: &mut Host, words: &[String]) -> Result<(), Error> {
    host.voice.reply(&words.join(" "));
    Ok(())
}

fn exec(host: &mut Host, words: &[String]) -> Result<(), Error> {
    let inserted = read_text(Path::new(&words[0])).and_then(|text| host.buffer.insert_file(&text));
    inserted.map_err(|problem| host.voice.fail(problem))
}

fn help(host: &mut Host, words: &[String]) -> Result<(), Error> {
    let mut entries = host.entries();
    if let Some(name) = words.first() {
        entries = Vec::from_iter(host.entry(name));
        if entries.is_empty() {
            return Err(host.voice.fail(host.unknown_name("command or variable", name)));
        }
    }
    for ConsoleEntry { name, help, value } in entries {
        let head = value.map_or_else(|| name.clone(), |value| format!("{name} = {value}"));
        host.voice.reply(format!("{head:<31} {help}").trim_end());
    }
    if words == ["lua"] {
        host.voice.reply(&format!("it now runs as `{}`", host.lua_mod()));
    }
    Ok(())
}

fn join(host: &mut Host, words: &[String]) -> Result<(), Error> {
    if words.get(1).is_some_and(|word| word != "spectate") {
        // The word may be a password, so it is not repeated.
        let problem = Problem::error("only `spectate` can follow the address");
        return Err(host.voice.fail(problem.help("for a password, set the variable `password` first")));
    }
    host.join(&words[0], JoinOptions { password: host.join_password(), is_spectator: words.len() > 1 })
}

fn leave(host: &mut Host, _: &[String]) -> Result<(), Error> {
    host.leave();
    Ok(())
}

fn mods(host: &mut Host, _: &[String]) -> Result<(), Error> {
    let callbacks = host.profile.callbacks(&host.game);
    for ModReport { id, version, status, cpu_ms, memory_bytes, .. } in host.mod_reports(&callbacks) {
        let (status, kilobytes) = (format!("{status:?}").to_lowercase(), memory_bytes / 1024);
        host.voice.reply(&format!("{id:<20} {version:<10} {status:<9} {cpu_ms:>9.1} ms {kilobytes:>8} kB"));
    }
    Ok(())
}

fn pause(host: &mut Host, _: &[String]) -> Result<(), Error> {
    host.refuse_as_guest()?;
    host.variables.toggle(Variable::Paused);
    host.voice.reply(if host.variables.is_on(Variable::Paused) { "paused" } else { "resumed" });
    Ok(())
}

fn profile(host: &mut Host, words: &[String]) -> Result<(), Error> {
    let word = words.first().map_or("10", String::as_str);
    match word.parse() {
        Ok(rows) => host.profile_lines(rows).iter().for_each(|line| host.voice.reply(line)),
        Err(_) if word == "reset" => host.reset_profile(),
        Err(_) => {
            return Err(host
                .voice
                .fail(Problem::error(format!("expected `reset` or a number of rows, found `{word}`"))));
        }
    }
    Ok(())
}

fn quit(host: &mut Host, _: &[String]) -> Result<(), Error> {
    host.is_running = false;
    Ok(())
}

fn say(host: &mut Host, words: &[String]) -> Result<(), Error> {
    if !host.is_guest() {
        host.refuse_unless_in_charge()?;
    }
    host.say(&words.join(" "), !host.buffer.is_remote)
}

fn status(host: &mut Host, _: &[String]) -> Result<(), Error> {
    host.voice.reply(&host.status());
    host.status_as_guest().inspect(|line| host.voice.reply(line));
    Ok(())
}

fn step(host: &mut Host, words: &[String]) -> Result<(), Error> {
    host.refuse_as_guest()?;
    let ticks = ticks(host, words)?;
    host.variables.switch(Variable::Paused, true);
    host.clock.step(ticks);
    host.buffer.wait(ticks);
    Ok(())
}

fn task(host: &mut Host, words: &[String]) -> Result<(), Error> {
    if let Some(word) = words.iter().find(|word| *word != "restart") {
        return Err(host.voice.fail(Problem::error(format!("expected `restart` or nothing, found `{word}`"))));
    }
    host.apply(Input::Command { name: "task".to_owned(), args: words.to_vec() });
    Ok(())
}

fn wait(host: &mut Host, words: &[String]) -> Result<(), Error> {
    let ticks = ticks(host, words)?;
    host.buffer.wait(ticks);
    Ok(())
}
