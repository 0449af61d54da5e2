//! Takes every step of `docs/tutorial.md`, from the page's own fenced blocks and in their order.
//!
//! The reader's window is a headless game here, their keys are console commands, and their editor is a client of the
//! debugger's protocol.

use std::collections::VecDeque;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::debugger::editor::Editor;
use crate::support::{Live, Run, Sandbox, assert_has, program};

const PAGE: &str = include_str!("../../docs/tutorial.md");

/// A reader of the page, at a shell in an empty home folder.
struct Reader {
    /// What is still to be done: the words after a block's opening fence, and its text. A block of `sh` is split into
    /// its lines.
    steps: VecDeque<(&'static str, &'static str)>,
    folder: PathBuf,
    home: Sandbox,
}

impl Reader {
    fn new() -> Self {
        let blocks = PAGE.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
        let steps = blocks.flat_map(|(info, text)| match info {
            "sh" => text.lines().map(|line| (info, line)).collect(),
            _ => vec![(info, text)],
        });
        let home = Sandbox::new(&[]);
        fs::remove_dir(home.path("mods")).unwrap();
        Self { steps: steps.collect(), folder: home.path(""), home }
    }

    /// Takes the next step, which must be of this language. Returns the file that it names, and its text.
    #[track_caller]
    fn next(&mut self, language: &str) -> (PathBuf, &'static str) {
        let (info, text) = self.steps.pop_front().expect("the page has ended");
        let (found, file) = info.split_once(' ').unwrap_or((info, ""));
        assert_eq!(found, language, "the page has another step here:\n{text}");
        (self.folder.join("mods").join(file), text)
    }

    /// Does what the shell would, up to the next line that runs the program, and returns that.
    #[track_caller]
    fn command(&mut self) -> Command {
        loop {
            match self.next("sh").1.split_whitespace().collect::<Vec<_>>()[..] {
                ["mkdir", "-p", folder] => fs::create_dir_all(self.folder.join(folder)).unwrap(),
                ["cd", folder] => self.folder = self.folder.join(folder).canonicalize().unwrap(),
                ["tidelock", ref words @ ..] => {
                    let mut command = program(&self.home.path(""));
                    command.current_dir(&self.folder).args(words);
                    return command;
                }
                ref words => panic!("no such command: {words:?}"),
            }
        }
    }

    #[track_caller]
    fn runs(&mut self, status: i32) -> Run {
        Live::start(self.command()).finish().exits(status)
    }

    /// Starts a game whose time stands still but for `step`, so that no throw depends on the machine's speed.
    #[track_caller]
    fn plays(&mut self, more: &[&str]) -> Live {
        let mut command = self.command();
        command.args(more).args(["--headless", "--strict", "--exec", "pause"]);
        Live::start(command)
    }

    #[track_caller]
    fn writes(&mut self, language: &str) {
        let (file, text) = self.next(language);
        fs::write(file, text).unwrap();
    }

    #[track_caller]
    fn removes(&mut self) {
        let file = self.next("sh").1.strip_prefix("rm ").unwrap();
        fs::remove_file(self.folder.join(file)).unwrap();
    }

    #[track_caller]
    fn edits(&mut self) {
        let (file, diff) = self.next("diff");
        let without = |mark| -> String {
            diff.split_inclusive('\n').filter(|line| !line.starts_with(mark)).map(|line| &line[1..]).collect()
        };
        let text = fs::read_to_string(&file).unwrap();
        assert_eq!(text.matches(&without('+')).count(), 1, "{diff}");
        fs::write(file, text.replace(&without('+'), &without('-'))).unwrap();
    }

    #[track_caller]
    fn sees(&mut self, run: &Run) {
        self.next("text").1.lines().for_each(|line| assert_has(&run.stdout, line));
    }
}

/// Stops at the page's line for each pin, and sees there what the page says: pins that are low, and do not count.
fn debug(reader: &mut Reader) {
    let mut game = reader.plays(&["0"]); // Any free port.
    let script = reader.folder.join("mods/bowling/init.lua");
    let wanted = reader.next("text").1.trim_end();
    let line = fs::read_to_string(&script).unwrap().lines().position(|line| line == wanted).unwrap() as u32 + 1;

    let mut editor = Editor::attach(&mut game);
    editor.break_at(&script, &[line]);
    editor.start();
    game.send("action throw on; step 260");
    let mut missed = 0;
    for _pin in 0..10 {
        assert_eq!(editor.stops(), format!("breakpoint is_down:{line}"));
        let locals = editor.variables("Locals");
        let local = |name| locals.iter().find_map(|row| row.strip_prefix(name)).unwrap().parse::<f64>().unwrap();
        missed += u32::from(local("height = ") < 0.4 && local("tilt = ") <= 0.5);
        editor.resume();
    }
    assert!(missed > 0);
    game.prints("knocks down ");
    game.quit();
}

#[test]
fn the_tutorial_leads_from_a_new_mod_to_an_installed_one() {
    let mut reader = Reader::new();
    reader.runs(0);
    reader.removes();
    ["toml", "lua", "lua"].into_iter().for_each(|language| reader.writes(language));
    assert_has(&reader.runs(0).stdout, "0 errors, 0 warnings");

    // The edit reaches a ball that is rolling, and the save a throw that is waiting.
    let mut game = reader.plays(&[]);
    game.send("action throw on; step 10; echo thrown");
    game.says("thrown");
    reader.edits();
    game.says("reloaded");
    game.send("save; step 260");
    game.prints("Boom!");
    let count = game.prints("knocks down ");
    game.send("load; step 260");
    assert_eq!(game.prints("knocks down "), count);
    game.quit();

    reader.writes("lua");
    let failure = reader.runs(1);
    reader.sees(&failure);

    debug(&mut reader);
    reader.edits();
    let success = reader.runs(0);
    reader.sees(&success);

    let packed = reader.runs(0);
    reader.sees(&packed);
    reader.runs(0);
    fs::remove_dir_all(reader.home.path("workshop")).unwrap();
    let mut game = reader.plays(&[]);
    game.send("action throw on; step 260");
    let mended: u32 = game.prints("knocks down ").parse().unwrap();
    assert!(mended > count.parse().unwrap(), "the same throw scored {count} with the bug, and now {mended}");
    game.quit();
    assert!(reader.steps.is_empty(), "these steps were not taken: {:?}", reader.steps);
}
