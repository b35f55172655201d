## Why a ticket was handed off

reason-requested = Asked for a human
reason-no_answer = No answer in the knowledge base
reason-none_of_these = None of the offered topics fitted
reason-unhelpful = Two answers did not help
reason-loop = The bot was repeating itself
reason-needs_staff = Only staff can deal with it
reason-upset = The customer is upset
reason-unconfirmed_action = An approved action may or may not have happened
reason-topic = A topic that is kept for people
reason-paused = The bot is paused
reason-taken_over = Staff stepped in
reason-failure = The bot could not reply

## The summary that is built without a model

summary-asked = Asked: { $text }
summary-added = Added: { $text }
summary-corrected = Corrected to: { $text }
summary-chose = Chose: { $text }
summary-omitted = ({ $count } more in the transcript)
summary-said = The bot said: { $text }
summary-agent = { $agent } replied: { $text }

## What was tried, and what is open

tried-answer = Answered from "{ $text }".
tried-offer = Offered: { $text }.
tried-unrated = Not rated.
tried-unpicked = Nothing was picked.
tried-picked = One was picked.
tried-none-fitted = None fitted.
tried-solved = That solved it.
tried-unhelpful = That did not solve it.
open-message = Reply to: { $text }

## Languages

language-en = English
language-es = Spanish
language-pt = Portuguese
language-fr = French
language-de = German
language-it = Italian
language-ar = Arabic

## Facts

fact-name = Name
fact-birth = Born
fact-staff = By staff
fact-email = Email
fact-phone = Phone
fact-link = Link
fact-order = Order
fact-account = Account
fact-identifier = Id
fact-field = Form
fact-constraint = Constraint
fact-decision = Decision
fact-promise = Promise

## Actions

action-done = Ran { $action }: { $text }
action-failed = { $action } failed: { $text }
action-declined = { $action } was declined.
action-unknown = { $action } was started and gave no result. Check whether it happened.
approval-title = Approve { $tool }?
approval-waiting = Waiting for approval
approval-approve = Approve
approval-decline = Decline
approval-approved = Approved by { $agent }
approval-declined = Declined by { $agent }

## The card in a staff channel

card-title = Ticket { $ticket }
card-bot = With the bot
card-queued = Waiting for someone to claim it
card-claimed = Claimed by { $agent }
card-resolved = Resolved
card-erased = This ticket was erased.
card-reason = Why
card-customer = Customer
card-queue = Queue
card-facts = Pinned facts
card-checklist = Checklist
card-tried = Tried
card-open = Open
card-language = Language
card-memory = Memory
card-earlier = Earlier tickets
card-hand-back = Back to the bot
card-move = Move to a queue…
card-more-facts = … and { $count } more in the desk
card-claim = Claim
card-release = Release
card-resolve = Resolve
card-note = Add a note
card-note-label = Only staff can see it
card-noted = Your note is on the ticket.
card-reply = Reply
card-reply-label = The customer will see it
card-reopen = Reopen
card-transfer = Transfer to…
card-canned = Send a saved reply…
card-thread = Open the thread
card-desk = Open in the desk

## In a transcript

file-not-kept = { $name }, not kept

## Commands

command-ticket = Staff: work the ticket in this thread
command-claim = Staff: claim this ticket
command-release = Staff: put this ticket back in the queue
command-transfer = Staff: give this ticket to a colleague
command-move = Staff: move this ticket to another queue, by name
command-handback = Staff: give this ticket back to the bot
command-available = Staff: let tickets be assigned to you
command-away = Staff: stop tickets being assigned to you
command-note = Staff: add a note that the customer cannot see
command-canned = Staff: send a saved reply, by name
command-resolve = Staff: resolve this ticket
command-reopen = Staff: reopen and claim this ticket
command-block = Staff: ignore someone's messages
command-unblock = Staff: stop ignoring someone
command-pause = Staff: send everything to humans. With "here", only in this channel
command-resume = Staff: end the pause. With "here", this channel's
command-queue = Staff: see who is waiting
command-stats = Staff: see the figures of the last 30 days
command-desk = Staff: get a one-time link to the desk
command-panel = Staff: post a button here that opens private tickets
command-add = Staff: add someone to this ticket's thread
option-user = Who
option-text = Text
paused-everywhere = The bot is paused everywhere. New messages go to the queue.
paused-here = The bot is paused in this channel. New messages go to the queue.
resumed-everywhere = The general pause is over. A channel that was paused by itself stays paused.
resumed-here = This channel's own pause is over.
name-someone = Name someone, with an @.
name-staff = Name a staff member, with an @.
panel-where = A panel needs a support channel that is not a forum, and shadow mode off.
only-in-a-thread = This works only in a ticket's thread on Discord. Use the card's buttons, or the desk.
canned-replies = The names under [canned] in the settings are: { $names }
queue-size = { $count } waiting.
refused-incident_over = This incident is closed.
refused-incident_under_way = Someone has sent a notice for this incident, so it can only be closed with an update.
remark-spam = { $agent } marked this as spam.
command-spam = Staff: close this ticket as spam, which stays out of the rates

## Remarks in the staff's transcript

note-by = Note by { $agent }
remark-unhelpful = The customer said that this did not solve it.
remark-scored = The customer gave { $score } out of 5.
remark-released = { $agent } put the ticket back in the queue.
remark-quiet = { $agent } did not reply in time, so the ticket is back in the queue.
remark-moved = { $agent } moved the ticket to the queue { $queue }.
remark-nearly-due = The first reply is nearly due.
remark-missed = The target of the queue { $queue } was missed.
remark-assigned = This ticket is now yours.
remark-replied = The customer has replied.
remark-pinned = { $agent } pinned: { $new }
remark-unpinned = { $agent } struck out: { $old }
remark-corrected = { $agent } corrected { $old } to: { $new }
refused-not_queued = This ticket is no longer waiting.
refused-unknown_queue = There is no queue named "{ $queue }".
remark-undelivered = A message could not be delivered: { $cause }

## Shadow mode

draft-title = Draft for ticket { $ticket }
draft-status = Not sent: Baton is in shadow mode.
refused-shadow = Baton is in shadow mode there, and sends nothing. Answer the customer in their thread.
