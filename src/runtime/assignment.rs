//! Gives waiting tickets to agents, in the queues that ask for it.

use jiff::Timestamp;

use super::{Error, Runtime};
use crate::{
    handoff::{self, Member},
    store::Changes,
    ticket::{Agent, Input, Ticket},
};

const LOOK_AHEAD: i64 = 100;
const RECENT_TICKETS: i64 = 10;

impl Runtime {
    pub async fn set_available(&self, agent: &Agent, available: bool) -> anyhow::Result<()> {
        let mut changes = Changes::default();
        changes.set_available(agent, available);
        self.store.commit(changes).await.map(drop)
    }

    pub(super) async fn assign_waiting(&self) -> anyhow::Result<()> {
        if self.routing.queues.values().all(|queue| !queue.assign) {
            return Ok(());
        }
        let (routing, mut team) = (&self.routing, self.store.team().await?);
        let cap = routing.settings.tickets_per_agent.get().into();
        let mut waiting = vec![];
        for (name, queue) in routing.queues.iter().filter(|(_, queue)| queue.assign) {
            if routing.is_open(name, Timestamp::now())
                && team.iter().any(|member| member.can_take_from(queue, cap))
            {
                waiting.extend(self.store.with_staff("queued", Some(name), LOOK_AHEAD).await?);
            }
        }
        waiting.sort_by_key(|ticket| {
            ticket
                .handoff
                .as_ref()
                .map(|handoff| (std::cmp::Reverse(handoff.priority), handoff.place_in_line()))
        });
        for ticket in &waiting {
            let Some(handoff) = &ticket.handoff else { continue };
            let is_free = |member: &Member| {
                member.can_take_from(&routing.queues[&handoff.queue], cap)
                    && !handoff.passed_by.contains(&member.agent.id)
            };
            if !team.iter().any(is_free) {
                continue;
            }
            let helped_last = self.who_helped_last(ticket).await?;
            let Some(member) = handoff::choose(
                team.iter_mut().filter(|member| is_free(member)),
                helped_last.as_ref(),
            ) else {
                continue;
            };
            match self.submit(ticket.id, Input::Assign(member.agent.clone()), None).await {
                Ok(_) => member.load += 1,
                Err(Error::Internal(error)) => return Err(error),
                Err(_claimed_meanwhile) => {}
            }
        }
        Ok(())
    }

    async fn who_helped_last(&self, ticket: &Ticket) -> anyhow::Result<Option<Agent>> {
        Ok(self
            .store
            .tickets_of(&ticket.customer, RECENT_TICKETS)
            .await?
            .into_iter()
            .find_map(|ticket| ticket.helped_by))
    }
}
