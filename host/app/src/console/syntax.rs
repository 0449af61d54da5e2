//! Lines into commands, and commands into words.

/// Takes the first command off a line, and returns its name, its arguments and the rest of the line.
///
/// Lua has semicolons of its own, so the code of `lua` ends only at one that comes before a name that `is_known`.
pub(super) fn split_command(line: &str, is_known: impl Fn(&str) -> bool) -> (&str, &str, &str) {
    let line = line.trim_start();
    if line.starts_with('#') || line.starts_with("//") {
        return ("", "", "");
    }
    let (name, rest) =
        line.split_at(line.find(|it: char| it.is_whitespace() || it == ';' || it == '=').unwrap_or(line.len()));
    let is_lua = name == "lua";
    let rest = rest.trim_start();
    let rest = rest.strip_prefix('=').filter(|_| !is_lua).unwrap_or(rest);
    let starts_command = |text: &str| {
        let mut words = text.split(';').next().unwrap_or_default().split_whitespace();
        words.next().is_some_and(&is_known) && words.next().is_none_or(|word| !word.starts_with(['=', '(']))
    };
    let end = semicolons(rest, is_lua).find(|&at| !is_lua || starts_command(&rest[at + 1..]));
    match end {
        Some(at) => (name, rest[..at].trim(), &rest[at + 1..]),
        None => (name, rest.trim(), ""),
    }
}

/// A line as it may be shown or kept: without the values that it gives to passwords, even to misspelt ones.
pub(crate) fn without_secrets(line: &str) -> String {
    let (mut commands, mut has_secret, mut rest) = (Vec::new(), false, line);
    while !rest.is_empty() {
        let (name, arguments, after) = split_command(rest, |_| true);
        let words = [vec![name.to_owned()], words(arguments)].concat();
        let target = &words[usize::from(name == "set" && words.len() > 1)];
        let variable = target.split('=').next().unwrap_or_default();
        let is_secret =
            ["passw", "pasw"].iter().any(|part| variable.to_lowercase().contains(part)) && !arguments.is_empty();
        commands.push(if is_secret { format!("{variable} (hidden)") } else { format!("{name} {arguments}") });
        (has_secret, rest) = (has_secret || is_secret, after);
    }
    if has_secret { commands.join("; ") } else { line.to_owned() }
}

/// The places of the semicolons outside quotes.
fn semicolons(text: &str, is_lua: bool) -> impl Iterator<Item = usize> {
    let (mut quote, mut is_escaped) = (None, false);
    text.char_indices().filter_map(move |(at, letter)| {
        match quote {
            _ if std::mem::take(&mut is_escaped) => {}
            Some(_) if is_lua && letter == '\\' => is_escaped = true,
            Some(opening) => quote = (letter != opening).then_some(opening),
            None if letter == '"' || (is_lua && letter == '\'') => quote = Some(letter),
            None => return (letter == ';').then_some(at),
        }
        None
    })
}

/// Splits at spaces, except within double quotes. A backslash is an ordinary character, for the sake of paths.
pub(super) fn words(text: &str) -> Vec<String> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    for letter in text.chars() {
        match letter {
            '"' => {
                is_quoted = !is_quoted;
                word.get_or_insert_default();
            }
            _ if letter.is_whitespace() && !is_quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    words
}
