//! The staff whom Baton knows: those who have signed in, or said that they are available.

use super::{Changes, Store, sql::sql};
use crate::{
    handoff::{Member, Role},
    ticket::Agent,
};

impl Changes {
    /// Without a role they keep the one they have, and a newcomer is an agent.
    pub fn enrol(&mut self, agent: &Agent, role: Option<Role>) {
        self.0.push(sql!(
            "INSERT INTO staff (id, name, role, available) VALUES ($1, $2, coalesce($3, 'agent'), 0)
             ON CONFLICT (id) DO UPDATE SET name = $2, role = coalesce($3, staff.role)",
            agent.id.as_str(), agent.name.as_str(), role.map(|role| role.to_string()),
        ));
    }

    pub fn set_available(&mut self, agent: &Agent, available: bool) {
        self.enrol(agent, None);
        self.0.push(sql!(
            "UPDATE staff SET available = $2 WHERE id = $1",
            agent.id.as_str(),
            i64::from(available)
        ));
    }

    pub fn dismiss(&mut self, agent: &Agent) {
        self.revoke_passes_of(agent);
        self.0.push(sql!("DELETE FROM staff WHERE id = $1", agent.id.as_str()));
    }
}

pub(super) type MemberRow = (String, String, String, i64, i64);

pub(super) fn member((id, name, role, available, load): MemberRow) -> anyhow::Result<Member> {
    Ok(Member { agent: Agent { id, name }, role: role.parse()?, available: available != 0, load })
}

impl Store {
    pub async fn team(&self) -> anyhow::Result<Vec<Member>> {
        let query = sql!(
            "SELECT id, name, role, available, (SELECT count(*) FROM tickets WHERE assignee = staff.id) FROM staff ORDER BY name"
        );
        self.all(query).await?.into_iter().map(member).collect()
    }
}
