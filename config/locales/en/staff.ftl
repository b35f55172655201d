## Why a ticket was handed off

reason-requested = Asked for a human
reason-no_answer = No answer in the knowledge base
reason-none_of_these = None of the offered topics fitted
reason-unhelpful = Two answers did not help
reason-loop = The bot was repeating itself
reason-taken_over = Staff stepped in
reason-failure = The bot could not reply

## The summary that is built without a model

summary-asked = Asked: { $text }
summary-added = Added: { $text }
summary-chose = Chose: { $text }
summary-omitted = ({ $count } more in the transcript)
summary-answered = The bot answered from "{ $title }".
summary-offered = The bot offered: { $labels }.
summary-unhelpful = That did not solve it.
summary-solved = That solved it.
summary-agent = { $agent } replied: { $text }

## Facts

fact-email = Email
fact-phone = Phone
fact-link = Link
fact-order = Order
fact-account = Account
fact-identifier = Id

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
card-more-facts = … and { $count } more in the desk
card-claim = Claim
card-release = Release
card-resolve = Resolve
card-note = Add a note
card-note-label = Only staff can see it
card-noted = Your note is on the ticket.
card-desk = Open in the desk
