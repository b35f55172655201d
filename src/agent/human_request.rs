//! Recognises a customer's request for a person, and the model's promise of one.

use crate::pattern;

pattern!(
    REQUEST = r"(?ix)
        \b (?: (?: talk|speak|chat ) (?:ing)? (?: \s+ (?: directly|now|please|instead ) )?
             | (?: connect|transfer|put|pass|hand|forward|switch|send ) \s+ (?: me|us ) (?: \s+ [a-z]+ ){0,2}?
             | connect(?:ed)? | transferred | in\ touch | in\ contact )
           \s+ (?: to|with|wit|2 ) \s+
           (?: (?: an?|the|ur|your|some|any|one\ of\ your|real|actual|live|human|customer|support|service ) \s+ )*
           (?: humans?|person|people|agents?|operators?|rep|representatives?|some(?:one|body)
             | any(?:one|body)|staff|support|team|manager|supervisor|advis[eo]r|employee|executive ) \b
      | \b (?: want|need|like|prefer|get(?:\ me)?|give\ me|find\ me|contact|reach|is\ there ) \s+
           (?: (?: an?|some|real|actual|live|customer|support|service ) \s+ )*
           (?: (?: human|(?:real|actual|live)\ (?:person|agent)|representative|operator ) (?: $ | [^'a-z-] )
             | (?: person|agent|rep|manager|supervisor )
               (?: \s* (?: [.,!?] | $ ) | \s+ (?: please|now|to|who|i|here|available|about|because|asap ) \b ) )
      | ^ [\s[:punct:]]* (?: (?: an?|real|actual|live|human|customer|support|please ) [\s[:punct:]]+ )*
           (?: human|person|agent|operator|rep|representative|staff|customer\ (?:service|care) )
           (?: [\s[:punct:]]+ (?: please|pls|plz|now|being|help|support ) )* [\s[:punct:]]* $
      | \b escalate \s+ (?: this|my|it|me ) \b"
);
pattern!(
    /// What comes before "… talk to a human" when that is just what the customer does not want.
    DECLINED = r"(?i)\b(?:don'?t|do not|no need|rather not|without)(?: +(?:really|even|want|need|have|wish|like|to|be|having))* *$"
);

pub fn asks_for_a_human(text: &str) -> bool {
    let text = text.replace('’', "'");
    REQUEST.find_iter(&text).any(|request| !DECLINED.is_match(&text[..request.start()]))
}

pattern!(
    PROMISE = r"(?ix)
        \b (?: i'll|i\ will|i've|i\ have|i'm|i\ am|let\ me ) (?: \s+ [a-z]+ ){0,2}? \s+
           (?: escalat
             | (?: transfer|connect|pass|hand|forward|rout|put|refer|send|sent|get|bring|loop|ask|notif|alert )
               [^.!?]{0,50} \b (?: human|person|agent|colleague|team|staff|specialist|some(?:one|body)|representative|manager ) s? \b )
      | \b (?: being|been ) \s+ (?: escalated | (?: transferred|connected|passed|handed|forwarded )
               [^.!?]{0,30} \b (?: human|person|agent|colleague|team|staff|specialist ) s? \b )
      | \b (?: human|person|agent|colleague|team|staff|member|specialist|some(?:one|body)|representative|manager ) s?
           (?: \s+ [a-z]+ ){0,4}? \s+ (?: will|is\ going\ to ) \s+ (?: [a-z]+ \s+ )?
           (?: contact|reach\ out|get\ back|be\ in\ touch|be\ with\ you|follow\ up|take\ over|join|call\ you|assist\ you|help\ you ) \b"
);
pattern!(
    CONDITIONAL = r"(?i)\?|\b(?:if|unless)\b|\b(?:once|when|after) (?:you|we receive)\b|(?:\bnot|n't|unable to) (?:able to |be |been )?(?:escalat|transfer|connect|pass|forward)"
);

pub fn promises_a_human(reply: &str) -> bool {
    let reply = reply.replace('’', "'");
    reply
        .split_inclusive(['.', '!', '?', '\n'])
        .any(|sentence| PROMISE.is_match(sentence) && !CONDITIONAL.is_match(sentence))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_promises_from_offers() {
        let promises = [
            "I'm not sure about that, so I'll pass this on to a colleague.",
            "I can't do that myself, so I've escalated this.",
            "Our team will get back to you once they have checked.",
            "You are being transferred to an agent now.",
        ];
        let offers = [
            "Shall I connect you to an agent?",
            "If it fails, our team will get back to you.",
            "Once you send the form, our team will be in touch.",
            "I have not escalated this.",
            "I'll send you the steps.",
        ];
        assert_eq!(promises.map(promises_a_human), [true; 4]);
        assert_eq!(offers.map(promises_a_human), [false; 5]);
    }

    #[test]
    fn tells_requests_from_mentions() {
        let requests = [
            "Human please",
            "agent!",
            "Can I speak to a real person?",
            "put me through to someone",
            "I do not want a bot get me a human",
            "I need a human for my password reset",
            "I want a real person because I forgot my password",
            "please escalate this",
        ];
        let mentions = [
            "Are you a human?",
            "my travel agent booked it",
            "I don't want to talk to a human",
            "Is the tent big enough for one person?",
            "I need a person's name on the invoice",
            "Can I forward the gift card to someone else?",
        ];
        assert_eq!(requests.map(asks_for_a_human), [true; 8]);
        assert_eq!(mentions.map(asks_for_a_human), [false; 6]);
    }
}
