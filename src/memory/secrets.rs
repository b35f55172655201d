//! Masks card numbers and credentials, before storage and before any model sees them.

use std::ops::Range;

use regex::Captures;

use super::{facts, names};
use crate::{pattern, ticket::Asked};

const HIDDEN: &str = "[hidden]";

pattern!(DIGIT_GROUPS = r"[0-9]+(?:[ .\u{a0}-]{1,2}[0-9]+)*");
pattern!(DIGITS = "[0-9]+");
pattern!(
    /// Credentials that their own shape gives away.
    TOKENS = r"(?x)
      -----BEGIN[A-Z\ ]*PRIVATE\ KEY-----(?s:.*?)(?:-----END[A-Z\ ]*PRIVATE\ KEY-----|$)
    | (?-u: \b(?: sk-[\w-]{20,} | [sr]k_(?:live|test)_\w{10,} | xox[a-z]-[\w-]{10,} | xapp-[\w-]{10,}
                | gh[pousr]_\w{30,} | github_pat_\w{30,} | glpat-[\w-]{20,} | hf_[A-Za-z]{30,}
                | A[KS]IA[A-Z\d]{16} | AIza[\w-]{30,}
                | eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+ | [MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{25,} ) )"
);
pattern!(
    /// Credentials that follow a fixed prefix, in a URL or a header.
    PREFIXED = r"(?ix) (?<lead> ://[^\s/:@]+: ) [^\s/@]+ (?<tail> @ )
          | (?<header> (?-u:\b) bearer\ + | [?&](?:access_token|api_?key|password|token)= )
            [a-z0-9._~+/=%-]{16,}"
);
pattern!(
    /// "My password is …" and its like.
    ANNOUNCED = r#"(?ix) (?<lead> (?-u:\b) (?<name> pas{1,3}\ ?w(?:or|ro|r|o)?d | pass(?:phrase|code) | pwd? | pin | cv[vc]2? | otp
                        | security\ (?:code|answer) | (?:verification|2fa|login|one-time|sms)\ code | code\ you\ (?:just\ )?(?:sent|texted|emailed)(?:\ me)?
                        | (?:api|secret|access|private)[\ _-]?key | secret | token
              | maiden\ name | (?:pet|dog|cat)(?:'s|s)?\ name )
               (?:\ number)?
               (?<link> (?:\ (?:for|to|on|of)(?:\ [a-z]+){1,3}?)? (?: \ *[:=]\s* | (?:\ +(?:is|was)|['’]s|\ -)(?:\ *:)?\s+ ) | \ to\  | \ + ) )
             (?<value> "[^"\n]+" | [^\s]*[^\s.,;?)] ) (?<next> \ +[a-z]+ )?"#
);
pattern!(
    /// Where only a value with the look of a password is one.
    HINTED = r"(?ix) (?<lead> (?-u:\b) pass (?: \ *[:=]\ * | \ +(?:is\ )? )
                | (?<changed> (?-u:\b) (?: (?:changed|set|reset|updated)\ it\ to | new\ one\ is )\  )
                | (?-u:\b) (?:log\ ?in|user(?:name)?|credentials|creds) (?:\ (?:is|are))? :?\ +\S*[@0-9]\S* \ +[/|]\ + )
              (?<value> [^\s]{5,}[^\s.,;?)] )"
);
pattern!(
    ABOUT_SIGNING_IN = r"(?i-u)\b(?:(?<password>pas+ ?w\w*d|pwd?)|log ?in|sign ?in|user(?:name)?|cred(?:ential)?s)\b"
);
pattern!(ADDRESS = r"(?i)://|@[a-z0-9-]+\.[a-z]{2}");
pattern!(
    /// At the end of its clause, since an amount or a year has words after it.
    CARD_AND_CODE = r"(?<lead>\[card ending [0-9]{4}\][ ,]+(?:exp\w* )?[0-9]{1,2} ?[/ -] ?(?:20)?[0-9]{2}[ ,]+)[0-9]{3,4}(?<tail> *(?:$|\n|[.,;!](?:\s|$)))"
);
pattern!(
    /// Words that say how a password is, rather than what it is.
    STATE_WORD = r"(?ix-u) ^(?: [a-z]+(?:ed|ing|ly|n't) | not|no|wrong|incorrect|correct|right|invalid|valid|lost
       |stolen|gone|reset|fine|ok|okay|weak|strong|long|short|broken|forgotten|old|new|safe|secure
       |empty|blank|different|case-sensitive|unknown|sent|set|bad|good|what|how|why|it|that|this|i|either|maybe|probably )!*$"
);

pattern!(
    /// Several words, to the end of their clause.
    PHRASE = r"(?i)^(?<words>\p{L}+(?: \p{L}+){1,7}?)(?:[.,;!]?(?:\n|$)|[.,;!] | (?:and|but)\b)"
);
pattern!(
    OWN_PASSWORD =
        r"(?i)(?:(?:(?-u:\b)my|the) (?:[a-z]+ )?|^|\n)pass(?:word|phrase)(?: is:?|:)\s+$"
);
pattern!(
    /// Words that make a clause a remark about the password.
    GRAMMAR_WORD = r"(?ix-u) ^(?: an?|the|too|very|so|still|now|also|just|always|never|already|being|about|same|case|at|in|on|of|for|to
       |from|with|as|by|if|when|because|since|my|your|is|was|are|one|only|all|less|more|over|under|like
       |up|out|due|please|not|no|and|but|again|can|cannot|could|you|me|help|every|without|need )$"
);

pattern!(
    OWN_PIN = r"(?i-u)\b(?:my|the) pin(?: (?:is|was|might|may|could|should|number)\b|[,.:!]|$| (?:but|or|and)\b|(?<postcode> ?code))"
);
pattern!(
    SHORT_NUMBER = r"(?i)(?<lead>[$€£₹#/-]|\d[.,]|(?-u:\b)(?:since|in|ending) )?(?-u:\b)[0-9]{4,6}(?-u:\b)(?<tail>[/-]|[.,]\d)?"
);

pub fn mask(text: &str) -> String {
    let text = TOKENS.replace_all(text, HIDDEN);
    let text = PREFIXED.replace_all(&text, "${lead}${header}[hidden]${tail}");
    let text = DIGIT_GROUPS.replace_all(&text, |run: &Captures| mask_cards(&run[0]));
    let text =
        mask_hinted(mask_announced(&CARD_AND_CODE.replace_all(&text, "${lead}[hidden]${tail}")));
    if OWN_PIN.captures_iter(&text).any(|found| found.name("postcode").is_none()) {
        mask_digits(&text, 4)
    } else {
        text
    }
}

pub fn mask_reply(text: &str, asked: Asked) -> String {
    let mut text = if asked.pin {
        mask_digits(text, if asked.number { 4 } else { 6 })
    } else {
        text.to_owned()
    };
    if asked.secret_word && !text.contains(HIDDEN) {
        let is_one_token =
            !text.trim().contains(' ') && text.contains(|c: char| c.is_ascii_digit());
        let answer = if is_one_token { Some(0..text.len()) } else { names::answer(&text) };
        answer.into_iter().for_each(|span| text.replace_range(span, HIDDEN));
    }
    text
}

/// Hides each number that could be a PIN, unless it is said to be something else.
fn mask_digits(text: &str, longest: usize) -> String {
    let ids: Vec<_> = facts::labelled(text).map(|(span, _)| span).collect();
    SHORT_NUMBER
        .replace_all(text, |found: &Captures| {
            let number = found.get_match();
            let is_a_pin = found.name("lead").is_none()
                && found.name("tail").is_none()
                && number.len() <= longest
                && !ids.contains(&number.range());
            if is_a_pin { HIDDEN.to_owned() } else { number.as_str().to_owned() }
        })
        .into_owned()
}

fn mask_hinted(text: String) -> String {
    if !ABOUT_SIGNING_IN.is_match(&text) {
        return text;
    }
    let names_one =
        ABOUT_SIGNING_IN.captures_iter(&text).any(|word| word.name("password").is_some());
    let masked = HINTED.replace_all(&text, |found: &Captures| {
        let value = &found["value"];
        let looks_like_one = value.contains(char::is_lowercase)
            && value.contains(|c: char| c.is_ascii_digit())
            && !ADDRESS.is_match(value)
            && (names_one || found.name("changed").is_none());
        format!("{}{}", &found["lead"], if looks_like_one { HIDDEN } else { value })
    });
    masked.into_owned()
}

fn mask_announced(text: &str) -> String {
    let (mut masked, mut copied, mut from) = (String::new(), 0, 0);
    while let Some(found) = ANNOUNCED.captures_at(text, from)
        && let Some(value) = found.name("value")
    {
        // A value that is no secret may itself be the next announcement.
        from = value.start();
        let phrase =
            passphrase(&text[from..]).filter(|_| OWN_PASSWORD.is_match(&text[copied..from]));
        let length = phrase.or(is_secret(&found).then_some(value.len()));
        if let Some(length) = length {
            masked.extend([&text[copied..from], HIDDEN]);
            from += length;
            copied = from;
        }
    }
    masked + &text[copied..]
}

/// The length of the password of several words that `text` begins with.
fn passphrase(text: &str) -> Option<usize> {
    let words = PHRASE.captures(text)?.name("words")?;
    let is_a_remark = words
        .as_str()
        .split(' ')
        .any(|word| GRAMMAR_WORD.is_match(word) || STATE_WORD.is_match(word));
    (!is_a_remark).then_some(words.len())
}

fn is_secret(found: &Captures) -> bool {
    let (value, link) = (&found["value"], found["link"].trim());
    if value.len() < 3 || value.starts_with('[') || STATE_WORD.is_match(value) {
        return false;
    }
    let is_a_word = value.chars().skip(1).all(|c| c.is_lowercase() || c == '\'' || c == '’');
    let ends_the_clause =
        found.name("next").is_none_or(|next| ["and", "but"].contains(&next.as_str().trim()));
    match link {
        "" if found["name"].to_lowercase().starts_with("pas") => {
            value.contains(|c: char| c.is_ascii_digit())
        }
        "to" => value.contains(|c: char| c.is_ascii_digit()),
        "" => value.bytes().all(|byte| byte.is_ascii_digit()),
        _ => !is_a_word || ends_the_clause,
    }
}

/// A run of digit groups may hold a card and more, such as its expiry date.
fn mask_cards(run: &str) -> String {
    let groups: Vec<Range<usize>> = DIGITS.find_iter(run).map(|group| group.range()).collect();
    let (mut masked, mut copied, mut first) = (String::new(), 0, 0);
    while first < groups.len() {
        let mut digits = String::new();
        let card_ends = groups[first..].iter().take(19).position(|group| {
            digits.push_str(&run[group.clone()]);
            is_card(&digits)
        });
        if let Some(length) = card_ends {
            let last_four = &digits[digits.len() - 4..];
            masked.extend([&run[copied..groups[first].start], "[card ending ", last_four, "]"]);
            first += length;
            copied = groups[first].end;
        }
        first += 1;
    }
    masked + &run[copied..]
}

/// Issuer prefix, length and check digit must all match, so that order ids stay readable.
fn is_card(digits: &str) -> bool {
    let Some(Ok(prefix)) = digits.get(..4).map(str::parse::<u16>) else { return false };
    let issued = matches!(
        (prefix, digits.len()),
        (4000..=4999, 13 | 16 | 19)                                        // Visa
            | (5100..=5599 | 2200..=2720, 16)                              // Mastercard, Mir
            | (3400..=3499 | 3700..=3799, 15)                              // American Express
            | (3000..=3059 | 3600..=3699 | 3800..=3999, 14 | 16)           // Diners Club
            | (3528..=3589 | 6011 | 6200..=6299 | 6440..=6599, 16..=19)    // JCB, Discover, UnionPay
            | (5018 | 5020 | 5038 | 5893 | 6000..=6099 | 6304 | 6759..=6763, 16) // Maestro, RuPay
    );
    issued && luhn_sum(digits).is_multiple_of(10)
}

fn luhn_sum(digits: &str) -> u32 {
    let from_the_right = digits.bytes().rev().map(|byte| u32::from(byte - b'0')).enumerate();
    from_the_right
        .map(|(i, digit)| if i % 2 == 1 { digit * 2 % 10 + digit / 5 } else { digit })
        .sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn masks_cards_and_credentials() {
        let key = format!("sk-{}", "a1".repeat(15));
        let cases = [
            ("card 4111 1111 1111 1111 12 28", "card [card ending 1111] 12 28"),
            ("order 12 5555-5555-5555-4444, cvv 123", "order 12 [card ending 4444], cvv [hidden]"),
            ("378282246310005", "[card ending 0005]"),
            ("my password is hunter2 and it fails", "my password is [hidden] and it fails"),
            ("My password is sunshine.", "My password is [hidden]."),
            ("secret password: Tr0ub4dor&3", "secret password: [hidden]"),
            ("password is \"two words\"", "password is [hidden]"),
            ("my password for the site is\nHunter2!x", "my password for the site is\n[hidden]"),
            ("My password is sunshine and it fails", "My password is [hidden] and it fails"),
            (
                "I changed my password to Xy77!abc and it fails",
                "I changed my password to [hidden] and it fails",
            ),
            ("my pw's Blue99sky, PIN - 4455", "my pw's [hidden], PIN - [hidden]"),
            ("the code you sent is 483920", "the code you sent is [hidden]"),
            ("my password is blue sky tree", "my password is [hidden]"),
            ("Password: Blue sky. Help!", "Password: [hidden]. Help!"),
            (
                "my new passphrase is horse battery staple but it fails",
                "my new passphrase is [hidden] but it fails",
            ),
            ("password is Hunter2 order 55120", "password is [hidden] order 55120"),
            ("username jane99 pass Crema555", "username jane99 pass [hidden]"),
            ("login jo@example.com / Latte2024!", "login jo@example.com / [hidden]"),
            ("my pasword is Mocha991", "my pasword is [hidden]"),
            (
                "My password was Arabica12 but I changed it to Robusta34",
                "My password was [hidden] but I changed it to [hidden]",
            ),
            ("4242424242424242 12/28 737", "[card ending 4242] 12/28 [hidden]"),
            ("My PIN is 0314", "My PIN is [hidden]"),
            ("postgres://app:s3cret@db/x", "postgres://app:[hidden]@db/x"),
            (&format!("it is {key}!"), "it is [hidden]!"),
        ];
        for (typed, stored) in cases {
            assert_eq!(mask(typed), stored);
        }
    }

    #[test]
    fn leaves_ordinary_text_alone() {
        for text in [
            "order 4111111111111112",
            "tracking 9400111899223100",
            "my password is not working",
            "My password is wrong.",
            "the password was rejected",
            "Forgot password: how do I reset it?",
            "password reset please",
            "my password is too short",
            "My password was reset two days ago",
            "my password is expired can you help",
            "Forgot password: cannot login",
            "my password is getting rejected",
            "my password was changed by someone else",
            "my password is working fine again today",
            "Forgot password: what should I do now",
            "my password is wrong and I cannot log in",
            "I need my password to log in",
            "my password's not working",
            "my ski pass Alp2027x has not come",
            "I cannot log in to see pass AB-20417",
            "wrong size, so I changed it to size12wide",
            "I forgot my password and my email, I changed it to jane99@example.com",
            "My username was jo, I changed it to jane_doe99",
            "Login error | https://shop.example.com/account?id=5",
            "The login page / checkout2 is broken",
            "[card ending 4242] 12/28 150 dollars was charged twice",
            "an enamel pin 20mm wide",
            "my pin code is 560001",
            "the token is the problem",
        ] {
            assert_eq!(mask(text), text);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn no_valid_card_survives(body in "4[0-9]{14}", gap in "[ -]?", around in r"[^0-9]{0,12}") {
            let card = (0..10).map(|check| format!("{body}{check}")).find(|card| is_card(card)).unwrap();
            let typed = [&card[..4], &card[4..8], &card[8..12], &card[12..]].join(&gap);
            let stored = mask(&format!("{around} {typed} {around}"));
            prop_assert!(stored.bytes().filter(u8::is_ascii_digit).count() <= 4);
        }
    }
}
