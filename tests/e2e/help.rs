//! The examples in `--help`, the console's `help`, and completions.

use crate::support::{Sandbox, assert_has};

/// The indented lines below a heading.
fn section<'a>(help: &'a str, heading: &'a str) -> impl Iterator<Item = &'a str> {
    help.lines().skip_while(move |line| *line != heading).skip(1).map_while(|line| line.strip_prefix("  "))
}

#[test]
fn every_command_has_examples_and_every_example_parses() {
    let (sandbox, manual) = (Sandbox::new(&[]), include_str!("../../docs/command-line.md"));
    let (mut pending, mut seen) = (vec![String::new()], 0);
    while let Some(command) = pending.pop() {
        let help = sandbox.run(&format!("{command} --help")).exits(0).stdout;
        let children = section(&help, "Commands:").filter_map(|line| line.split(' ').next());
        for child in children.filter(|child| !["", "help"].contains(child)) {
            assert!(manual.contains(child), "`{child}` is not in the manual");
            pending.push(format!("{command} {child}"));
        }
        let examples: Vec<&str> = section(&help, "Examples:").collect();
        assert!(!examples.is_empty(), "`tidelock{command}` has no examples");
        for example in examples {
            assert!(example.starts_with(&format!("tidelock{command} ")), "{example}");
            let words = example.split_whitespace().take_while(|word| !["#", ">"].contains(word));
            assert_eq!(tidelock::parse_command_line(words.map(Into::into).collect()), Ok(()), "{example}");
            seen += 1;
        }
    }
    assert!(seen > 30, "only {seen} examples");
    assert!(tidelock::parse_command_line(["tidelock", "replay"].map(Into::into).into()).is_err());
}

#[test]
fn the_help_has_examples_of_debugging() {
    for command in ["", "run", "test"] {
        let help = Sandbox::new(&[]).run(&format!("{command} --help")).exits(0).stdout;
        assert!(section(&help, "Examples:").any(|example| example.contains("--debug")), "{help}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn bash_completes_commands_options_and_values() {
    let sandbox = Sandbox::new(&[]);
    sandbox.put("tidelock.bash", sandbox.run("completions bash").exits(0).stdout);
    let complete = |line: &str| {
        let script = r#"source tidelock.bash; COMP_WORDS=(tidelock "$@"); COMP_CWORD=$#
            _tidelock tidelock "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo -n "${COMPREPLY[*]}""#;
        let mut bash = std::process::Command::new("bash");
        bash.current_dir(sandbox.path("")).args(["-c", script, "bash"]).args(line.split(' '));
        sandbox.start(bash).finish().exits(0).stdout.trim().to_owned()
    };
    assert_eq!(complete("bis"), "bisect");
    assert_eq!(complete("bisect a --sl"), "--slow");
    assert_eq!(complete("outpost --headl"), "--headless");
    assert_eq!(complete("saves pu"), "purge");
    assert_eq!(complete("completions z"), "zsh");
    sandbox.run("completions dos").exits(2).says("bash");
}

#[test]
fn every_command_and_variable_in_help_is_in_the_manual() {
    let manual = include_str!("../../docs/command-line.md");
    let help = Sandbox::script("").host(&["m"]).command("help").said();
    ["no_picture = false", "no_ai = false", "no_physics = false"].iter().for_each(|entry| assert_has(&help, entry));
    for line in help.lines() {
        let name = line.split_whitespace().nth(2).unwrap();
        assert!(manual.contains(&format!("`{name}`")) || manual.contains(&format!("`{name} ")), "{name}");
    }
}
