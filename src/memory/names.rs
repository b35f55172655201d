//! Finds a name by where it stands: after "my name is", or as the reply to a request for one.

use std::ops::Range;

use crate::pattern;

const MAX_WORDS: usize = 4;

pattern!(
    /// After `sure` comes a name. After the others comes one only if it has a capital.
    INTRODUCTION = r"(?ix) \b (?:
        (?<sure> my\ (?:(?:full|first|last)\ )? names? (?:\ is\ *:?|'s|’s|\ *:|,)? | ^name (?:\ is|'s|\ *:) | under\ the\ name (?:\ of)?
          | me\ llamo | mi\ nombre\ es | meu\ nome\ é | chamo-me | je\ m['’]appelle | ich\ hei(?:ß|ss)e | mein\ name\ ist | mi\ chiamo | اسمي )
        | i\ am | i['’]?m | this\ is | (?:the|,|and)\ name (?:\ is|'s) ) \ +"
);
pattern!(WORD = r"\p{L}+(?:['’-]\p{L}+)*");
pattern!(
    /// Words that hold a sentence together or fill a pause, and so are no part of a name.
    NO_NAME = r"(?ix) ^(?: i|me|my|mine|you|your|it|its|he|she|her|his|we|our|they|that|this|there|here|what|why|who|how|when|where|which
        |a|an|the|and|but|or|so|if|as|of|to|in|on|at|for|from|with|by|about|under|not|no|nope|yes|yeah|yep|yup|sure|ok|okay|oh|um+|uh+|h+m+|well|course
        |is|am|are|was|were|be|been|do|does|did|don|have|has|had|can|cannot|could|would|should|need|want|think|believe|know|told|said|forgot|forget|remember
        |hi|hello|hey|please|thanks|thank|sorry|just|still|already|again|now|also|too|very|really|right|fine|good|great|wait|hold|one|maybe|certainly|absolutely
        |same|new|nothing|help|anyone|name|names|full|first|last|maiden|pet|account|number|id|pin|password|wrong|incorrect|misspel\w+|missing|spel\w+|im|dont|cant|y|e|et|und
        |mr|mrs|ms|miss|dr | \w+ (?: n['’]t | ['’](?:s|m|ll|d|ve|re) ) )$"
);

pattern!(
    HERE = r"(?:^|[,.!] +|(?i:hi|hello|hey) )(?<name>\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?) (?:here|speaking)(?:[,.!]|$)"
);

pub fn introduced(text: &str) -> impl Iterator<Item = Range<usize>> {
    let here = HERE
        .captures_iter(text)
        .filter_map(|found| found.name("name"))
        .filter(|name| !NO_NAME.is_match(name.as_str()));
    here.map(|name| name.range()).chain(after_an_introduction(text))
}

fn after_an_introduction(text: &str) -> impl Iterator<Item = Range<usize>> {
    INTRODUCTION.captures_iter(text).filter_map(|found| {
        let start = found.get_match().end();
        let name = runs(text, start)
            .next()
            .filter(|run| text[start..run.start].split_whitespace().all(is_a_title))?;
        (found.name("sure").is_some() || is_capitalised(&text[name.clone()])).then_some(name)
    })
}

/// The words that answer a question: the first that have capitals, or else all that there are.
pub fn answer(text: &str) -> Option<Range<usize>> {
    let runs: Vec<_> = runs(text, 0).take(8).collect();
    let ends_a_clause = |run: &&Range<usize>| {
        let rest = text[run.end..].trim_start_matches(' ');
        !rest.starts_with(char::is_alphabetic)
            || ["and ", "but ", "my ", "is "].iter().any(|next| rest.starts_with(next))
    };
    // Any word has a capital at the start of a sentence.
    let stands_out = |run: &&Range<usize>| {
        let (before, words) = (text[..run.start].trim_end(), &text[(*run).clone()]);
        let opens_a_sentence = before.is_empty() || before.ends_with(['.', '!', '?']);
        is_capitalised(words)
            && (!opens_a_sentence
                || ends_a_clause(run)
                || words.split(' ').skip(1).any(is_capitalised))
    };
    let comes_first = |run: &&Range<usize>| {
        text[..run.start].split_whitespace().count() <= 2 && !text[run.end..].starts_with('?')
    };
    runs.iter().find(stands_out).or(runs.first().filter(ends_a_clause).filter(comes_first)).cloned()
}

/// Each stretch of words that could be a name. One that begins with a capital ends with the last that has one.
fn runs(text: &str, from: usize) -> impl Iterator<Item = Range<usize>> {
    let stands_alone = |word: &Range<usize>| {
        let joined = |c: char| c.is_ascii_digit() || "@_[]/".contains(c);
        !text[..word.start].ends_with(joined) && !text[word.end..].starts_with(joined)
    };
    let words =
        WORD.find_iter(&text[from..]).map(move |word| from + word.start()..from + word.end());
    let mut words = words
        .filter(move |word| !NO_NAME.is_match(&text[word.clone()]) && stands_alone(word))
        .peekable();
    std::iter::from_fn(move || {
        let mut run = vec![words.next()?];
        while let Some(next) = words.next_if(|next| {
            run.len() < MAX_WORDS
                && run.last().is_some_and(|last| &text[last.end..next.start] == " ")
        }) {
            run.push(next);
        }
        let has_a_capital =
            |word: &&Range<usize>| text[word.start..].starts_with(char::is_uppercase);
        let last = if has_a_capital(&&run[0]) && run.len() > 2 {
            run.iter().rfind(has_a_capital)
        } else {
            run.last()
        };
        let last = if run.len() == 2
            && has_a_capital(&&run[0])
            && !has_a_capital(&&run[1])
            && text[run[1].end..].starts_with(' ')
        {
            run.first()
        } else {
            last
        };
        Some(run[0].start..last?.end)
    })
}

/// "I'm SO ANGRY" has capitals, and is no name.
fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

fn is_a_title(word: &str) -> bool {
    ["mr", "mrs", "ms", "miss", "dr"].contains(&word.trim_end_matches('.').to_lowercase().as_str())
}
