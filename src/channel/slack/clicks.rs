//! Button presses and submitted forms.

use serde_json::Value;

use super::{Slack, respond::Origin};
use crate::{
    channel::{
        action::Action,
        clicks::{self, Click},
        panel::{self, Intake, PANEL},
        response::Response,
    },
    runtime::Runtime,
};

impl Slack {
    /// Returns once the click is stored. What Slack should show follows by itself.
    pub(super) async fn on_interaction(&self, runtime: &Runtime, payload: Value) {
        let origin = match payload["type"].as_str() {
            Some("block_actions") => Origin::of_click(&payload),
            Some("view_submission") => {
                serde_json::from_str(text(&payload["view"]["private_metadata"])).unwrap_or_default()
            }
            _ => return,
        };
        if let Some(response) = self.act_on(runtime, &payload, &origin).await {
            self.respond_soon(runtime, response, origin, payload);
        }
    }

    async fn act_on(
        &self,
        runtime: &Runtime,
        payload: &Value,
        origin: &Origin,
    ) -> Option<Response> {
        let (view, pressed, user) =
            (&payload["view"], &payload["actions"][0], text(&payload["user"]["id"]));
        let submitted = payload["type"] == "view_submission";
        let (id, key) = if submitted {
            (&view["callback_id"], &view["id"])
        } else {
            (&pressed["action_id"], &pressed["action_ts"])
        };
        let state = &view["state"]["values"];
        let field = |id: &str| state[id][id]["value"].as_str();
        let typed = submitted.then(|| field("text").unwrap_or_default());
        if id == PANEL {
            let name = if submitted { self.name_of(user).await } else { None };
            let intake = typed.map(|text| Intake {
                customer: self.customer(user),
                name,
                text,
                field: &field,
            });
            return Some(
                panel::clicked(runtime, self.panel_channel(&origin.channel), intake).await,
            );
        }
        let (ticket, action) = Action::parse(text(id))?;
        let ticked =
            state["choices"]["choices"]["selected_options"].as_array().into_iter().flatten();
        let whom = match pressed["selected_user"].as_str() {
            Some(picked) => Some(self.person(picked, None, &origin.channel).await),
            None => None,
        };
        let click = Click {
            by: self.person(user, payload["user"]["team_id"].as_str(), &origin.channel).await,
            values: ticked
                .chain(pressed.get("selected_option"))
                .map(|option| text(&option["value"]).to_owned())
                .collect(),
            key: format!("slack:{ticket}:{user}:{action:?}:{}", text(key)),
            ticket,
            action,
            whom,
            typed,
        };
        Some(clicks::handle(runtime, click).await)
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
