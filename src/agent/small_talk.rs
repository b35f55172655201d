//! Recognises a message that is only a greeting, a thank-you or the like.

use unicode_segmentation::UnicodeSegmentation;

use crate::{pattern, ticket::TurnResult};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum SmallTalk {
    Greeting,
    Thanks,
    Farewell,
    Acknowledged,
    WhoIsThis,
}

impl SmallTalk {
    pub fn answered_with(self, reply: String) -> TurnResult {
        if self == Self::Greeting {
            TurnResult::Greeting(reply)
        } else {
            TurnResult::SmallTalk(reply)
        }
    }
}

pattern!(
    /// Matches a whole message, given as lower-case words that each end in a space.
    ONLY_SMALL_TALK = r"(?x) ^(?: (?:
          (?<greeting> h+i+ | h+e+y+a? | h+e*l+o+ | hiya | hai | howdy | hola | ol[aá] | oi | bonjour | salut | hallo | ciao
              | buen[oa]s\ (?:d[ií]as|tardes) | bom\ dia | guten\ (?:tag|morgen) | buongiorno | مرحبا | yo | greetings
              | (?:good\ )? (?:morning|afternoon|evening) | good\ day | (?:wh?at'?s\ |wh?as+|s+)up
              | how\ are\ (?:you|u) (?:\ doing|\ today)? | how's\ it\ going
              | (?:is\ )? any(?:one|body)\ (?:there|here) | are\ you\ there
              | (?:i\ )? (?:need|want)\ (?:some\ )?help | (?:(?:can|could)\ you\ )? help (?:\ me)?
              | i\ have\ a\ (?:quick\ )? (?:question|problem) )
        | (?<thanks> (?:many\ )? (?:thanks?|thankyou|thanx|thx|tnx|ty|tysm) (?:\ (?:you|u))?
                  (?:\ (?:so|very)\ much | \ a\ (?:lot|ton|million|bunch))?
                  (?:\ for\ (?:(?:all\ )?(?:the|your)\ (?:quick\ )?(?:help|info|information|reply|answer|time)
                             |helping(?:\ me)?|that|everything))?
              | (?:muchas\ )?gracias | (?:muito\ )?obrigad[oa] | merci(?:\ beaucoup)? | danke | vielen\ dank
              | grazie(?:\ mille)? | شكرا
              | cheers | (?:much\ |i\ (?:really\ )?)? appreciated? (?:\ (?:it|that|your\ help))?
              | (?:that|it|this) \ (?:really\ )? (?:helped|helps|worked|works|fixed\ it|solved\ it|did\ it)
              | (?:that(?:'s|\ is|\ was)\ )? (?:very\ |really\ )? helpful )
        | (?<farewell> (?:good\ ?)?bye | see\ (?:you|ya) | good\ ?night | take\ care
              | have\ a\ (?:good|nice|great)\ (?:day|one|evening|weekend) | that(?:'s|\ is)\ all
              | no\ thanks? (?:\ you)? | nothing\ else )
        | (?<acknowledged> o?k+ | oka?y | alright | all\ right | got\ it | i\ see | understood | cool
              | (?:that(?:'s|\ is)\ )? (?:great|perfect) | awesome | nice | sounds\ good | will\ do )
        | (?<who_is_this> (?: (?:are|r)\ (?:you|u) | is\ (?:this|that) | am\ i\ (?:talking|chatting|speaking)\ (?:to|with) )
                (?: \ (?:an?|the|just|really|real|actual|live|or|human|person|bot|robot|ai) )*
                \ (?:human|person|bot|robot|chatbot|ai)
              | are\ you\ (?:real|automated|a\ machine)
              | who\ (?:are\ you|is\ this|am\ i\ (?:talking|chatting|speaking)\ (?:to|with)) )
        | there | team | all | everyone | guys | folks | sir | madam | mate | bot | again | and | oh | ah
        | please | now
    ) \ )*$"
);

pub fn recognise(text: &str) -> Option<SmallTalk> {
    let text = crate::words::folded(text);
    let words: String = text.unicode_words().flat_map(|word| [word, " "]).collect();
    let found = ONLY_SMALL_TALK.captures(&words)?;
    let kinds = [
        SmallTalk::WhoIsThis,
        SmallTalk::Thanks,
        SmallTalk::Farewell,
        SmallTalk::Greeting,
        SmallTalk::Acknowledged,
    ];
    let kind = kinds.into_iter().find(|kind| found.name(kind.into()).is_some());
    let nods = text.contains(['👍', '👌', '🙏', '✅', '❤', '😊', '🙂']);
    // Anything else without words, such as "???", calls for attention.
    kind.or(Some(if nods { SmallTalk::Acknowledged } else { SmallTalk::Greeting }))
}

#[cfg(test)]
mod tests {
    use super::{SmallTalk::*, *};

    #[test]
    fn recognises_small_talk() {
        let cases = [
            ("Hi there!", Greeting),
            ("Hellooo team, good morning", Greeting),
            ("hi, I need help", Greeting),
            ("Great, thank you so much for your help!", Thanks),
            ("that worked, thx", Thanks),
            ("ok bye", Farewell),
            ("Hi, are you a real person or a bot?", WhoIsThis),
            ("👍", Acknowledged),
            ("👎", Greeting),
        ];
        for (text, kind) in cases {
            assert_eq!(recognise(text), Some(kind), "{text}");
        }
    }

    #[test]
    fn a_question_after_a_greeting_is_a_question() {
        for text in [
            "Hi, where is my order?",
            "Thanks, but it still fails",
            "that did not help",
            "Is this a real tent?",
            "Is this live?",
        ] {
            assert_eq!(recognise(text), None, "{text}");
        }
    }
}
