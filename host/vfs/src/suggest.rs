//! Spelling suggestions.

/// Longer words are not typed by hand, and comparing them takes quadratic time.
const LONGEST_WORD: usize = 256;

/// The candidate that `word` is most likely a misspelling of. Ties go to the alphabet, so the order of the candidates
/// does not matter.
pub fn suggest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > LONGEST_WORD {
        return None;
    }
    let word = word.to_lowercase();
    let length = word.chars().count();
    let allowed = ((length + 1) / 3).min(3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}
