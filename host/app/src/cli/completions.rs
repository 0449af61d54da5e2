//! The command `completions`.

use clap::CommandFactory;
use clap_complete::Shell;
use tidelock_vfs::Problem;

use super::args::Cli;
use super::to_stdout;

pub(super) fn run(shell: Shell) -> Result<(), Problem> {
    // `run` may be left out, so its options can also come first.
    let grammar = Cli::command();
    let of_run = grammar.find_subcommand("run").into_iter().flat_map(|run| run.get_arguments());
    let options: Vec<_> = of_run.filter(|argument| !argument.is_positional()).cloned().collect();
    // The generator panics at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut grammar.args(options), "tidelock", &mut script);
    to_stdout(|output| output.write_all(&script))
}
