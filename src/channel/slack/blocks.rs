//! Neutral posts, controls and forms in Block Kit.
//! Limits are from <https://docs.slack.dev/reference/block-kit/blocks>.

use serde_json::{Value, json};

use super::Slack;
use crate::{
    channel::{
        controls::{Button, Row, Style},
        markup::Markup,
        response::Form,
        staff_post::StaffPost,
    },
    wording::clip,
};

const LABEL_LIMIT: usize = 75;
const MODAL_TITLE_LIMIT: usize = 24;
/// The blocks that a click replaces have ids that start with these.
const CONTROLS: &str = "controls";
const STATUS: &str = "status";

fn section(text: &str) -> Value {
    json!({"type": "section", "text": mrkdwn(text)})
}

/// `verbatim` stops Slack from turning `@here` into a ping.
fn mrkdwn(text: &str) -> Value {
    json!({"type": "mrkdwn", "text": text, "verbatim": true})
}

fn plain(text: &str, limit: usize) -> Value {
    json!({"type": "plain_text", "text": clip(text, limit), "emoji": false})
}

fn controls(rows: &[Row]) -> Vec<Value> {
    let mut blocks = vec![];
    for row in rows {
        match row {
            Row::Buttons(buttons) => {
                // Slack has no disabled buttons, so a used one becomes a line of text.
                let (used, live): (Vec<_>, Vec<_>) =
                    buttons.iter().partition(|button| button.style == Style::Used);
                blocks.extend(
                    used.iter().map(
                        |used| json!({"type": "context", "elements": [plain(&used.label, 300)]}),
                    ),
                );
                blocks.extend(
                    (!live.is_empty()).then(|| actions(live.into_iter().map(button).collect())),
                );
            }
            Row::Pick { id, prompt, names } => {
                let options: Vec<_> = names.iter().map(|name| option(name, name)).collect();
                let mut menu = select("static_select", id, prompt);
                menu["options"] = options.into();
                blocks.push(actions(vec![menu]));
            }
            Row::People { id, prompt } => {
                blocks.push(actions(vec![select("users_select", id, prompt)]))
            }
            // A menu in a message reports each tick as it is made, so the choices go in a form.
            Row::Menu { id, prompt, .. } => {
                blocks.push(actions(vec![button(&Button {
                    id: id.clone(),
                    label: prompt.clone(),
                    style: Style::Primary,
                })]));
            }
        }
    }
    for (position, block) in blocks.iter_mut().enumerate() {
        block["block_id"] = format!("{CONTROLS}{position}").into();
    }
    blocks
}

fn actions(elements: Vec<Value>) -> Value {
    json!({"type": "actions", "elements": elements})
}

fn select(kind: &str, id: &str, prompt: &str) -> Value {
    json!({"type": kind, "action_id": id, "placeholder": plain(prompt, LABEL_LIMIT)})
}

fn option(label: &str, value: &str) -> Value {
    json!({"text": plain(label, LABEL_LIMIT), "value": value})
}

fn button(Button { id, label, style }: &Button) -> Value {
    let mut button =
        json!({"type": "button", "action_id": id, "value": id, "text": plain(label, LABEL_LIMIT)});
    match style {
        Style::Primary => button["style"] = "primary".into(),
        Style::Danger => button["style"] = "danger".into(),
        Style::Plain | Style::Used => {}
    }
    button
}

/// A message's text, with controls below it.
pub fn message(text: &str, rows: &[Row]) -> Vec<Value> {
    [section(text)].into_iter().chain(controls(rows)).collect()
}

pub fn staff_post(post: &StaffPost) -> Vec<Value> {
    let fields: Vec<_> = post
        .fields
        .iter()
        .map(|(name, value)| mrkdwn(&format!("{}\n{value}", Slack::bold(name))))
        .collect();
    let mut blocks = vec![section(&Slack::bold(&post.title)), status(&post.status)];
    blocks.extend((!post.body.is_empty()).then(|| section(&post.body)));
    blocks.extend((!fields.is_empty()).then(|| json!({"type": "section", "fields": fields})));
    blocks.extend(controls(&post.rows));
    blocks
}

fn status(text: &str) -> Value {
    json!({"type": "section", "block_id": STATUS, "text": mrkdwn(text)})
}

/// A message's blocks with new controls, and perhaps a new status.
pub fn updated(message: &Value, new_status: Option<&str>, rows: &[Row]) -> Vec<Value> {
    let keep = |block: &Value| match (block["block_id"].as_str().unwrap_or_default(), new_status) {
        (id, _) if id.starts_with(CONTROLS) => None,
        (STATUS, Some(text)) => Some(status(text)),
        _ => Some(block.clone()),
    };
    message["blocks"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(keep)
        .chain(controls(rows))
        .collect()
}

/// `origin` comes back with the submission.
pub fn modal(form: &Form, origin: &str) -> Value {
    let input = |id: &str, label: &str, mut element: Value| {
        element["action_id"] = id.into();
        json!({
            "type": "input",
            "block_id": id,
            "label": plain(label, 200),
            "element": element,
            "optional": id != "text" || !form.choices.is_empty(),
        })
    };
    let choices = form.choices.iter().enumerate();
    let options: Vec<_> = choices.map(|(at, label)| option(label, &at.to_string())).collect();
    let ticks = (!options.is_empty())
        .then(|| input("choices", &form.title, json!({"type": "checkboxes", "options": options})));
    let text = input("text", &form.label, json!({"type": "plain_text_input", "multiline": true}));
    let short = form.fields.iter().enumerate().map(|(position, label)| {
        input(
            &position.to_string(),
            label,
            json!({"type": "plain_text_input", "max_length": Form::FIELD_CHARS}),
        )
    });
    json!({
        "type": "modal",
        "callback_id": form.id,
        "private_metadata": origin,
        "title": plain(&form.title, MODAL_TITLE_LIMIT),
        "submit": plain(&form.submit, MODAL_TITLE_LIMIT),
        "blocks": ticks.into_iter().chain([text]).chain(short).collect::<Vec<_>>(),
    })
}
