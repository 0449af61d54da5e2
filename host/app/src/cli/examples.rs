//! The examples in `--help`.

use clap::Command;

/// What follows `tidelock`, and what that does.
type Example = (&'static str, &'static str);

const OF_PROGRAM: &[Example] = &[
    ("", "open the main menu, with every enabled mod"),
    ("new my_mod", "start a mod"),
    ("outpost my_mod", "play it, on top of Outpost"),
    ("outpost my_mod --debug", "the same, and let an editor attach to debug it"),
    ("check my_mod", "find its mistakes"),
    ("test my_mod", "run its tests"),
    ("help bisect", "show a command's options and examples"),
];

/// By the words that name the command.
#[rustfmt::skip]
const OF_COMMANDS: &[(&str, &[Example])] = &[
    ("run", &[
        ("run outpost --mode ctf", "play one mode"),
        ("run --load quick --record bug.replay", "go on from a save, and record the game"),
        ("run my_mod --headless --ticks 600 --strict", "play ten seconds at once; fail on any error"),
        ("run my_mod --debug", "let an editor attach, at port 7780"),
    ]),
    ("join", &[
        ("join example.org --name Scout", "join at the default port"),
        ("join 192.168.1.20:7778 --spectate", "only watch"),
    ]),
    ("serve", &[
        ("serve outpost --mode ctf --bind 0.0.0.0:7777", "let other machines in"),
        ("serve outpost --resume world", "keep one game across restarts"),
    ]),
    ("check", &[("check my_mod", "one mod, with those that it needs"), ("check --json", "every enabled mod, for a tool")]),
    ("test", &[
        ("test my_mod", "run one mod's tests"),
        ("test my_mod --watch --filter guard", "run some of them again at every edit"),
        ("test my_mod --debug-wait", "start once an editor has attached, to stop in a test"),
        ("test --junit tests.xml --coverage lcov.info", "write reports, for CI"),
    ]),
    ("verify", &[
        ("verify my_mod", "save and load after each of 600 ticks"),
        ("verify outpost --ticks 3600 --every 60", "a minute, with a save each second"),
    ]),
    ("bisect", &[
        ("bisect --ticks 600", "which enabled mods give the first error?"),
        ("bisect --load quick --slow 20", "which of a save's mods make a tick slow?"),
        ("bisect --replay bug.replay --error patrol/", "which give an error in `patrol`, in a recording?"),
    ]),
    ("replay", &[("replay bug.replay", "watch it"), ("replay bug.replay --headless", "check it, at full speed")]),
    ("new", &[("new my_mod", "write a working mod"), ("new my_mod --editor", "renew only its editor's files")]),
    ("pack", &[("pack my_mod", "write ID-VERSION.zip here"), ("pack . --out dist/my_mod.zip", "pack this folder")]),
    ("status", &[("status example.org", "who is playing"), ("status example.org:7778 --json", "the same, for a tool")]),
    ("rcon", &[("rcon example.org --password-file rcon.txt save evening", "have the server save")]),
    ("mods", &[("mods", "what would load, in order"), ("mods disable patrol", "load it only when it is named")]),
    ("mods list", &[("mods list outpost patrol", "what these would bring along")]),
    ("mods enable", &[("mods enable patrol weather", "load both when no mod is named")]),
    ("mods disable", &[("mods disable patrol", "load it only when it is named or needed")]),
    ("mods install", &[
        ("mods install patrol-1.2.0.zip", "put it in the mods folder"),
        ("mods install patrol-1.1.0.zip --force", "go back to an older version"),
    ]),
    ("mods remove", &[("mods remove patrol", "take its zip out of the mods folder")]),
    ("mods lock", &[
        ("mods lock", "pin every enabled mod in mods.lock"),
        ("mods lock outpost patrol --out friday.lock", "pin these, for `--mod-list friday.lock`"),
    ]),
    ("saves", &[("saves", "list the slots"), ("saves show quick", "describe one")]),
    ("saves list", &[("saves list --saves-dir backup", "list the slots of another folder")]),
    ("saves show", &[("saves show quick", "describe a slot"), ("saves show quick patrol --json", "all of one mod's state")]),
    ("saves diff", &[("saves diff quick old.save", "compare a slot with a file")]),
    ("saves purge", &[
        ("saves purge quick", "drop the state of mods that are gone"),
        ("saves purge quick patrol", "drop one mod's"),
    ]),
    ("folders", &[("folders", "where mods and saves go"), ("folders mods", "only that path, for a script")]),
    ("completions", &[
        ("completions bash > ~/.local/share/bash-completion/completions/tidelock", "for bash"),
        ("completions zsh > ~/.zfunc/_tidelock", "for zsh, with that folder in fpath"),
        ("completions fish > ~/.config/fish/completions/tidelock.fish", "for fish"),
    ]),
];

/// Ends the help of the program, and of each command, with its examples.
pub(super) fn add(program: Command) -> Command {
    let before = program.get_after_help().map(|text| format!("{}\n\n", text.to_string().trim_end()));
    let program = program.after_help(before.unwrap_or_default() + &section(OF_PROGRAM));
    program.mut_subcommands(|command| add_below("", command))
}

fn add_below(parents: &str, mut command: Command) -> Command {
    let name = format!("{parents}{}", command.get_name());
    if let Some((_, examples)) = OF_COMMANDS.iter().find(|(known, _)| *known == name) {
        command = command.after_help(section(examples));
    }
    command.mut_subcommands(|child| add_below(&format!("{name} "), child))
}

/// Each line can be pasted into a shell.
fn section(examples: &[Example]) -> String {
    let width = examples.iter().map(|(line, _)| line.len()).max().unwrap_or(0);
    let lines = examples.iter().map(|(line, purpose)| format!("\n  tidelock {line:width$}  # {purpose}"));
    format!("Examples:{}", String::from_iter(lines))
}
