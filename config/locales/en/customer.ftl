## What the bot says

automated = I'm an automated assistant. You can ask for a human at any time.
greeting = Hello! What can I help you with?
thanks = You're welcome! Write again if anything else comes up.
farewell = Goodbye! Write again if anything else comes up.
who_is_this = You are talking to a bot. What can I help you with?
acknowledged = Is there anything else I can help you with?
not-sure = I want to be sure that I give you the right answer.
rest-unknown = I don't know the answer to the rest.
which-entry = Which of these is closest to your question?
which-entry-header = Topic
none-of-these = None of these
none-of-these-description = Pass my question to a person
invite-details = Sorry that didn't help. Tell me more about the problem, or ask for a human.

## Hand-off

handoff-requested = Of course.
handoff-no_answer = I don't know the answer to that, and I don't want to guess.
handoff-none_of_these = Then I don't have the answer.
handoff-unhelpful = Sorry, my answers aren't helping.
handoff-loop = I seem to be repeating myself.
handoff-needs_staff = This needs a person.
handoff-topic = This needs a person.
handoff-upset = I'm sorry about this.
handoff-unconfirmed_action = I couldn't confirm whether that went through, so a person needs to check.
handoff-paused = A person will help you with this.
handoff-taken_over = A person is taking over.
handoff-failure = Sorry, I can't answer right now.
handoff-notice = I've passed this conversation to our team, so you won't have to repeat yourself.
wait-unknown = Someone will reply here as soon as they are free.
wait-closed = The team is back in about { $wait }, at { $time } on { $date }.
wait-known = Someone usually picks it up within { $wait }.
minutes = { $count ->
    [one] a minute
   *[other] { $count } minutes
}
hours = { $count ->
    [one] an hour
   *[other] { $count } hours
}
days = { $count ->
    [one] a day
   *[other] { $count } days
}

## Notices

claimed = { $agent } has joined the conversation.
handed-back = { $agent } has passed you back to the automated assistant. Write if you need anything else.
released = You're back in the queue. Someone will reply here as soon as they are free.
resolved-by-customer = Glad that solved it. Write again if you need anything else.
resolved-by-agent = { $agent } marked this conversation as resolved. Write again if you need anything else.
idle-reminder = Do you still need help? This conversation will close if we don't hear from you.
ask-score = How did we do?
score-thanks = Thank you for your rating.
resolved-idle = This conversation was closed because it went quiet. Write again to reopen it.

## Standing actions

sources = { $count ->
    [one] Source
   *[other] Sources
}
did-that-solve-it = Did that solve it?
solved-yes = Yes, solved
solved-no = Not yet
talk-to-a-human = Talk to a human
something-else = Something else
your-answer = Your answer
send-answers = Send answers
more = More…
more-prompt = What would you like to do?
close-ticket = Close this conversation
memory-show = What you remember about me
memory-correct = Correct it
memory-erase = Erase it
continue-privately = Continue privately
went-private = Only you and our team can read this thread, so you can give your details here.
done = Done.
memory-empty = I remember nothing about you.
thread-name = Support request

## Web chat

chat-title = Support
chat-welcome = How can we help?
chat-intro = An automated assistant answers from our help pages, and passes you to a person when it can't.
chat-placeholder = Write a message
chat-attach = Attach a file
chat-send = Send
chat-new = New conversation
chat-earlier = Your conversations
chat-transcript = Save this conversation
chat-back = Go to the support chat
chat-you = You
chat-assistant = Assistant (automated)
chat-typing = The assistant is typing
chat-offline = The connection was lost. Please try again.
state-bot = Automated assistant
state-queued = Waiting for a person
state-claimed = Talking to { $agent }
state-resolved = Resolved

## Why something was refused

refused-unknown_ticket = There is no such ticket.
refused-erased = This ticket has been erased.
refused-empty_text = The text is empty.
file-too-large = Files can be up to { $limit } MB.
refused-text_too_long = The text is longer than { $limit } characters.
refused-bad_name = "{ $field }" must have 1 to { $limit } characters, and no control characters.
refused-stale_question = That question has been answered, or the conversation has moved on.
refused-missing_answer = There is no answer to "{ $question }".
refused-unknown_question = "{ $question }" is not one of the questions in that message.
refused-stale_feedback = That answer has been rated, or the conversation has moved on.
refused-stale_approval = Someone has already decided on that action.
refused-already_resolved = This ticket is already resolved.
refused-claimed_by_other = { $agent } has already claimed this ticket.
refused-bad_score = A score is a whole number from 1 to 5.
refused-not_claimed = Nobody has claimed this ticket.
refused-stale_turn = The conversation has moved on.
refused-not-yours = Only the person who opened this ticket can use these buttons.
refused-not-staff = Only staff can do that.
refused-too-fast = You're sending messages very quickly. Please wait a moment, then send that again.
refused-too-many-open = You have many open conversations. Please continue in one of them.
refused-already_private = This conversation is already private.
refused-blocked = You can't use support here.
refused-not_resolved = This ticket is not resolved.
refused-memory_full = My memory of you is full. Erase it first.
unavailable = Something went wrong on our side, and that was not saved. Please try again.

## The panel and commands

panel-text = Need help? Open a ticket. Only you and our team can read it.
panel-button = Open a ticket
panel-opened = Your ticket is open, and continues in a private thread.
panel-closed = Tickets cannot be opened here at the moment.
command-human = Talk to a human
command-close = Close your ticket
command-transcript = Get a copy of your ticket
command-memory = See what the assistant remembers about you
command-remember = Correct or add to what the assistant remembers
command-forget = Erase what the assistant remembers about you
