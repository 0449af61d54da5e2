//! Text from another machine, made fit to show.

/// One line of at most `most_chars` characters, without those that steer a terminal, turn the direction of writing or
/// hide. Line breaks and tabs become spaces.
pub fn plain_text(text: &str, most_chars: usize) -> String {
    let line: String = plain_chars(text).skip_while(|it| *it == ' ').take(most_chars).collect();
    line.trim_end().to_owned()
}

/// The same for each of several lines, which keep their indentation.
pub(super) fn plain_lines(text: &str) -> String {
    text.lines().map(|line| plain_chars(line).collect()).collect::<Vec<String>>().join("\n")
}

fn plain_chars(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|it| if it.is_whitespace() { ' ' } else { it }).filter(|it| !it.is_control() && !is_hidden(*it))
}

/// The two joiners, U+200C and U+200D, are not among these: Persian and emoji need them.
fn is_hidden(character: char) -> bool {
    matches!(
        character,
        '\u{ad}'
            | '\u{61c}'
            | '\u{180e}'
            | '\u{200b}'
            | '\u{200e}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}'
            | '\u{3164}'
            | '\u{feff}'
            | '\u{fff9}'..='\u{fffb}'
            | '\u{e0000}'..='\u{e007f}'
    )
}
