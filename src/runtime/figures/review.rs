use crate::{
    runtime::{Error, Runtime},
    stats::Stratum,
    store::Origin,
    ticket::{Agent, Event, Input, Rejection, TicketId},
};

impl Runtime {
    /// A verdict on a ticket that held one question also labels that question for calibration.
    pub async fn judge(
        &self,
        id: TicketId,
        agent: Agent,
        needed_a_human: bool,
    ) -> Result<(), Error> {
        let (ticket, log) = (self.ticket(id).await?, self.store.log(id).await?);
        Stratum::of(&ticket).ok_or(Rejection::NotResolved)?;
        self.submit(id, Input::Judge { agent, needed_a_human }, None).await?;
        let Some((asked, Event::CustomerWrote { text, .. })) =
            ticket.question_in(&log).map(|logged| (logged.seq, &logged.event))
        else {
            return Ok(());
        };
        let with_the_bot = log
            .iter()
            .skip_while(|logged| logged.seq <= asked)
            .take_while(|logged| !matches!(logged.event, Event::HandedOff { .. }));
        let asked_more = with_the_bot
            .filter(|logged| matches!(logged.event, Event::CustomerWrote { .. }))
            .count()
            > 0;
        let label = match (needed_a_human, ticket.record.answered_from) {
            (true, _) => Some(None),
            (false, answer @ Some(_)) if ticket.handoff.is_none() => Some(answer),
            _ => None,
        };
        if let Some(expect) = label.filter(|_| !asked_more) {
            self.teach(text, expect, &Origin::Staff(Some((id, asked)))).await?;
        }
        Ok(())
    }
}
