//! Recognises a typed request for a person.

use crate::pattern;

pattern!(
    REQUEST = r"(?ix)
        \b (?: talk|speak|chat|connect|transfer|contact|reach|put|pass|hand|forward|switch ) (?:ing)?
           (?: \s+ [a-z']+ ){0,3}? \s+ (?: to|with ) \s+
           (?: (?: an?|the|your|some|one\ of\ your|real|actual|live|human|customer|support|service ) \s+ )*
           (?: humans?|person|people|agents?|operators?|rep|representatives?|some(?:one|body)
             | any(?:one|body)|staff|support|team|manager|supervisor|advis[eo]r|employee|executive ) \b
      | \b (?: want|need|like|prefer|get(?:\ me)?|give\ me|find\ me|contact|reach|is\ there ) \s+
           (?: (?: an?|some|real|actual|live|customer|support|service ) \s+ )*
           (?: human|person|agent|operator|rep|representative|manager|supervisor ) \b
           (?: \s* (?: [.,!?] | $ ) | \s+ (?: being|agent|please|now|to|who|i|here|available|help|support ) \b )
      | ^ [\s[:punct:]]* (?: (?: an?|real|actual|live|human|customer|support|please ) [\s[:punct:]]+ )*
           (?: human|person|agent|operator|rep|representative|staff|customer\ (?:service|care) )
           (?: [\s[:punct:]]+ (?: please|pls|plz|now|being|help|support ) )* [\s[:punct:]]* $
      | \b escalate \s+ (?: this|my|it|me ) \b"
);
pattern!(
    /// What comes before "… talk to a human" when that is just what the customer does not want.
    DECLINED = r"(?i)\b(?:don'?t|do not|no need|rather not|without)\b[^.,;!?]{0,25}$"
);

pub fn asks_for_a_human(text: &str) -> bool {
    let text = text.replace('’', "'");
    REQUEST.find_iter(&text).any(|request| !DECLINED.is_match(&text[..request.start()]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_requests_from_mentions() {
        let requests = [
            "Human please",
            "agent!",
            "Can I speak to a real person?",
            "put me through to someone",
            "I don't want a bot, I want a human",
            "please escalate this",
        ];
        let mentions = [
            "Are you a human?",
            "my travel agent booked it",
            "I don't want to talk to a human",
            "Is the tent big enough for one person?",
            "I need a person's name on the invoice",
        ];
        assert_eq!(requests.map(asks_for_a_human), [true; 6]);
        assert_eq!(mentions.map(asks_for_a_human), [false; 5]);
    }
}
